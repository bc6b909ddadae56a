"""`fit`, `sample`, `rules` and `evaluate`. Each imports what it needs only when it runs."""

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
    one_value_each,
    repeatable,
    run_training,
)

NOT_SHAREABLE_STATUS = 3


def mark(text: str) -> str:
    """A tab is hard to type in a shell."""
    return {"\\t": "\t", "tab": "\t", "\\n": "\n"}.get(text, text)


def with_types(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"types": one_value_each(options["types"], "--type")}


def fit(**options: Any) -> None:
    run_training(cddgen.fit, with_types(options))


def sample(model: Path, out: Path | None, labels: list[tuple[str, str]], **options: Any) -> None:
    wanted = one_value_each(labels, "--label")
    cddgen.load(model).write(out, labels=wanted, progress=True, **options)


def rules(model: Path) -> None:
    for rule in cddgen.load(model).rules:
        print(rule)


def evaluate(require_shareable: bool, **options: Any) -> None:
    report = cddgen.evaluate(**with_types(options))
    print(json.dumps(report, indent=1))
    if require_shareable and not report["verdict"]["shareable"]:
        raise SystemExit(NOT_SHAREABLE_STATUS)


def add_commands(commands: Commands) -> None:
    add = functools.partial(command, commands)
    add_fit(add(fit, "Learn a generator from a file of sets.", A_MODEL))
    add_sample(add(sample, "Write synthetic rows in the layout that fit read.", AN_INPUT))
    listing = add(rules, "List the rules that every sampled row keeps.")
    listing.add_argument("model", metavar="MODEL", type=Path)
    add_evaluate(add(evaluate, "Score synthetic rows against real unseen ones.", AN_INPUT))


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    lists = "a list's column, or the columns that it is spread over: DX1,DX2,DX3 or 'DX*'"
    repeatable(parser, "--items", lists, metavar="COL")
    add("--all-columns", action="store_true", help="learn every column but ids and free text")
    repeatable(parser, "--id", "a column that tells which rows are one set", metavar="COL")
    add("--person", metavar="COL", help="the column that tells whose record it is")
    repeatable(parser, "--label", "a category, a number or a date", metavar="COL", dest="labels")
    add("--quantity", metavar="COL", help="a long table's column of quantities; zero is absent")
    types = "a column's type: category, number, date or list"
    repeatable(parser, "--type", types, metavar="COL=TYPE", dest="types", type=assignment)
    add("--keep-case", action="store_true", help="keep 'Excel' and 'excel' apart")
    add("--layout", choices=("list", "long", "wide", "baskets"), help="if the file is ambiguous")
    add("--separator", type=mark, help="what is between the items of a cell or a basket")
    add("--no-header", dest="header", action="store_false", help="columns are named 1, 2, ...")
    add("--delimiter", type=mark, help="what is between the columns of a text file")
    add("--sheet", metavar="NAME", help="a workbook's sheet, if several hold data")
    add_encoding(parser)


def add_fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help="CSV, TSV, Parquet, JSON, Excel, ARFF, SPMF, or - for standard input",
    )
    add_reading(parser)
    pair = "two values that no sampled row holds together"
    repeatable(parser, "--never", pair, metavar="COL=VALUE", nargs=2)
    add_training(parser, "default, paper, medgan or independent")
    add_privacy(parser)


def add_privacy(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("differential privacy").add_argument
    add("--epsilon", metavar="E", type=float, help="a guarantee for each person; lower is safer")
    add("--delta", metavar="D", type=float, help="its slack; 1e-6 if left out")
    add("--vocabulary", metavar="FILE", help="the items that may appear, one a line; it is public")


def add_sample(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path)
    parser.add_argument("--out", metavar="FILE", type=Path, help="standard output if left out")
    repeatable(
        parser,
        "--label",
        "a wanted value, or a range: LOW..HIGH",
        metavar="COL=VALUE",
        dest="labels",
        type=assignment,
    )
    repeatable(
        parser, "--given", "an item to hold, as COL=ITEM among several lists", metavar="ITEM"
    )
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
    add("--require-shareable", action="store_true", help="exit with status 3 if the verdict fails")
    add("--min-count", metavar="N", type=int, help="leave out rarer items; the model's, or 5")
    add_reading(parser)
