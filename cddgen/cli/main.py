"""The command's entry point."""

import argparse
from collections.abc import Sequence

import cddgen
from cddgen.cli import profiles, sets, titles, words
from cddgen.cli.console import console


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="cddgen", description=cddgen.__doc__)
    parser.add_argument("--version", action="version", version=f"cddgen {cddgen.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subject in (sets, words, titles, profiles):
        subject.add_commands(commands)
    options = vars(parser.parse_args(argv))
    with console():
        options.pop("command")(**options)
