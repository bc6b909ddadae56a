"""The default on whole tables, over several seeds: detection, faults, the verdict, quantities."""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import cddgen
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
SAMPLED_ROWS = 20_000
COMMON_PRODUCTS = 100


def table_files(data: Path, name: str) -> tuple[Path, Path]:
    return data / f"{name}.train.csv.xz", data / f"{name}.test.csv.xz"


def table_scores(data: Path, name: str, synthetic: Path) -> dict[str, Any]:
    report = cddgen.evaluate(
        *table_files(data, name), synthetic=synthetic, all_columns=True, **READING[name]
    )
    return {
        "gap": report["gap"]["detection_auc"],
        "aucs": [report[own]["detection_auc"] for own in ("synthetic", "real", "independent")],
        "pair_distance": report["synthetic"]["pair_distance"],
        "invented": sum(column["invented"] or 0 for column in report["columns"]),
        "out_of_range": max(column["out_of_range"] or 0 for column in report["columns"]),
        "broken_rules": sum(rule["synthetic"] > 0 for rule in report["rules"]),
        "membership": report["disclosure"]["membership"]["value"],
        "shareable": report["verdict"]["shareable"],
    }


def invoice_distances(path: Path, test_path: Path) -> dict[str, float]:
    """Kolmogorov-Smirnov distances from the test file, and the share of returns."""
    lines, test = (pd.read_csv(own, dtype=str, na_filter=False) for own in (path, test_path))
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
        train, test = table_files(flags.data, name)
        if name == "invoices":
            print(json.dumps({"set": name, "training rows": invoice_distances(train, test)}))
        for seed in flags.seeds:
            out, start = flags.workdir / "tables" / f"{name}-{seed}", time.process_time()
            model = cddgen.fit(
                train, all_columns=True, seed=seed, out=out, overwrite=True, **READING[name]
            )
            scores = {"fit_cpu_seconds": round(time.process_time() - start)}
            model.write(out.with_suffix(".csv"), SAMPLED_ROWS, seed=seed)
            scores |= table_scores(flags.data, name, out.with_suffix(".csv"))
            distances = (
                invoice_distances(out.with_suffix(".csv"), test) if name == "invoices" else {}
            )
            row = {"set": name, "seed": seed, "rules": len(model.rules)}
            print(json.dumps(row | scores | distances), flush=True)


if __name__ == "__main__":
    main()
