"""The default on whole tables, over several seeds: detection, invented values, rules, quantities.

Detection reads only the files' text, and shares no code with the model's own encoding.
"""

import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score

import cddgen
from cddgen.records.reader import read_like
from cddgen.records.rule_texts import breaking
from cddgen.sets.model import Model
from experiments.benchmarks.measure import arguments

READING: dict[str, dict] = {
    "developers": {"id": "Respondent"},
    "stays": {"id": "encounter_id", "person": "patient_nbr"},
    "invoices": {
        "id": "InvoiceNo",
        "person": "CustomerID",
        "items": "StockCode",
        "quantity": "Quantity",
    },
}
SAMPLED_ROWS, DETECTED_ROWS = 20_000, 8000
FEWEST_HOLDERS, COMMON_VALUES, COMMON_PRODUCTS = 10, 60, 100


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, na_filter=False)


def holds_numbers(cells: pd.Series) -> bool:
    numbers = pd.to_numeric(cells[cells != ""], errors="coerce")
    return numbers.notna().mean() > 0.9 and numbers.nunique() > 20


def entries(cells: pd.Series) -> pd.Series:
    """Each value of each cell, under its row's number."""
    values = cells.str.split(";").explode()
    return values[values != ""]


def features(table: pd.DataFrame, train: pd.DataFrame) -> np.ndarray:
    """Numbers as they are. Of any other column, its commonest values and how many it holds."""
    blocks = []
    for name in train:
        if holds_numbers(train[name]):
            blocks.append(pd.to_numeric(table[name], errors="coerce"))
            continue
        counts, held = entries(train[name]).value_counts(), entries(table[name])
        known = counts.index[counts >= FEWEST_HOLDERS]
        places = known.get_indexer(pd.Index(held))
        rows, places = held.index[places >= 0], np.minimum(places[places >= 0], COMMON_VALUES)
        block = np.zeros((len(table), COMMON_VALUES + 1))
        np.add.at(block, (rows, places), 1)
        block[:, -1] = block.sum(axis=1)
        blocks.append(block[:, np.r_[: min(len(known), COMMON_VALUES), -1]])
    return np.column_stack(blocks)


def detection_auc(table: pd.DataFrame, train: pd.DataFrame, test: pd.DataFrame) -> float:
    count = min(len(table), len(test), DETECTED_ROWS)
    sides = [own.sample(count, random_state=0) for own in (table, test)]
    inputs = features(pd.concat(sides, ignore_index=True), train)
    trees = HistGradientBoostingClassifier(max_iter=60, early_stopping=False, random_state=0)
    return cross_val_score(trees, inputs, np.repeat([0, 1], count), cv=3, scoring="roc_auc").mean()


def invented(sample: pd.DataFrame, train: pd.DataFrame) -> int:
    """How many values are new to their column, or numbers outside its range."""
    count = 0
    for name in train:
        if holds_numbers(train[name]):
            drawn, real = (pd.to_numeric(own[name], errors="coerce") for own in (sample, train))
            count += int(((drawn < real.min()) | (drawn > real.max())).sum())
        else:
            count += len(set(entries(sample[name])) - set(entries(train[name])))
    return count


def broken_rules(model: Model, path: Path) -> int:
    schema = model.schema
    rows = schema.encode(read_like(path, schema.layout))
    return sum(bool(breaking(schema, rule, rows).any()) for rule in schema.rules)


def invoice_distances(lines: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    """Kolmogorov-Smirnov distances from the test file, and the share of returns."""
    sides = [
        own.Quantity.astype(int).groupby([own.InvoiceNo, own.StockCode]).sum()
        for own in (lines[lines.StockCode != ""], test)
    ]
    totals = [side.groupby("InvoiceNo").sum() for side in sides]
    products = sides[1].groupby("StockCode").size().nlargest(COMMON_PRODUCTS).index
    each = [
        stats.ks_2samp(*(side.xs(product, level=1) for side in sides), method="asymp").statistic
        for product in products
    ]
    return {
        "totals": stats.ks_2samp(*totals, method="asymp").statistic,
        "quantities": float(np.mean(each)),
        "returns": float(np.mean(totals[0] < 0)),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.set_defaults(sets=list(READING))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    flags = parser.parse_args()
    for name in flags.sets:
        paths = [flags.data / f"{name}.{part}.csv.xz" for part in ("train", "test")]
        keys = [READING[name].get(key) for key in ("id", "person")]
        train, test = map(read, paths)
        learnt = train.drop(columns=keys, errors="ignore")
        if name == "invoices":
            floors = invoice_distances(train, test)
        else:
            shuffled = learnt.apply(np.random.default_rng(0).permutation)
            sides = {"real": learnt, "shuffled": shuffled}
            floors = {side: detection_auc(table, learnt, test) for side, table in sides.items()}
        print(json.dumps({"set": name, "training rows": floors}), flush=True)

        for seed in flags.seeds:
            out, start = flags.workdir / "tables" / f"{name}-{seed}", time.process_time()
            model = cddgen.fit(
                paths[0], all_columns=True, seed=seed, out=out, overwrite=True, **READING[name]
            )
            scores = {"fit_cpu_seconds": time.process_time() - start, "rules": len(model.rules)}
            model.write(out.with_suffix(".csv"), SAMPLED_ROWS, seed=seed)
            sample = read(out.with_suffix(".csv"))
            scores["broken_rules"] = broken_rules(model, out.with_suffix(".csv"))
            scores["invented"] = invented(
                sample, learnt.drop(columns="InvoiceDate", errors="ignore")
            )
            if name == "invoices":
                scores |= invoice_distances(sample, test)
            else:
                auc = detection_auc(sample, learnt, test)
                gap = (auc - floors["real"]) / (floors["shuffled"] - floors["real"])
                scores |= {"detection_auc": auc, "gap": gap}
            rounded = {key: round(value, 3) for key, value in scores.items()}
            print(json.dumps({"set": name, "seed": seed, **rounded}), flush=True)


if __name__ == "__main__":
    main()
