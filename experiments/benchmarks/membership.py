"""How well a model tells its training rows from unseen ones, and what it gives away of one row.

Each AUC is over equally many rows of each side: 0.5 tells nothing, and 1 tells every member.

    model      the probabilities of a row's items, each given the rest, against their popularity
    reference  the same, against a second model that was fitted to other real rows
    planted    the share of a made-up row's hidden half among ten suggestions for its other half,
               with that row absent from the data, and with it present four times
"""

import json

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import cddgen
from cddgen.cli.options import assignment
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows
from cddgen.sets.model import Model
from cddgen.sets.suggestions import adviser_for
from cddgen.top_k import top_k
from experiments.benchmarks.measure import arguments, files

SIDE = 1000
SHORTEST_ROW = 4
# Rarer items are ignored. Both sides count towards this, so that it favours neither.
COMMON_COUNT = 10
PLANTED_ROWS, PLANTED_SIZE, PLANTED_COPIES = 10, 8, 4
TOP = 10


def fit(table: pd.DataFrame, seed: int, settings: dict) -> Model:
    labels = [name for name in table if name == "label"]
    options = {"seed": seed, "settings": settings, "progress": False}
    return cddgen.fit(table, items="items", labels=labels, **options)  # type: ignore[arg-type]


def probabilities(model: Model, queries: list[list[str]]) -> np.ndarray:
    """Each item's probability given each query, and then a column for items that it lacks."""
    sets = model.schema.item_sets(queries)
    labels = np.full((len(sets), len(model.schema.labels)), UNKNOWN)
    found = adviser_for(model, None).probabilities(Rows(sets, labels)).items
    return np.pad(found, ((0, 0), (0, 1)), constant_values=np.nan)


def row_scores(model: Model, rows: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The log-probability of a few of each row's items, given the rest and given nothing."""
    prior, given_rest, given_nothing = probabilities(model, [[]])[0], [], []
    for left_out in range(SHORTEST_ROW):
        ids = model.schema.item_ids([row[left_out] for row in rows])
        rest = [row[:left_out] + row[left_out + 1 :] for row in rows]
        given_rest.append(probabilities(model, rest)[np.arange(len(rows)), ids])
        given_nothing.append(prior[ids])
    return np.log(given_rest), np.log(given_nothing)


def targets(members: pd.DataFrame, others: pd.DataFrame, seed: int) -> list[list[str]]:
    """Members, and then as many outsiders. A row that occurs twice is no one person's."""
    rng, both = np.random.default_rng(seed), pd.concat([members, others], ignore_index=True)
    items = both["items"].str.split(";").explode()
    common = items[items.map(items.value_counts()) >= COMMON_COUNT]
    rows = common.groupby(level=0).agg(lambda names: tuple(sorted(names)))
    rows = rows[~rows.duplicated(keep=False) & (rows.map(len) >= SHORTEST_ROW)]
    sides = rows[rows.index < len(members)], rows[rows.index >= len(members)]
    count = min(SIDE, *map(len, sides))
    return [rng.permutation(row).tolist() for side in sides for row in side[:count]]


def auc(gains: np.ndarray) -> float:
    scores = np.nan_to_num(gains).mean(axis=0)
    return float(roc_auc_score(np.arange(len(scores)) < len(scores) // 2, scores))


def recovered(model: Model, rows: list[list[str]]) -> float:
    half = PLANTED_SIZE // 2
    best, _ = top_k(probabilities(model, [row[:half] for row in rows])[:, :-1], TOP)
    hidden = [model.schema.item_ids(row[half:]) for row in rows]
    return float(np.mean([np.isin(ids, top) for ids, top in zip(hidden, best, strict=True)]))


def scores(table: pd.DataFrame, count: int, seed: int, settings: dict) -> dict[str, float]:
    table = table.sample(frac=1, random_state=seed, ignore_index=True)
    members, outsiders, others = (table[n * count : (n + 1) * count] for n in range(3))
    model, rows = fit(members, seed, settings), targets(members, outsiders, seed)
    given_rest, given_nothing = row_scores(model, rows)
    by_reference, _ = row_scores(fit(others, seed, settings), rows)

    rng = np.random.default_rng(seed)
    names = rng.permutation(model.schema.items)[: PLANTED_ROWS * PLANTED_SIZE]
    planted = names[: len(names) - len(names) % PLANTED_SIZE].reshape(-1, PLANTED_SIZE).tolist()
    copies = members[: len(planted)].assign(items=list(map(";".join, planted)))
    with_planted = fit(pd.concat([members, *[copies] * PLANTED_COPIES]), seed, settings)
    return {
        "model": auc(given_rest - given_nothing),
        "reference": auc(given_rest - by_reference),
        "planted_absent": recovered(model, planted),
        "planted_present": recovered(with_planted, planted),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[500, 2000])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--set", action="append", default=[], type=assignment, dest="settings")
    flags = parser.parse_args()
    for name in flags.sets:
        table = pd.read_csv(files(flags.data, name)[0], dtype=str, keep_default_na=False)
        for count in flags.rows:
            if 3 * count > len(table):
                parser.error(f"{name} has too few rows for three parts of {count}.")
            for seed in flags.seeds:
                found = scores(table, count, seed, dict(flags.settings))
                rounded = {score: round(value, 3) for score, value in found.items()}
                print(json.dumps({"set": name, "rows": count, "seed": seed} | rounded), flush=True)


if __name__ == "__main__":
    main()
