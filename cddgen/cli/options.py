"""Options that several commands share."""

import argparse
import contextlib
import logging
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from cddgen.errors import UserError

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = Any

AN_INPUT = "an input that --out names"
A_MODEL = "an earlier model and its run"
GIVEN = "options given so far"
log = logging.getLogger("cddgen")


class StoreOnce(argparse.Action):
    """argparse's own action lets the last of two values win, without a word."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault(GIVEN, {})
        if given.setdefault(self.dest, values) != values:
            parser.error(f"{option_string} is given twice, but it takes one value.")
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    """Refuses a second value for an option that is not repeatable. So do its subcommands."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.register("action", None, StoreOnce)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        namespace, rest = super().parse_known_args(args, namespace)
        vars(namespace).pop(GIVEN, None)
        return namespace, rest


def one_value_each(pairs: Iterable[tuple[str, str]], flag: str) -> dict[str, str]:
    """The assignments of a repeatable flag. A name may not be given two values."""
    values: dict[str, str] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise UserError(f"{flag} gives {name!r} twice, but it takes one value.")
    return values


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value


def group(commands: Commands, name: str, summary: str) -> Commands:
    parser = commands.add_parser(name, help=summary, description=summary)
    return parser.add_subparsers(required=True, metavar="COMMAND")


def command(
    commands: Commands, run: Callable[..., None], summary: str, replaced: str = ""
) -> argparse.ArgumentParser:
    parser = commands.add_parser(run.__name__, help=summary, description=summary)
    parser.set_defaults(command=run)
    if replaced:
        parser.add_argument("--overwrite", action="store_true", help=f"replace {replaced}")
    return parser


def repeatable(parser: argparse.ArgumentParser, flag: str, summary: str, **options: Any) -> None:
    parser.add_argument(flag, action="append", default=[], help=f"{summary}; repeatable", **options)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="if not UTF-8, UTF-16 or Windows-1252")


def add_training(parser: argparse.ArgumentParser, presets: str) -> None:
    add = parser.add_argument
    add("--out", metavar="MODEL", required=True, help="the folder to save the model in")
    add("--preset", default="default", help=presets)
    add("--seed", metavar="N", type=int)
    repeatable(
        parser, "--set", "a config field", metavar="KEY=VALUE", dest="settings", type=assignment
    )
    add("--workdir", metavar="DIR", help="for checkpoints and metrics; MODEL.run if left out")
    add = parser.add_argument_group("several hosts").add_argument
    add("--slurm", action="store_true", help="train across the tasks of a Slurm job")
    add("--coordinator", metavar="HOST:PORT", help="where process 0 listens")
    add("--processes", metavar="N", type=int, help="how many there are")
    add("--process", metavar="I", type=int, help="this one's number, from 0")


def on_hosts(options: dict[str, Any]) -> contextlib.AbstractContextManager[None]:
    """Takes the options for several hosts out of `options`."""
    hosts = [options.pop(name) for name in ("coordinator", "processes", "process")]
    if options.pop("slurm") or any(value is not None for value in hosts):
        from cddgen.training.hosts import joined

        return joined(*hosts)
    return contextlib.nullcontext()


def with_settings(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"settings": one_value_each(options["settings"], "--set")}


def run_training(train: Callable[..., object], options: dict[str, Any]) -> None:
    with on_hosts(options):
        train(**with_settings(options))
    log.info("Saved the model in %s.", options["out"])
