"""`synthesize`, which takes every option of `fit`."""

from typing import Any

import cddgen
from cddgen.cli.options import Commands, Parser, on_hosts, with_settings
from cddgen.cli.sets import NOT_SHAREABLE_STATUS, add_fit, with_types

SUMMARY = "Learn from a file, write synthetic rows like it, and judge them."


def synthesize(require_shareable: bool, **options: Any) -> None:
    with on_hosts(options):
        scores = cddgen.synthesize(**with_settings(with_types(options))).scores
    if require_shareable and scores and not scores["verdict"]["shareable"]:
        raise SystemExit(NOT_SHAREABLE_STATUS)


def add_commands(commands: Commands) -> None:
    add_fit(like_fit := Parser(add_help=False))
    parser = commands.add_parser(
        "synthesize",
        help=SUMMARY,
        description=SUMMARY,
        parents=[like_fit],
        conflict_handler="resolve",
    )
    parser.set_defaults(command=synthesize)
    add = parser.add_argument
    add("--out", metavar="FILE", required=True, help="where to write the synthetic rows")
    add("--rows", metavar="N", type=int, help="how many records; as many as DATA has if left out")
    add("--report", metavar="FILE.html", help="write a report on their realism and privacy")
    add("--model", metavar="MODEL", help="also save the model in this folder")
    add("--require-shareable", action="store_true", help="exit with status 3 if the verdict fails")
    add("--overwrite", action="store_true", help="replace an input, or an earlier model")
