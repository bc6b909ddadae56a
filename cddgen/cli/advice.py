"""`suggest`. It imports what it needs only when it runs."""

import sys
from pathlib import Path
from typing import Any

import cddgen
from cddgen.cli import options as shared
from cddgen.cli.profiles import add_skill_reading


def suggest(
    model: Path,
    out: Path | None,
    overwrite: bool,
    labels: list[tuple[str, str]],
    settings: list[tuple[str, str]],
    **options: Any,
) -> None:
    from cddgen.files.table_writer import write_tables
    from cddgen.training.store import require_writable

    loaded = cddgen.load(model)
    inputs = [options["queries"], options["mapping"]]
    require_writable(out, inputs, loaded.source_digests, overwrite)
    options["labels"] = shared.one_value_each(labels, "--label")
    options["settings"] = shared.one_value_each(settings, "--set")
    if out is None and options["queries"] is None and sys.stdout.isatty():
        show_one_person(loaded, **options)
    else:
        write_tables([cddgen.suggest(loaded, progress=True, **options)], out)


def show_one_person(
    model: "cddgen.Model",
    queries: None,
    given: list[str],
    labels: dict[str, str],
    top: int,
    sheet: str | None,
    **options: Any,
) -> None:
    from cddgen.advice.counsellor import Counsellor
    from cddgen.advice.queries import read_queries
    from cddgen.advice.terminal import as_lines

    person = read_queries(model, queries, given, sheet=sheet)
    (answer,) = Counsellor(model, **options).answers(person, labels, top)
    print(*as_lines(answer), sep="\n")


def add_commands(commands: shared.Commands) -> None:
    summary = "Suggest labels for a set, and the items it lacks."
    parser = shared.command(commands, suggest, summary, shared.AN_INPUT)
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path)
    add("queries", metavar="QUERIES", nargs="?", help="sets in the training file's layout")
    add("--out", metavar="FILE", type=Path, help="standard output if left out")
    shared.repeatable(parser, "--given", "an item, a list or a sentence", metavar="TEXT")
    label = {"metavar": "COL=VALUE", "dest": "labels", "type": shared.assignment}
    shared.repeatable(parser, "--label", "a wanted label", **label)
    add("--top", metavar="K", type=int, default=10, help="how many items to suggest")
    add("--method", choices=("direct", "generated"), help="'generated' is the CorrGAN paper's")
    add_skill_reading(parser)
