"""Runs a config's sweep through submitit, skips what has finished, and writes its tables."""

import argparse
import hashlib
import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cddgen.cli.console import console
from cddgen.cli.options import Parser
from cddgen.errors import UserError
from cddgen.files.table_writer import write_tables
from cddgen.settings import override
from experiments.support import executors, launch
from experiments.support.flags import parse
from experiments.support.workdir import RESULTS, is_finished, require_same

log = logging.getLogger("cddgen")


def run_name(changes: dict[str, Any]) -> str:
    """Readable, and the same whatever else is in the sweep."""
    text = ",".join(f"{name}={value}" for name, value in sorted(changes.items()))
    short = re.sub(r"[^\w.=,-]+", "", text)[:60]
    return f"{short}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def results_table(runs: dict[Path, dict[str, Any]]) -> pd.DataFrame:
    rows = [
        {"run": workdir.name, **{k: str(v) for k, v in changes.items()}, "method": method, **scores}
        for workdir, changes in runs.items()
        if (workdir / RESULTS).exists()
        for method, scores in json.loads((workdir / RESULTS).read_bytes()).items()
    ]
    return pd.DataFrame(rows)


def over_seeds(table: pd.DataFrame, swept: Sequence[str]) -> pd.DataFrame:
    """A row for each score of each setting: its mean and standard deviation over the seeds."""
    setting = [name for name in swept if name != "seed" and name in table] + ["method"]
    scores = table.drop(columns=["run", "seed", *setting], errors="ignore").select_dtypes("number")
    long = table.melt(setting, list(scores), var_name="score").dropna(subset="value")
    by_score = long.fillna("").groupby([*setting, "score"], sort=False)["value"]
    return by_score.agg(mean="mean", std="std", seeds="count").reset_index()


def arguments() -> argparse.ArgumentParser:
    parser = Parser("python -m experiments.sweep", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--config", required=True, metavar="FILE[:PRESET]")
    add("--workdir", required=True, type=Path, metavar="DIR")
    add("--jobs", type=int, help="the most at once; locally, what cores and memory hold")
    add("--memory", type=float, default=4, metavar="GB", help="what one job needs")
    add("--hours", type=int, default=72, help="the time limit of one job")
    add("--slurm", action="store_true", help="submit a job array")
    add("--partition", help="on Slurm")
    add("--gpus", type=int, help="for each job, on Slurm")
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    with console():
        flags, (base, _, sweep) = parse(arguments(), argv)
        if sweep is None:
            raise UserError(f"{flags.config} defines no sweep(add).")
        runs: dict[Path, dict[str, Any]] = {}
        sweep(lambda changes: runs.setdefault(flags.workdir.resolve() / run_name(changes), changes))
        configs = {workdir: override(base, changes) for workdir, changes in runs.items()}
        for workdir, config in configs.items():
            require_same(config, workdir)
        todo = {w: config for w, config in configs.items() if not is_finished(config, w)}
        log.info("%d of %d runs have finished already.", len(runs) - len(todo), len(runs))
        run_all = executors.run_on_slurm if flags.slurm else executors.run_locally
        jobs = run_all(todo, flags) if todo else []
        table = results_table(runs)
        if len(table):
            write_tables([table], flags.workdir / "results.csv")
            summary = over_seeds(table, sorted(set().union(*runs.values())))
            write_tables([summary], flags.workdir / "summary.csv")
            print(launch.markdown(summary), end="")
        failed = [
            f"{workdir.name} (see {job.paths.stderr})"
            for workdir, job in zip(todo, jobs, strict=True)
            if not is_finished(todo[workdir], workdir)
        ]
        if failed:
            raise UserError(f"These runs failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
