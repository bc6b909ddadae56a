"""Runs a sweep's jobs through submitit, on this machine or on Slurm."""

import argparse
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil
import submitit
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.progress import progress_bar
from cddgen.settings import from_json
from experiments.support import launch

CORES_PER_JOB = 2
POLL_SECONDS = 0.5
QUEUE_POLL_SECONDS = 15


def run_job(config: dict[str, Any], workdir: Path) -> None:
    launch.run_experiment(from_json(config), workdir)


def visible_gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [name for name in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if name]
    return [str(n) for n, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]


def local_slots(memory_gb: float, gpus: int) -> int:
    """How many jobs this machine holds at once. JAX takes a whole GPU for itself."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    by_memory = int(psutil.virtual_memory().available / 2**30 / memory_gb)
    return max(min(gpus or (cores or 1) // CORES_PER_JOB, by_memory), 1)


def wait_for_slot(slots: Sequence[submitit.Job | None]) -> int:
    while True:
        for slot, job in enumerate(slots):
            if job is None or job.done():
                return slot
        time.sleep(POLL_SECONDS)


def run_locally(todo: dict[Path, ConfigDict], flags: argparse.Namespace) -> list[submitit.Job]:
    """submitit's local executor would start every job at once, hide GPUs and stop at 2 minutes."""
    gpus = visible_gpus()
    slots: list[submitit.Job | None] = [None] * (flags.jobs or local_slots(flags.memory, len(gpus)))
    jobs = []
    try:
        for workdir, config in progress_bar(todo.items(), desc="started", unit=" runs", shown=True):
            slot = wait_for_slot(slots)
            # Its `setup` loses the job where /bin/sh is bash, and `visible_gpus` takes no UUID.
            on_gpu = ["env", f"CUDA_VISIBLE_DEVICES={gpus[slot % len(gpus)]}"] if gpus else []
            python = shlex.join([*on_gpu, sys.executable])
            executor = submitit.LocalExecutor(flags.workdir / "logs", python=python)
            executor.update_parameters(timeout_min=60 * flags.hours)
            jobs.append(executor.submit(run_job, config.to_dict(), workdir))
            slots[slot] = jobs[-1]
        while not all(job.done() for job in jobs):
            time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        for job in jobs:
            job.cancel(check=False)
        raise
    return jobs


def in_queue(job: submitit.Job) -> bool:
    """submitit asks the accounts, so on a cluster without them it waits for a dead job for ever."""
    if job.paths.result_pickle.exists():
        return False
    command = ["squeue", "--me", "--all", "--array", "--noheader", "--format=%i"]
    queue = subprocess.run(command, capture_output=True, text=True, check=False)
    return queue.returncode != 0 or job.job_id in queue.stdout.split()  # Slurm may be restarting.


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
        wckey=None,  # submitit's own is refused where keys are enforced.
    )
    configs = [config.to_dict() for config in todo.values()]
    try:
        jobs = executor.map_array(run_job, configs, list(todo))
    except submitit.core.utils.FailedJobError as error:
        raise UserError(f"Slurm refused the sweep: {str(error).strip()}") from None
    for job in progress_bar(jobs, desc="finished", unit=" runs", shown=True):
        while in_queue(job):
            time.sleep(QUEUE_POLL_SECONDS)
    return jobs
