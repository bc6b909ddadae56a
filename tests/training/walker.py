"""One process of a run that trains for ever: `python -m tests.training.walker COORDINATOR I`."""

import sys
from pathlib import Path

import numpy as np

from cddgen.cli.console import console
from cddgen.training import hosts, loop
from cddgen.training.phase import LossReport, Phase
from cddgen.training.run import Run


def batches(chunk):
    if chunk == 3:
        print("training", flush=True)
    return np.ones((2, 1), np.float32)


def step(key, state, batch, count):
    return {"x": state["x"] + batch.sum()}, LossReport(state["x"])


if __name__ == "__main__":
    loop.SAVE_EVERY_SECONDS = float("inf")
    with console(), hosts.joined(sys.argv[1], 2, int(sys.argv[2])):
        phase = Phase(name="walk", step=step, batches=batches, chunks=10**8, chunk_steps=2)
        loop.train([phase], {"x": np.float32(0)}, 0, Run(Path("run")), progress=False)
