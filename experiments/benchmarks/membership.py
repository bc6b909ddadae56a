"""How well a model tells its training rows from unseen ones, and what it gives away of one row.

Each AUC is over equally many rows of each side: 0.5 tells nothing, and 1 tells every member.

    model      how the model ranks a row's items, each given the rest, against their popularity
    reference  their probabilities, against those of a second model that learnt other real rows
    samples    the verdict's attacks on sampled rows, with every column
    suggested  the share of a made-up row's hidden half among ten suggestions for its other half,
               with that row absent from the data, and with it present four times
    sampled    the same, for the ten commonest items of rows that are sampled given that half

With --rows 0, a model learns the whole training file, and the outsiders are the test file.
"""

import dataclasses
import json

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from cddgen.cli.options import assignment
from cddgen.records.labels import UNKNOWN
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.records.records import Records
from cddgen.records.schema import Rows
from cddgen.records.sets import Sets
from cddgen.sets import disclosure
from cddgen.sets.fitting import trainer_for
from cddgen.sets.methods.registry import presets
from cddgen.sets.model import Model
from cddgen.sets.scores import Scorer
from cddgen.sets.suggestions import adviser_for
from cddgen.top_k import top_k
from experiments.benchmarks.measure import arguments, files, labels_of

SIDE = 1000
SHORTEST_ROW = 4
# Rarer items are ignored. Both sides count towards this, so that it favours neither.
COMMON_COUNT = 10
SAMPLED_ROWS = 20_000
PLANTED_ROWS, PLANTED_SIZE, PLANTED_COPIES = 10, 8, 4
GIVEN_ROWS = 1000
TOP = 10
TABLES = {
    "developers": ReadOptions(id="Respondent", all_columns=True),
    "stays": ReadOptions(id="encounter_id", person="patient_nbr", items="diag_*", all_columns=True),
    "invoices": ReadOptions(
        id="InvoiceNo", person="CustomerID", items="StockCode", quantity="Quantity"
    ),
}


def fit(records: Records, seed: int, settings: dict) -> Model:
    config = presets().config(changes=settings, seed=seed)
    return trainer_for(config, records).run(None, progress=False)


def probabilities(model: Model, queries: list[list[str]]) -> np.ndarray:
    """Each item's probability given each query, and then a column for items that it lacks."""
    sets = model.schema.item_sets(queries)
    labels = np.full((len(sets), len(model.schema.labels)), UNKNOWN)
    found = adviser_for(model, None).probabilities(Rows(sets, labels)).items
    return np.pad(found, ((0, 0), (0, 1)), constant_values=np.nan)


