"""`profiles clean`."""

import argparse
from typing import Any

import cddgen
from cddgen.cli import options as shared


def clean(settings: list[tuple[str, str]], **options: Any) -> None:
    changes = shared.one_value_each(settings, "--set")
    cddgen.profiles.clean(settings=changes, progress=True, **options)


def add_skill_reading(parser: argparse.ArgumentParser) -> None:
    """The options that `profiles clean` and `suggest` share."""
    add = parser.add_argument
    add("--titles", metavar="MODEL", help="a model of titles, to turn them into professions")
    add("--words", metavar="MODEL", help="a model of words, to tell typos from other words")
    add("--mapping", metavar="FILE", help="merges from `profiles clean`, edited or not; they win")
    add("--word-lists", metavar="FOLDER", help="your own word lists, such as aliases")
    shared.repeatable(
        parser, "--set", "a setting", metavar="KEY=VALUE", dest="settings", type=shared.assignment
    )
    add("--sheet", metavar="NAME", help="a workbook's sheet, if several hold data")
    shared.add_encoding(parser)


def add_commands(parent: shared.Commands) -> None:
    commands = shared.group(parent, "profiles", "Turn raw profiles into professions and skills.")
    summary = "Add a clean profession and set of skills to each profile."
    parser = shared.command(commands, clean, summary, shared.AN_INPUT)
    add = parser.add_argument
    add(
        "profiles", metavar="PROFILES", help="a table, JSON, a folder of JSON files, or - for stdin"
    )
    title = "a column, or a path such as basics.label; the first that has a value counts"
    shared.repeatable(parser, "--title", title, metavar="COL", required=True)
    skills = "a column or a path, of lists or prose"
    shared.repeatable(parser, "--skills", skills, metavar="COL", required=True)
    shared.repeatable(parser, "--text", "other prose to find skills in", metavar="COL")
    add("--out", metavar="FILE", required=True, help="the mapping goes beside it")
    add("--dictionary", metavar="FILE", help="more skills to find: one a line, or O*NET")
    add("--min-skills", metavar="N", type=int, default=0, help="leave out rows with fewer")
    add("--preset", default="default", help="default, or paper, which drops rows")
    add_skill_reading(parser)
