"""The one training loop: phases of pure steps, run a chunk at a time under `lax.scan`."""

import contextlib
import dataclasses
import functools
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, Int, PRNGKeyArray, PyTree
from ml_collections import ConfigDict
from tqdm import tqdm

from cddgen.errors import UserError
from cddgen.training import devices
from cddgen.training.run import Position, Run

Metrics = dict[str, Any]
# (key, state, batch, steps taken in this phase) -> (state, metrics)
Step = Callable[[PRNGKeyArray, Any, Any, Int[Array, ""]], tuple[Any, Metrics]]
Review = Callable[[Any], tuple[Any, Metrics]]

SAVE_EVERY_SECONDS = 30.0


@dataclasses.dataclass(frozen=True, kw_only=True)
class Phase:
    """A stretch of training with one step function.

    Attributes:
        batches: Maps a chunk's number to its batches, stacked one step a row.
        review: Runs after each chunk. A true `done` among its metrics ends the phase early.
        begin: Changes the state before the first chunk, on the host.
        finish: Runs after the last chunk, on the host. A true `stop` skips all later phases.
        keep_every: The checkpoint after each this many chunks is never deleted.
    """

    name: str
    step: Step
    batches: Callable[[int], PyTree]
    chunks: int
    chunk_steps: int
    review: Review | None = None
    begin: Callable[[Any], Any] | None = None
    finish: Review | None = None
    keep_every: int = 0


def run_chunk(
    step: Step,
    review: Review | None,
    key: PRNGKeyArray,
    state: PyTree,
    batches: PyTree,
    first: Int[Array, ""],
) -> tuple[PyTree, Metrics]:
    """Takes one step per leading row of `batches` and averages the metrics."""

    def advance(carry: PyTree, inputs: tuple[PyTree, Array]) -> tuple[PyTree, Metrics]:
        batch, count = inputs
        return step(jax.random.fold_in(key, count), carry, batch, count)

    counts = first + jnp.arange(len(jax.tree.leaves(batches)[0]))
    state, metrics = jax.lax.scan(advance, state, (batches, counts))
    metrics = jax.tree.map(jnp.mean, metrics)
    if review:
        state, reviewed = review(state)
        metrics |= reviewed
    return state, metrics


def train(
    phases: Sequence[Phase],
    state: PyTree,
    seed: int,
    run: Run | None = None,
    *,
    mesh: Mesh | None = None,
    progress: bool = True,
) -> PyTree:
    """Runs the phases in order, from the latest checkpoint of `run` if it has one."""
    mesh, progress = mesh or devices.every_device(), progress and devices.is_leader()
    everywhere = NamedSharding(mesh, PartitionSpec())
    at = Position()
    with devices.together():
        if run and run.steps():
            state, at = run.restore(state)
    run = run if devices.is_leader() else None
    saved_at = time.monotonic()

    @functools.cache  # Phases that differ only in their batches compile once.
    def compiled(step: Step, review: Review | None) -> Callable[..., tuple[PyTree, Metrics]]:
        chunk = functools.partial(run_chunk, step, review)
        return jax.jit(chunk, donate_argnums=1, out_shardings=everywhere)

    while at.phase < len(phases):
        number, phase = at.phase, phases[at.phase]
        key = jax.random.key_data(jax.random.fold_in(jax.random.key(seed), number))
        train_chunk = compiled(phase.step, phase.review)
        if phase.begin and at.chunk == 0:
            state = devices.replicated(phase.begin(state), mesh)
        with progress_bar(phase, at.chunk, progress) as bar:
            upcoming = phase.batches(at.chunk)
            for chunk in range(at.chunk, phase.chunks):
                first = np.int32(chunk * phase.chunk_steps)
                inputs = devices.replicated((key, state, upcoming, first), mesh)
                with jax.set_mesh(mesh):
                    state, pending = train_chunk(*inputs)
                upcoming = phase.batches(chunk + 1)  # Built while the device works.
                metrics = {name: float(value) for name, value in pending.items()}
                done = bool(metrics.pop("done", False)) or chunk + 1 == phase.chunks
                step = at.step + phase.chunk_steps
                if done and phase.finish:
                    state, found = phase.finish(state)
                    metrics |= {name: float(value) for name, value in found.items()}
                following = len(phases) if metrics.pop("stop", False) else number + 1
                at = Position(step, following, 0) if done else Position(step, number, chunk + 1)
                require_finite(metrics, step, run)
                bar.set_postfix(metrics, refresh=False)
                bar.update(phase.chunk_steps)
                if run:
                    run.log(step, {f"{phase.name}/{name}": v for name, v in metrics.items()})
                    keep = done or bool(phase.keep_every and (chunk + 1) % phase.keep_every == 0)
                    if keep or time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                        require_finite({"state": state}, step, run)
                        run.save(state, at, keep=keep)
                        saved_at = time.monotonic()
                if done:
                    break
    require_finite({"state": state}, at.step, run)
    return state


def train_in(
    workdir: Path | None,
    phases: Sequence[Phase],
    start: Callable[[], PyTree],
    config: ConfigDict,
    data_digest: str,
    restart: bool = False,
    progress: bool = True,
) -> PyTree:
    """Trains as a run in `workdir`, or without writing anything.

    The first state comes from a call, so that no caller keeps it in memory meanwhile.
    """
    if workdir is None:
        return train(phases, start(), config.seed, progress=progress)
    with contextlib.ExitStack() as stack:
        run = Run(workdir)
        with devices.together():
            if devices.is_leader():
                started = Run.start(workdir, config.to_dict(), data_digest, restart=restart)
                run = stack.enter_context(started)
        return train(phases, start(), config.seed, run, progress=progress)


def progress_bar(phase: Phase, chunks_done: int, shown: bool) -> tqdm:
    return tqdm(
        desc=phase.name,
        # A phase that ends when it stops improving has no length to count down.
        total=None if phase.review else phase.chunks * phase.chunk_steps,
        initial=chunks_done * phase.chunk_steps,
        unit=" steps",
        mininterval=1.0,
        disable=not shown,
    )


def require_finite(values: dict[str, PyTree], step: int, run: Run | None) -> None:
    for name, value in values.items():
        if not all(np.isfinite(np.asarray(leaf)).all() for leaf in jax.tree.leaves(value)):
            saved = run.steps() if run else []
            kept = f" The checkpoint of step {saved[-1]:,} is kept." if saved else ""
            raise UserError(
                f"Training stopped by step {step:,}: its {name} is not finite. "
                f"Try a lower learning rate.{kept}"
            )
