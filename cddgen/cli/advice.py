"""`suggest` and `serve`. They import what they need only when they run."""

import argparse
import contextlib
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
    reasons: bool,
    sheet: str | None,
    **options: Any,
) -> None:
    from cddgen.advice.counsellor import Counsellor
    from cddgen.advice.queries import read_queries
    from cddgen.advice.reasons import Explainer
    from cddgen.advice.terminal import as_lines

    person = read_queries(model, queries, given, sheet=sheet)
    counsellor = Counsellor(model, **options)
    (answer,) = counsellor.answers(person, labels, top)
    why = Explainer(counsellor).reasons(answer, top=top) if reasons else None
    print(*as_lines(answer, why), sep="\n")


def serve(
    settings: list[tuple[str, str]], sheet: str | None, no_browser: bool, **options: Any
) -> None:
    from cddgen.advice.web import serving

    if sheet is not None:
        raise cddgen.UserError("--sheet is for a workbook of queries, and `serve` reads none.")
    changes = shared.one_value_each(settings, "--set")
    with contextlib.suppress(KeyboardInterrupt):  # That is how a server is meant to end.
        serving.serve(settings=changes, browser=sys.stdout.isatty() and not no_browser, **options)


def add_reading(parser: argparse.ArgumentParser) -> None:
    add_skill_reading(parser)
    summary = "O*NET's database, or 'onet' to download it, for professions that the model lacks"
    parser.add_argument("--onet", metavar="DATABASE", help=summary)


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
    add("--reasons", action="store_true", help="say why, and what the profession requires")
    add_reading(parser)

    parser = shared.command(commands, serve, "Open a page that gives career advice.")
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path)
    add("--host", default="127.0.0.1", help="the address to listen on; loopback if left out")
    add("--port", metavar="N", type=int, default=8000, help="8000 if left out; 0 takes a free one")
    add("--no-browser", action="store_true", help="do not open the page in a browser")
    add_reading(parser)
