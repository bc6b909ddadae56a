"""`fit`, `sample` and `evaluate`. Each imports what it needs only when it runs."""

import argparse
import functools
import json
from pathlib import Path
from typing import Any

import cddgen
from cddgen.cli.options import (
    A_MODEL,
    AN_INPUT,
    Commands,
    add_encoding,
    add_training,
    assignment,
    command,
    repeatable,
    run_training,
)


def mark(text: str) -> str:
    """A tab is hard to type in a shell."""
    return {"\\t": "\t", "tab": "\t", "\\n": "\n"}.get(text, text)


def wanted(pairs: list[tuple[str, str]]) -> dict[str, str]:
    if len(dict(pairs)) < len(set(pairs)):
        raise cddgen.UserError("A row has one value of each label, but --label asks for two.")
    return dict(pairs)


def fit(**options: Any) -> None:
    run_training(cddgen.fit, options)


def sample(model: Path, out: Path | None, labels: list[tuple[str, str]], **options: Any) -> None:
    cddgen.load(model).write(out, labels=wanted(labels), progress=True, **options)


def evaluate(**options: Any) -> None:
    print(json.dumps(cddgen.evaluate(**options), indent=1))


def add_commands(commands: Commands) -> None:
    add = functools.partial(command, commands)
    add_fit(add(fit, "Learn a generator from a file of sets.", A_MODEL))
    add_sample(add(sample, "Write synthetic rows in the layout that fit read.", AN_INPUT))
    add_evaluate(add(evaluate, "Score synthetic rows against real unseen ones.", AN_INPUT))


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--items", metavar="COL", help="the column that holds the items")
    add("--id", metavar="COL", help="the column that tells which rows are one set")
    repeatable(parser, "--label", "a label column", metavar="COL", dest="labels")
    add("--layout", choices=("list", "long", "wide", "baskets"), help="if the file is ambiguous")
    add("--separator", type=mark, help="what is between the items of a cell or a basket")
    add("--no-header", dest="header", action="store_false", help="columns are named 1, 2, ...")
    add("--delimiter", type=mark, help="what is between the columns of a text file")
    add_encoding(parser)


def add_conditions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path)
    parser.add_argument("--out", metavar="FILE", type=Path, help="standard output if left out")
    repeatable(
        parser, "--label", "a wanted label", metavar="COL=VALUE", dest="labels", type=assignment
    )
    repeatable(parser, "--given", "an item that the set holds", metavar="ITEM")


def add_fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="CSV, TSV, Parquet, JSON, JSON Lines or Excel")
    add_reading(parser)
    add_training(parser, "default, paper, medgan or independent")


def add_sample(parser: argparse.ArgumentParser) -> None:
    add_conditions(parser)
    parser.add_argument("--rows", metavar="N", type=int, required=True, help="how many sets")
    parser.add_argument("--seed", metavar="N", type=int, default=0)


def add_evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", required=True, help="the rows that the generator learnt from")
    add("--test", required=True, help="real rows that it never saw")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--model", help="a model to sample from")
    source.add_argument("--synthetic", metavar="FILE", help="rows from any tool")
    add("--out", metavar="FILE", help="write an HTML report here")
    add("--rows", metavar="N", type=int, default=50_000, help="how many to sample from --model")
    add("--seed", metavar="N", type=int, default=0)
    add("--min-count", metavar="N", type=int, help="leave out rarer items; the model's, or 5")
    add_reading(parser)
