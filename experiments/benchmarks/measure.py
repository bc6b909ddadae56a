"""Times whole commands, start-up included, and reads the benchmarks' common flags."""

import argparse
import dataclasses
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SETS = ("skills", "groceries", "diagnoses", "cooking")
CDDGEN = (sys.executable, "-m", "cddgen")


@dataclasses.dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: int


def measure(*command: object) -> Cost:
    """Linux only: it reads the peak memory of that one process, in its units."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read()[-3000:].decode(errors='replace')}")
    return Cost(
        round(seconds, 2), round(usage.ru_utime + usage.ru_stime, 2), usage.ru_maxrss // 1024
    )


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="holds NAME.{train,test}.csv")
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--sets", nargs="+", default=SETS, metavar="NAME")
    return parser


def files(data: Path, name: str) -> tuple[Path, Path]:
    return data / f"{name}.train.csv", data / f"{name}.test.csv"


def labels_of(train: Path) -> list[str]:
    with train.open(encoding="utf-8") as stream:
        return ["label"] if "label" in stream.readline().strip().split(",") else []


def fit_command(train: Path, model: Path) -> list[object]:
    labels = [f"--label={label}" for label in labels_of(train)]
    return [*CDDGEN, "fit", train, "--items=items", *labels, "--out", model]
