"""The poster's Tables 3 and 4: writes a blind sheet for people to judge, and scores filled ones.

A judge puts an x in the column `best` beside the best occupation for each title.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cddgen.cli.console import console
from cddgen.errors import UserError
from cddgen.files.cells import folded
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.text.tokens import spelling
from experiments.support.launch import markdown

BANDS = 8
SHEET, KEY = "sheet.csv", "key.csv"


def bands_of(counts: np.ndarray) -> np.ndarray:
    """From 1, the rarest. The poster gives no edges, so they are even in the count's logarithm."""
    edges = [1]
    for edge in np.geomspace(1, counts.max() + 1, BANDS + 1)[1:-1]:
        edges.append(max(round(edge), edges[-1] + 1))
    return np.searchsorted(edges, counts, side="right")


def write_sheet(answers: Path, out: Path, outside: Path | None, per_band: int, seed: int) -> None:
    if (out / KEY).exists():
        raise UserError(f"{out} holds a key already. Sheets that are out with judges need it.")
    table = whole_table(answers, ["title", "postings"])
    table["band"] = bands_of(table.pop("postings").astype(int).to_numpy())
    chosen = table.sample(frac=1, random_state=seed).groupby("band").head(per_band)
    if outside:
        coded = whole_table(outside, ["title", "occupation"])
        theirs = dict(
            zip(map(spelling, texts(coded, "title")), texts(coded, "occupation"), strict=True)
        )
        if missing := [title for title in chosen["title"] if title not in theirs]:
            raise UserError(
                f"{outside} has no answer for {len(missing)} titles, such as {missing[0]!r}."
            )
        chosen = chosen.assign(outside=chosen["title"].map(theirs))
    chosen = chosen.sample(frac=1, random_state=seed).assign(item=np.arange(len(chosen)) + 1)
    key = chosen.melt(["item", "title", "band"], var_name="method", value_name="occupation")
    options = (
        key[["item", "title", "occupation"]].drop_duplicates().sample(frac=1, random_state=seed)
    )
    write_tables([options.sort_values("item", kind="stable").assign(best="")], out / SHEET)
    write_tables([key], out / KEY)


def score_sheets(key: Path, sheets: Sequence[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every method that gave the chosen occupation gets the point. Returns Tables 3 and 4."""
    answers, points = whole_table(key, ["item", "method"]), []
    for number, path in enumerate(sheets, 1):
        sheet, best = whole_table(path, ["item", "occupation", "best"]), dict[str, str]()
        for item, name, mark in zip(
            *(texts(sheet, c) for c in ("item", "occupation", "best")), strict=True
        ):
            if mark.strip() and best.setdefault(folded(item), folded(name)) != folded(name):
                raise UserError(f"{path} marks two occupations for item {item}.")
        if not best:
            raise UserError(f"{path} has no marks in the column 'best'.")
        judged = answers[answers["item"].isin(list(best))]
        won = judged["occupation"].map(folded) == judged["item"].map(best)
        points.append(judged.assign(won=won, judge=f"#{number} {path.stem}"))
    every = pd.concat(points)
    by_band, by_judge = (every.pivot_table("won", "method", column) for column in ("band", "judge"))
    return by_band, by_judge.assign(average=by_judge.mean(axis=1))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m experiments.judging", description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("sheet").add_argument
    add("answers", type=Path, help="answers.csv of experiments.job_titles")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--outside", type=Path, metavar="FILE", help="another coder's title and occupation")
    add("--per-band", type=int, default=25)
    add("--seed", type=int, default=0)
    add = actions.add_parser("score").add_argument
    add("key", type=Path)
    add("sheets", type=Path, nargs="+", help="one for each judge")
    flags = vars(parser.parse_args(argv))
    with console():
        if flags.pop("action") == "sheet":
            write_sheet(**flags)
        else:
            print("\n".join(markdown(table.reset_index()) for table in score_sheets(**flags)))


if __name__ == "__main__":
    main()
