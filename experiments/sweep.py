"""Runs a config's sweep through submitit, skips what has finished, and writes one table."""

import argparse
import hashlib
import json
import logging
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import submitit
from ml_collections import ConfigDict

from cddgen.cli.console import console
from cddgen.errors import UserError
from cddgen.files.table_writer import write_tables
from cddgen.progress import progress_bar
from cddgen.settings import from_json, override
from experiments.support import launch

CORES_PER_JOB = 2
POLL_SECONDS = 0.5
log = logging.getLogger("cddgen")


def run_job(config: dict[str, Any], workdir: Path) -> None:
    launch.run_experiment(from_json(config), workdir)


def run_name(changes: dict[str, Any]) -> str:
    """Readable, and the same whatever else is in the sweep."""
    text = ",".join(f"{name}={value}" for name, value in sorted(changes.items()))
    short = re.sub(r"[^\w.=,-]+", "", text)[:60]
    return f"{short}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def visible_gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [name for name in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if name]
    return [str(n) for n, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]


def local_slots(memory_gb: float, gpus: int) -> int:
    """How many jobs this machine holds at once. JAX takes a whole GPU for itself."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    by_memory = int(psutil.virtual_memory().available / 2**30 / memory_gb)
    return max(min(gpus or (cores or 1) // CORES_PER_JOB, by_memory), 1)


def run_locally(todo: dict[Path, ConfigDict], flags: argparse.Namespace) -> list[submitit.Job]:
    """submitit's local executor would start every job at once, hide GPUs and stop at 2 minutes."""
    gpus = visible_gpus()
    slots: list[submitit.Job | None] = [None] * (flags.jobs or local_slots(flags.memory, len(gpus)))
    executor, jobs = submitit.LocalExecutor(flags.workdir / "logs"), []
    try:
        for workdir, config in progress_bar(todo.items(), desc="started", unit=" runs", shown=True):
            while not (free := [n for n, job in enumerate(slots) if not job or job.done()]):
                time.sleep(POLL_SECONDS)
            own = [f"export CUDA_VISIBLE_DEVICES={gpus[free[0] % len(gpus)]}"] if gpus else []
            executor.update_parameters(timeout_min=60 * flags.hours, setup=own)
            jobs.append(executor.submit(run_job, config.to_dict(), workdir))
            slots[free[0]] = jobs[-1]
        while not all(job.done() for job in jobs):
            time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        for job in jobs:
            job.cancel(check=False)
        raise
    return jobs


def run_on_slurm(todo: dict[Path, ConfigDict], flags: argparse.Namespace) -> list[submitit.Job]:
    try:
        executor = submitit.SlurmExecutor(flags.workdir / "logs")
    except RuntimeError as error:
        raise UserError(f"Slurm is not available here: {error}") from None
    executor.update_parameters(
        time=60 * flags.hours,
        mem=f"{round(flags.memory * 1024)}M",
        cpus_per_task=CORES_PER_JOB,
        partition=flags.partition,
        gpus_per_node=flags.gpus,
        array_parallelism=flags.jobs or len(todo),
    )
    jobs = executor.map_array(run_job, [config.to_dict() for config in todo.values()], list(todo))
    for job in progress_bar(jobs, desc="finished", unit=" runs", shown=True):
        job.wait()
    return jobs


def results_table(runs: dict[Path, dict[str, Any]]) -> pd.DataFrame:
    rows = [
        {"run": workdir.name, **{k: str(v) for k, v in changes.items()}, "method": method, **scores}
        for workdir, changes in runs.items()
        if (workdir / launch.RESULTS).exists()
        for method, scores in json.loads((workdir / launch.RESULTS).read_bytes()).items()
    ]
    return pd.DataFrame(rows)


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m experiments.sweep", description=__doc__, allow_abbrev=False
    )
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
        flags, base, sweep = launch.parse(arguments(), argv)
        if sweep is None:
            raise UserError(f"{flags.config} defines no sweep(add).")
        runs: dict[Path, dict[str, Any]] = {}
        sweep(lambda changes: runs.setdefault(flags.workdir.resolve() / run_name(changes), changes))
        configs = {workdir: override(base, changes) for workdir, changes in runs.items()}
        for workdir, config in configs.items():
            launch.require_same(config, workdir)
        todo = {w: config for w, config in configs.items() if not launch.is_finished(config, w)}
        log.info("%d of %d runs have finished already.", len(runs) - len(todo), len(runs))
        jobs = (run_on_slurm if flags.slurm else run_locally)(todo, flags) if todo else []
        table = results_table(runs)
        if len(table):
            write_tables([table], flags.workdir / "results.csv")
            print(launch.markdown(table), end="")
        failed = [
            f"{workdir.name} (see {job.paths.stderr})"
            for workdir, job in zip(todo, jobs, strict=True)
            if not launch.is_finished(todo[workdir], workdir)
        ]
        if failed:
            raise UserError(f"These runs failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
