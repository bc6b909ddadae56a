"""`profiles clean`."""

from typing import Any

import cddgen
from cddgen.cli import options as shared


def clean(**options: Any) -> None:
    cddgen.profiles.clean(progress=True, **options)


def add_commands(parent: shared.Commands) -> None:
    commands = shared.group(parent, "profiles", "Turn raw profiles into professions and skills.")
    summary = "Add a clean profession and set of skills to each profile."
    parser = shared.command(commands, clean, summary, shared.AN_INPUT)
    add = parser.add_argument
    add("profiles", metavar="PROFILES", help="a table, nested JSON, or a folder of JSON files")
    add("--title", metavar="COL", required=True, help="a column, or a path such as basics.label")
    add("--skills", metavar="COL", required=True, help="a column or a path, of lists or prose")
    shared.repeatable(parser, "--text", "other prose to find skills in", metavar="COL")
    shared.add_aids(parser)
    add("--dictionary", metavar="FILE", help="more skills to find: one a line, or O*NET")
    add("--preset", default="default", help="default, or paper, which drops rows")
    add("--out", metavar="FILE", required=True, help="the mapping goes beside it")
    shared.add_encoding(parser)
