"""Tables 3 and 4 of Ha et al.: writes a blind sheet for people to judge, and scores filled ones.

A judge puts an x in the column `best` beside the best occupation for each title.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cddgen.cli.console import console
from cddgen.cli.options import Parser
from cddgen.errors import UserError
from cddgen.files.cells import folded
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.text.tokens import spelling
from experiments.support.launch import markdown

BANDS = 8
SHEET, KEY = "sheet.csv", "key.csv"


def bands_of(counts: np.ndarray) -> np.ndarray:
    """From 1, the rarest. The paper gives no edges, so they are even in the count's logarithm."""
    edges = [1]
    for edge in np.geomspace(1, counts.max() + 1, BANDS + 1)[1:-1]:
        edges.append(max(round(edge), edges[-1] + 1))
    return np.searchsorted(edges, counts, side="right")


def outside_answers(path: Path, titles: Sequence[str]) -> list[str]:
    """Another coder's occupation for each title."""
    coded = whole_table(path, ["title", "occupation"])
    spellings = map(spelling, texts(coded, "title"))
    occupation_of = dict(zip(spellings, texts(coded, "occupation"), strict=True))
    if missing := [title for title in titles if title not in occupation_of]:
        raise UserError(f"{path} has no answer for {len(missing)} titles, such as {missing[0]!r}.")
    return [occupation_of[title] for title in titles]


def write_sheet(answers: Path, out: Path, outside: Path | None, per_band: int, seed: int) -> None:
    """The sheet lists each item's distinct answers, and the key says which method gave which."""
    if (out / KEY).exists():
        raise UserError(f"{out} holds a key already. Sheets that are out with judges need it.")

    def shuffled(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.sample(frac=1, random_state=seed)

    table = whole_table(answers, ["title", "postings"])
    table["band"] = bands_of(table.pop("postings").astype(int).to_numpy())
    chosen = shuffled(table).groupby("band").head(per_band)
    if outside:
        chosen = chosen.assign(outside=outside_answers(outside, chosen["title"].tolist()))
    chosen = shuffled(chosen).assign(item=np.arange(len(chosen)) + 1)
    key = chosen.melt(["item", "title", "band"], var_name="method", value_name="occupation")
    options = shuffled(key[["item", "title", "occupation"]].drop_duplicates())
    write_tables([options.sort_values("item", kind="stable").assign(best="")], out / SHEET)
    write_tables([key], out / KEY)


def marked_occupations(path: Path) -> dict[str, str]:
    """The occupation that a judge chose for each item."""
    columns = ["item", "occupation", "best"]
    sheet = whole_table(path, columns)
    chosen: dict[str, str] = {}
    for item, occupation, mark in zip(*(texts(sheet, name) for name in columns), strict=True):
        if not mark.strip():
            continue
        earlier = chosen.setdefault(folded(item), folded(occupation))
        if earlier != folded(occupation):
            raise UserError(f"{path} marks two occupations for item {item}.")
    if not chosen:
        raise UserError(f"{path} has no marks in the column 'best'.")
    return chosen


def score_sheets(key: Path, sheets: Sequence[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every method that gave the chosen occupation gets the point. Returns Tables 3 and 4."""
    answers, verdicts = whole_table(key, ["item", "method"]), []
    for number, path in enumerate(sheets, 1):
        chosen = marked_occupations(path)
        judged = answers[answers["item"].isin(list(chosen))]
        won = judged["occupation"].map(folded) == judged["item"].map(chosen)
        verdicts.append(judged.assign(won=won, judge=f"#{number} {path.stem}"))
    points = pd.concat(verdicts)
    by_band = points.pivot_table("won", "method", "band")
    by_judge = points.pivot_table("won", "method", "judge")
    return by_band, by_judge.assign(average=by_judge.mean(axis=1))


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("python -m experiments.judging", description=__doc__)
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
