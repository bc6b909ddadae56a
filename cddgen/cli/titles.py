"""`titles train`, `normalize` and `convert`."""

import argparse
from pathlib import Path
from typing import Any

import cddgen
from cddgen.cli import options as shared


def train(**options: Any) -> None:
    shared.run_training(cddgen.titles.train, options)


def normalize(
    model: Path, data: Any, titles: list[str], out: Path | None, overwrite: bool, **options: Any
) -> None:
    from cddgen.files.table_writer import write_tables
    from cddgen.training.store import require_writable

    if (data is None) == (not titles):
        raise cddgen.UserError("Give either a FILE or --title.")
    loaded = cddgen.titles.load(model)
    require_writable(out, [data, options["corrections"]], loaded.source_digests, overwrite)
    write_tables(loaded.batches(data or titles, progress=True, **options), out)


def convert(out: Path | None, overwrite: bool, **options: Any) -> None:
    from cddgen.files.table_writer import write_tables
    from cddgen.titles.crosswalk import converted_parts
    from cddgen.training.store import require_writable

    require_writable(out, [options["data"], options["crosswalk"]], (), overwrite)
    write_tables(converted_parts(**options), out)


def add_sheet(parser: argparse.ArgumentParser, table: str, flag: str = "--sheet") -> None:
    parser.add_argument(flag, metavar="NAME", help=f"the sheet, if {table} is a workbook")


def add_files(parser: argparse.ArgumentParser) -> None:
    add_sheet(parser, "FILE")
    parser.add_argument("--out", metavar="FILE", type=Path, help="standard output if left out")
    shared.add_encoding(parser)


def add_commands(parent: shared.Commands) -> None:
    commands = shared.group(parent, "titles", "Normalize job titles to O*NET, ESCO or your codes.")

    parser = shared.command(commands, train, "Learn a taxonomy.", shared.A_MODEL)
    add = parser.add_argument
    taxonomy = "O*NET's or ESCO's folder or zip, 'onet', or a table; give one for each language"
    add("--taxonomy", required=True, action="extend", nargs="+", help=taxonomy)
    add_sheet(parser, "the taxonomy")
    for role in ("code", "title", "description", "group"):
        add(f"--{role}-column", metavar="COL", help=f"the table's column of {role}s")
    add("--postings", metavar="FILE", help="a table of title and description")
    add("--corrections", metavar="FILE", help="a table of title and code")
    add("--words", metavar="MODEL", help="a model of words to draw on")
    add("--encoder", metavar="NAME|FOLDER", help="a pretrained sentence encoder to learn from")
    add("--word-lists", metavar="FOLDER", help="your own abbreviations, places and non-jobs")
    shared.add_training(parser, "default, mimick, mimick_im, gwr or gwr_im")
    shared.add_encoding(parser)

    parser = shared.command(commands, normalize, "Add codes to a table of titles.", shared.AN_INPUT)
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path)
    add("data", metavar="FILE", nargs="?", help="a table, or - for standard input")
    add("--column", metavar="COL", default="title", help="the column of titles")
    shared.repeatable(parser, "--title", "a title, in place of a file", dest="titles")
    context = "a column that settles a doubtful title, such as a sector or skills"
    shared.repeatable(parser, "--context", context, metavar="COL")
    least = "give no code where the first has less confidence"
    add("--min-confidence", metavar="P", type=float, default=0.0, help=least)
    add("--top", metavar="K", type=int, default=1, help="how many codes for each title")
    add("--level", help="broader groups: major, minor, broad, detailed, submajor, unit or group")
    add("--corrections", metavar="FILE", help="a table of title and code, which wins")
    add_files(parser)

    parser = shared.command(commands, convert, "Convert codes by a crosswalk.", shared.AN_INPUT)
    add = parser.add_argument
    add("data", metavar="FILE", help="a table, or - for standard input")
    add("--column", metavar="COL", required=True, help="the column of codes")
    add("--crosswalk", metavar="FILE", required=True, help="a row for each old and new code")
    add_sheet(parser, "the crosswalk", "--crosswalk-sheet")
    add("--from", dest="source", metavar="COL", help="the crosswalk's column of old codes")
    add("--to", dest="target", metavar="COL", help="the crosswalk's column of new codes")
    add_files(parser)
