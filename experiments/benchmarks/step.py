"""The default's training step as a share of this machine's peak rate of matrix products."""

import functools
import json
import time
from collections.abc import Callable

import jax
import jax.numpy as jnp

from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from cddgen.sets.fitting import trainer_for
from cddgen.sets.methods.registry import presets
from cddgen.training.loop import run_chunk
from experiments.benchmarks.measure import arguments, files, labels_of

NEWTON_SCHULZ_ROUNDS = 5


def best_seconds(call: Callable[[], object], repeats: int) -> float:
    """The first call also compiles, so it is never the best."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        jax.block_until_ready(call())
        times.append(time.perf_counter() - start)
    return min(times)


def peak_flops(side: int = 2048) -> float:
    square, product = jnp.ones((side, side)), jax.jit(jnp.matmul)
    return 2 * side**3 / best_seconds(lambda: product(square, square), 10)


def step_flops(params: dict, batch_size: int) -> float:
    """Counts only the dense products that the step needs: forward, backward, and Muon's."""
    trunk = sum(params[name].size for name in ("expand", "contract", "head_kernel", "count_table"))
    network = batch_size * (
        (1 + presets().config().empty_share) * trunk + params["item_kernel"].size
    )
    blocks, *sides = params["expand"].shape
    short, long = sorted(sides)
    muon = 2 * blocks * NEWTON_SCHULZ_ROUNDS * short**2 * (2 * long + short)
    return 2 * (3 * network + muon)


def main() -> None:
    flags, peak = arguments(__doc__).parse_args(), peak_flops()
    for name in flags.sets:
        train = files(flags.data, name)[0]
        trainer = trainer_for(
            presets().config(), read_sets(train, ReadOptions(labels=labels_of(train)))
        )
        phase, state = trainer.phases[0], trainer.start()
        batches = phase.batches(0)
        chunk = jax.jit(functools.partial(run_chunk, phase.step, None))
        call = functools.partial(chunk, jax.random.PRNGKey(0), state, batches, 0)
        seconds = best_seconds(call, 2) / phase.chunk_steps
        share = step_flops(state.params, batches.labels.shape[-1]) / seconds / peak
        row = {"ms": round(1e3 * seconds, 2), "share": round(share, 2), "peak": round(peak / 1e9)}
        print(json.dumps({"set": name} | row), flush=True)


if __name__ == "__main__":
    main()
