"""A run's orbax checkpoints: one folder a step, named by its number.

orbax's CheckpointManager cannot serve here. It reads only steps that hold a subfolder for each
item, and stored runs have the arrays directly in the step's folder. It also deletes an old step
in place, so a kill can leave half a checkpoint under a step's name.
"""

import contextlib
import dataclasses
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
import orbax.checkpoint as ocp
from jaxtyping import PyTree

from cddgen.signals import signals_postponed
from cddgen.training.run_record import DamagedRun


class Position(NamedTuple):
    """Where training goes on from. `step` counts across all phases."""

    step: int = 0
    phase: int = 0
    chunk: int = 0

    def after_chunk(self, steps: int) -> "Position":
        return self._replace(step=self.step + steps, chunk=self.chunk + 1)

    def start_of(self, phase: int) -> "Position":
        return self._replace(phase=phase, chunk=0)


def lone_checkpointer() -> ocp.StandardCheckpointer:
    """Every process holds the whole state, so none waits for the others to read or write it."""
    me = jax.process_index()
    alone = ocp.options.MultiprocessingOptions(primary_host=me, active_processes={me})
    return ocp.StandardCheckpointer(multiprocessing_options=alone)


def storable(leaf: jax.Array | np.ndarray | np.generic) -> np.ndarray:
    """orbax refuses an array with no elements, such as a table for no labels."""
    return np.asarray(leaf) if leaf.size else np.zeros((), leaf.dtype)


@dataclasses.dataclass(frozen=True)
class Checkpoints:
    directory: Path

    def steps(self) -> list[int]:
        """The steps that have a whole checkpoint: orbax renames one into place when it is done."""
        return sorted(int(path.name) for path in self.directory.glob("*") if path.name.isdigit())

    def save(self, state: PyTree, at: Position, *, keep: bool) -> None:
        """Writes a checkpoint, then deletes the one before unless that was marked `keep`."""
        previous = self.steps()[-1:]
        notes = {"position": list(at), "keep": keep}
        self.directory.mkdir(exist_ok=True)
        try:  # If a signal cut this short, the threads that write would print errors.
            with signals_postponed(), lone_checkpointer() as checkpointer:
                arrays = jax.tree.map(storable, state)
                checkpointer.save(self._path(at.step), arrays, custom_metadata=notes)
        except ValueError as error:  # This is how TensorStore reports a full disk.
            code = re.search(r"os_error_code='(\d+)'", str(error))
            reason = os.strerror(int(code[1])) if code else error
            raise OSError(f"Cannot write a checkpoint in {self.directory}: {reason}.") from None
        for step in previous:
            if not self._notes(step)["keep"]:
                # Renamed first, so that a kill cannot leave half a checkpoint under its name.
                shutil.rmtree(self._path(step).rename(f"{self._path(step)}.old"))

    def restore(self, like: PyTree, step: int) -> tuple[PyTree, Position]:
        """Reads a step into host arrays, shaped as in `like`."""
        target = jax.tree.map(lambda leaf: storable(np.empty(leaf.shape, leaf.dtype)), like)
        with self._reading(step) as checkpointer:
            state = checkpointer.restore(self._path(step), target)
        state = jax.tree.map(lambda read, leaf: read if leaf.size else leaf, state, like)
        return state, Position(*self._notes(step)["position"])

    def _path(self, step: int) -> Path:
        return self.directory.absolute() / str(step)

    def _notes(self, step: int) -> dict[str, Any]:
        with self._reading(step) as checkpointer:
            notes = checkpointer.metadata(self._path(step)).custom_metadata
            return {name: notes[name] for name in ("position", "keep")}

    @contextlib.contextmanager
    def _reading(self, step: int) -> Iterator[ocp.StandardCheckpointer]:
        try:
            with lone_checkpointer() as checkpointer:
                yield checkpointer
        except MemoryError, PermissionError:
            raise
        except Exception as error:  # orbax raises a bare Exception for an array it cannot read.
            raise DamagedRun(self._path(step)) from error