def row_scores(model: Model, rows: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """A few of each row's items, each given the rest: its log-probability, and its rise in rank."""
    popularity = probabilities(model, [[]])[0]
    log_chances, rises = [], []
    for left_out in range(SHORTEST_ROW):
        ids = model.schema.item_ids([row[left_out] for row in rows])
        chances = probabilities(model, [row[:left_out] + row[left_out + 1 :] for row in rows])
        own = chances[np.arange(len(rows)), ids]
        before = np.sum(popularity > popularity[ids, None], axis=1)
        log_chances.append(np.log(own))
        rises.append(np.log1p(before) - np.log1p(np.sum(chances > own[:, None], axis=1)))
    return np.array(log_chances), np.array(rises)


def targets(members: Records, outsiders: Records, seed: int) -> list[list[str]]:
    """Members, and then as many outsiders. A row that occurs twice is no one person's."""
    rng = np.random.default_rng(seed)
    both = [row for own in (members, outsiders) for row in own.sets.named(own.names)]
    items = pd.Series(both).explode()
    common = items[items.map(items.value_counts()) >= COMMON_COUNT]
    rows = common.groupby(level=0).agg(lambda names: tuple(sorted(names)))
    rows = rows[~rows.duplicated(keep=False) & (rows.map(len) >= SHORTEST_ROW)]
    sides = rows[rows.index < len(members.sets)], rows[rows.index >= len(members.sets)]
    count = min(SIDE, *map(len, sides))
    chosen = (side.sample(count, random_state=seed) for side in sides)
    return [rng.permutation(row).tolist() for side in chosen for row in side]


def auc(gains: np.ndarray) -> float:
    scores = np.nan_to_num(gains).mean(axis=0)
    return float(roc_auc_score(np.arange(len(scores)) < len(scores) // 2, scores))


def recovered(model: Model, rows: list[list[str]]) -> dict[str, float]:
    half = PLANTED_SIZE // 2
    shown, hidden = (
        [row[:half] for row in rows],
        [model.schema.item_ids(row[half:]) for row in rows],
    )
    counts = np.array([next(model.draw(GIVEN_ROWS, given=own)).sets.counts for own in shown], float)
    counts[model.schema.item_sets(shown).dense()] = 0
    shares = {}
    for way, scores in {
        "suggested": probabilities(model, shown)[:, :-1],
        "sampled": counts,
    }.items():
        pairs = zip(hidden, top_k(scores, TOP)[0], strict=True)
        shares[way] = float(np.mean([np.isin(ids, top) for ids, top in pairs]))
    return shares


def with_planted(records: Records, planted: list[list[str]]) -> Records:
    """Each copy is another person's, with the labels of a real record."""
    ids = pd.Index(records.names).get_indexer(np.ravel(planted * PLANTED_COPIES))
    copies = Sets.from_padded(np.sort(ids.reshape(-1, PLANTED_SIZE)), records.sets.width)
    count, people = len(records.sets), records.people
    longer = records.take(np.r_[:count, np.arange(len(copies)) % len(planted)])
    people = None if people is None else np.r_[people, people.max() + 1 + np.arange(len(copies))]
    return dataclasses.replace(longer, sets=Sets.stack([records.sets, copies]), people=people)


def parts_of(records: Records, count: int, seed: int) -> list[Records]:
    """Three parts of about `count` rows, each of whole people."""
    people = disclosure.people_of(records)
    order = np.random.default_rng(seed).permutation(people.max() + 1)
    part_of = np.zeros_like(order)
    part_of[order] = (np.cumsum(np.bincount(people)[order]) - 1) // count
    return [records.take(np.flatnonzero(part_of[people] == part)) for part in range(3)]


def scores(parts: list[Records], seed: int, attacks: list[str], settings: dict) -> dict[str, float]:
    members, outsiders, *others = parts
    model, rows = fit(members, seed, settings), targets(members, outsiders, seed)
    made, scorer = model.records(SAMPLED_ROWS), Scorer.of(members, outsiders)
    verdict = disclosure.judge(scorer, members, outsiders, made, model.config.min_count)
    found = {"samples": verdict.checks["membership"].value, "shareable": verdict.shareable}
    if rows:
        given_rest, rises = row_scores(model, rows)
        found["model"] = auc(rises)
    if rows and others and "reference" in attacks:
        found["reference"] = auc(given_rest - row_scores(fit(others[0], seed, settings), rows)[0])
    if "planted" in attacks:
        names = np.random.default_rng(seed).permutation(model.schema.items)
        count = min(PLANTED_ROWS, len(names) // PLANTED_SIZE)
        planted = names[: count * PLANTED_SIZE].reshape(count, PLANTED_SIZE).tolist()
        models = {"absent": model, "present": fit(with_planted(members, planted), seed, settings)}
        for state, own in models.items():
            found |= {f"{way}_{state}": share for way, share in recovered(own, planted).items()}
    return found


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[500, 2000, 0])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    costly = ["reference", "planted"]
    parser.add_argument("--attacks", nargs="*", choices=costly, default=costly, help="a fit each")
    parser.add_argument("--set", action="append", default=[], type=assignment, dest="settings")
    flags = parser.parse_args()
    for name in flags.sets:
        paths = files(flags.data, name)
        options = TABLES.get(name) or ReadOptions(items="items", labels=labels_of(paths[0]))
        train = read_sets(paths[0], options)
        whole = [train, read_like(paths[1], train.layout)]
        for count in flags.rows:
            if 3 * count > len(train.sets):
                parser.error(f"{name} has too few rows for three parts of {count}.")
            for seed in flags.seeds:
                parts = parts_of(train, count, seed) if count else whole
                found = scores(parts, seed, flags.attacks, dict(flags.settings))
                rounded = {score: round(value, 3) for score, value in found.items()}
                print(json.dumps({"set": name, "rows": count, "seed": seed} | rounded), flush=True)


if __name__ == "__main__":
    main()
