"""The one training loop: phases of pure steps, run a chunk at a time under `lax.scan`."""

import contextlib
import functools
import time
from collections.abc import Callable, Generator, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import NamedSharding, PartitionSpec
from jaxtyping import Array, Int, PyTree, UInt32

from cddgen.errors import UserError
from cddgen.progress import progress_bar
from cddgen.signals import signals_postponed
from cddgen.training import devices
from cddgen.training.checkpoints import Position
from cddgen.training.phase import Phase, Report, Review, Step, Verdict
from cddgen.training.run import Run

SAVE_EVERY_SECONDS = 30.0


def run_chunk(
    step: Step,
    review: Review | None,
    key: UInt32[Array, "2"],
    state: PyTree,
    batches: PyTree,
    first: Int[Array, ""],
) -> tuple[PyTree, Report, Verdict | None]:
    """Takes one step per leading row of `batches`, and averages the steps' reports."""

    def advance(carry: PyTree, inputs: tuple[PyTree, Array]) -> tuple[PyTree, Report]:
        batch, count = inputs
        return step(jax.random.fold_in(key, count), carry, batch, count)

    counts = first + jnp.arange(len(jax.tree.leaves(batches)[0]))
    state, reports = jax.lax.scan(advance, state, (batches, counts))
    state, verdict = review(state) if review else (state, None)
    return state, jax.tree.map(jnp.mean, reports), verdict


def train(
    phases: Sequence[Phase],
    state: PyTree,
    seed: int,
    run: Run | None = None,
    *,
    progress: bool = True,
) -> PyTree:
    """Runs the phases in order, from the latest checkpoint of `run` if it has one.

    A stop signal to any process takes effect on all of them, once the chunk is done and saved.
    """
    at = Position()
    with devices.together():
        if run and run.steps():
            state, at = run.restore(state)
    recorder = Recorder(run if devices.is_leader() else None, at)
    shown = progress and devices.is_leader()

    with contextlib.closing(chunks(phases, state, at, seed, recorder, shown=shown)) as training:
        while at.phase < len(phases):  # A signal's handler may return, and training then goes on.
            with devices.together(), signals_postponed() as received:
                for reached in training:
                    state, at = reached
                    if stop := devices.check_in(max(received, default=0)):
                        with devices.together():
                            recorder.save(state, at, keep=False)
                        received.append(stop)
                        break
    recorder.require_finite("state", state, at)
    return state


def chunks(
    phases: Sequence[Phase],
    state: PyTree,
    at: Position,
    seed: int,
    recorder: "Recorder",
    *,
    shown: bool,
) -> Generator[tuple[PyTree, Position]]:
    """Trains a chunk at a time, and yields wherever training could stop and be resumed."""
    mesh = devices.every_device()

    @functools.cache  # Phases that differ only in their batches compile once.
    def compiled(step: Step, review: Review | None) -> Callable[..., tuple]:
        chunk = functools.partial(run_chunk, step, review)
        return jax.jit(chunk, donate_argnums=1, out_shardings=NamedSharding(mesh, PartitionSpec()))

    while at.phase < len(phases):
        number, phase = at.phase, phases[at.phase]
        key = jax.random.key_data(jax.random.fold_in(jax.random.key(seed), number))
        if phase.begin and at.chunk == 0:
            state = devices.replicated(phase.begin(state), mesh)
        with progress_bar(
            shown=shown,
            desc=phase.name,
            total=None if phase.review else phase.steps,  # A review may stop it at any time.
            initial=at.chunk * phase.chunk_steps,
            unit=" steps",
        ) as bar:
            batches = phase.batches(at.chunk)
            while at.phase == number:
                first = np.int32(at.chunk * phase.chunk_steps)
                inputs = devices.replicated((key, state, batches, first), mesh)
                devices.check_in()  # A process that has failed would leave the others waiting.
                with jax.set_mesh(mesh):
                    state, report, verdict = compiled(phase.step, phase.review)(*inputs)
                batches = phase.batches(at.chunk + 1)  # Built while the device works.

                metrics = metrics_of(report)
                at = at.after_chunk(phase.chunk_steps)
                if verdict:
                    metrics |= metrics_of(verdict.report)
                keep = phase.keep_every > 0 and at.chunk % phase.keep_every == 0
                if at.chunk == phase.chunks or (verdict and verdict.stop):
                    keep, at = True, at.start_of(number + 1)
                    if phase.finish:
                        state, verdict = phase.finish(state)
                        metrics |= metrics_of(verdict.report)
                        at = at.start_of(len(phases)) if verdict.stop else at

                recorder.record(phase.name, metrics, state, at, keep=keep)
                bar.set_postfix(metrics, refresh=False)
                bar.update(phase.chunk_steps)
                yield state, at


def metrics_of(report: Report) -> dict[str, float]:
    return {name: float(value) for name, value in report._asdict().items() if value is not None}


class Recorder:
    """Checks each chunk's outcome, and writes it to the run if there is one."""

    def __init__(self, run: Run | None, at: Position) -> None:
        self.run, self.saved_step, self.saved_at = run, at.step, time.monotonic()

    def record(
        self, phase: str, metrics: dict[str, float], state: PyTree, at: Position, *, keep: bool
    ) -> None:
        for name, value in metrics.items():
            self.require_finite(name, value, at)
        if self.run is None:
            return
        self.run.log(at.step, {f"{phase}/{name}": value for name, value in metrics.items()})
        if keep or time.monotonic() - self.saved_at > SAVE_EVERY_SECONDS:
            self.save(state, at, keep=keep)

    def save(self, state: PyTree, at: Position, *, keep: bool) -> None:
        if self.run and at.step > self.saved_step:
            self.require_finite("state", state, at)
            self.run.save(state, at, keep=keep)
            self.saved_step, self.saved_at = at.step, time.monotonic()

    def require_finite(self, name: str, value: PyTree, at: Position) -> None:
        if all(np.isfinite(np.asarray(leaf)).all() for leaf in jax.tree.leaves(value)):
            return
        saved = self.run.steps() if self.run else []
        kept = f" The checkpoint of step {saved[-1]:,} is kept." if saved else ""
        raise UserError(
            f"Training stopped by step {at.step:,}: its {name} is not finite. "
            f"Try a lower learning rate.{kept}"
        )
