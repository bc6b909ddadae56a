"""The command's entry point."""

from collections.abc import Sequence

import cddgen
from cddgen.cli import advice, profiles, sets, synthesis, titles, words
from cddgen.cli.compiling import jax_set_up
from cddgen.cli.console import console
from cddgen.cli.options import Parser


def make_parser() -> Parser:
    parser = Parser(prog="cddgen", description=cddgen.__doc__)
    parser.add_argument("--version", action="version", version=f"cddgen {cddgen.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subject in (synthesis, sets, advice, words, titles, profiles):
        subject.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    options = vars(make_parser().parse_args(argv))
    with console(), jax_set_up():
        options.pop("command")(**options)
