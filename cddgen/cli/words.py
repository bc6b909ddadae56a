"""`words train`, `vectors` and `similar`."""

from pathlib import Path
from typing import Any

import cddgen
from cddgen.cli import options as shared


def train(**options: Any) -> None:
    shared.run_training(cddgen.words.train, options)


def vectors(
    model: Path, strings: Path | None, out: Path | None, encoding: str | None, overwrite: bool
) -> None:
    from cddgen.files.text import read_lines
    from cddgen.training.store import require_writable

    require_writable(out, [strings], (), overwrite)
    lines = read_lines(strings, encoding) if strings else None
    cddgen.words.load(model).write(out, lines, overwrite=overwrite, progress=True)


def similar(model: Path, string: str, top: int) -> None:
    from cddgen.files.table_writer import write_tables

    write_tables([cddgen.words.load(model).similar(string, top)], None)


def add_commands(parent: shared.Commands) -> None:
    commands = shared.group(parent, "words", "Learn and use a vector for any string.")

    parser = shared.command(commands, train, "Learn vectors from text.", shared.A_MODEL)
    parser.add_argument("corpus", metavar="CORPUS", nargs="?", help="plain or compressed text")
    parser.add_argument("--vectors", metavar="FILE", help="a word2vec file to start from")
    parser.add_argument(
        "--pretokenized",
        action="store_true",
        help="split only at spaces, and keep tokens such as E11.9 or .NET as they are",
    )
    shared.add_training(parser, "default, skipgram, mimick, mimick_im, gwr or gwr_im")
    shared.add_encoding(parser)

    parser = shared.command(commands, vectors, "Write word2vec's text format.", shared.AN_INPUT)
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path)
    add("strings", metavar="STRINGS", type=Path, nargs="?", help="one a line; or the vocabulary")
    add("--out", metavar="FILE", type=Path, help="standard output if left out")
    shared.add_encoding(parser)

    add = shared.command(commands, similar, "List the words nearest to a string.").add_argument
    add("model", metavar="MODEL", type=Path)
    add("string", metavar="STRING")
    add("--top", metavar="K", type=int, default=10, help="how many words")
