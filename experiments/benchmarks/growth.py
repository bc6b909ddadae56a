"""How time and peak memory grow with the records and the items, on made-up data."""

import argparse
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from experiments.benchmarks.measure import CDDGEN, measure
from experiments.made_up.stays import invoices, stays

RECORDS_FOR_EACH_ITEM = 20
SHELF = 25
# Each job's file and options. The networks take a fixed number of steps, at every size.
FITS = {
    "sets": "sets.csv --label label --set max_steps=STEPS",
    "private": "sets.csv --label label --epsilon 8",
    "table": "stays.csv --all-columns --set max_steps=STEPS",
    "quantities": "lines.csv --id invoice --items product --quantity quantity "
    "--set max_steps=STEPS",
}


def baskets(count: int, items: int, seed: int) -> pd.DataFrame:
    """Each takes most of its items from one shelf, and a few popular ones from anywhere."""
    rng = np.random.default_rng(seed)
    shelves = rng.integers(max(items // SHELF, 1), size=count)
    near = SHELF * shelves[:, None] + rng.integers(SHELF, size=(count, 12))
    popular = (items ** rng.random((count, 3))).astype(int)
    rows = np.hstack([popular, near]).tolist()
    sizes = rng.integers(4, 16, count).tolist()
    cells = [";".join(f"i{n}" for n in row[:size]) for row, size in zip(rows, sizes, strict=True)]
    return pd.DataFrame({"label": [f"aisle {shelf % 8}" for shelf in shelves], "items": cells})


def write_inputs(folder: Path, records: int, jobs: list[str]) -> None:
    items = records // RECORDS_FOR_EACH_ITEM
    makers = {
        "sets.csv": lambda count, seed: baskets(count, items, seed),
        "stays.csv": stays,
        "lines.csv": invoices,
    }
    for name in {FITS[job].split()[0] for job in jobs}:
        makers[name](records, 0).to_csv(folder / name, index=False)
        makers[name](min(records, 10_000), 1).to_csv(folder / f"new_{name}", index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--records", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--jobs", nargs="+", default=list(FITS), choices=FITS)
    parser.add_argument("--steps", type=int, default=400)
    flags = parser.parse_args()
    for records in flags.records:
        folder = flags.workdir / "growth" / str(records)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        # A child starts with its parent's peak memory, so the inputs are made in another process.
        with ProcessPoolExecutor(1) as apart:
            apart.submit(write_inputs, folder, records, flags.jobs).result()
        for job in flags.jobs:
            name, *options = FITS[job].replace("STEPS", str(flags.steps)).split()
            model, data, unseen = folder / job, folder / name, folder / f"new_{name}"
            commands = [
                ["fit", data, *options, "--out", model],
                ["sample", model, "--rows", records // 10, "--out", folder / "out.csv"],
                ["evaluate", "--train", data, "--test", unseen, "--model", model, "--rows=10000"],
            ]
            for command in commands:
                row = {"job": f"{command[0]}, {job}", "records": records}
                print(json.dumps(row | vars(measure(*CDDGEN, *command))), flush=True)


if __name__ == "__main__":
    main()
