"""A run's work directory: its settings, TensorBoard metrics and orbax checkpoints."""

import dataclasses
import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

import filelock
import jax
import numpy as np
import orbax.checkpoint as ocp
from jaxtyping import PyTree
from tensorboardX import SummaryWriter

from cddgen.data.files import write_text
from cddgen.errors import UserError, unknown
from cddgen.settings import differences

FORMAT_VERSION = 1
RECORD = "run.json"


def digest_of(*arrays: np.ndarray, names: object = None) -> str:
    """Tells whether a run is resumed on the data that it began with."""
    digest = hashlib.sha256(json.dumps(names).encode())
    for array in arrays:
        digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()


def lone_checkpointer() -> ocp.StandardCheckpointer:
    """Every process holds the whole state, so none waits for the others to read or write it."""
    me = jax.process_index()
    alone = ocp.options.MultiprocessingOptions(primary_host=me, active_processes={me})
    return ocp.StandardCheckpointer(multiprocessing_options=alone)


def storable(leaf: jax.Array | np.ndarray) -> np.ndarray:
    """orbax refuses an array with no elements, such as a table for no labels."""
    return np.asarray(leaf) if leaf.size else np.zeros((), leaf.dtype)


class Position(NamedTuple):
    """Where training goes on from. `step` counts across all phases."""

    step: int = 0
    phase: int = 0
    chunk: int = 0


@dataclasses.dataclass
class Run:
    """Reads a work directory. Inside `Run.start(...)` it also writes, and holds the lock."""

    directory: Path
    lock: filelock.BaseFileLock | None = None
    writer: SummaryWriter | None = None

    @classmethod
    def start(
        cls, directory: Path, config: dict[str, Any], data_digest: str, *, restart: bool = False
    ) -> Self:
        """Begins or resumes a run. Only `restart` gives up one with other data or settings."""
        in_use = directory.is_file() or any(directory.glob("[!.]*"))
        if in_use and not (directory / RECORD).exists():
            raise UserError(f"{directory} holds something other than a cddgen run.")
        directory.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(directory / ".lock", blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UserError(f"Another run is using {directory}.") from None
        run = cls(directory.absolute(), lock)
        record = {"format_version": FORMAT_VERSION, "config": config, "data": data_digest}
        try:
            run._claim(record, restart)
        except BaseException:
            lock.release()
            raise
        return run

    def _claim(self, record: dict[str, Any], restart: bool) -> None:
        if self.steps():
            changed = differences(self.record(), record)
            if not changed:
                return
            if not restart:
                raise UserError(
                    f"{self.directory} holds a run that differs in {', '.join(changed)}. "
                    "Repeat that run's command to resume it, delete it, or choose another place."
                )
        for part in ("checkpoints", "metrics"):
            if (self.directory / part).exists():
                shutil.rmtree(self.directory / part)
        write_text(self.directory / RECORD, json.dumps(record, indent=1))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if self.writer:
            self.writer.close()
        if self.lock:
            self.lock.release()

    def record(self) -> dict[str, Any]:
        record = json.loads((self.directory / RECORD).read_text(encoding="utf-8"))
        if record["format_version"] > FORMAT_VERSION:
            raise UserError(f"{self.directory} was written by a newer cddgen. Please upgrade.")
        return record

    def steps(self) -> list[int]:
        """The steps that have a whole checkpoint: orbax renames one into place when it is done."""
        names = (path.name for path in self.directory.glob("checkpoints/*"))
        return sorted(int(name) for name in names if name.isdigit())

    def _checkpoint(self, step: int) -> Path:
        return self.directory.absolute() / "checkpoints" / str(step)

    def _notes(self, step: int) -> dict[str, Any]:
        with lone_checkpointer() as checkpointer:
            return checkpointer.metadata(self._checkpoint(step)).custom_metadata

    def save(self, state: PyTree, at: Position, *, keep: bool) -> None:
        """Writes a checkpoint, then deletes the one before unless that was marked `keep`."""
        earlier = self.steps()[-1:]
        notes = {"position": list(at), "keep": keep}
        try:
            with lone_checkpointer() as checkpointer:
                path, arrays = self._checkpoint(at.step), jax.tree.map(storable, state)
                path.parent.mkdir(exist_ok=True)
                checkpointer.save(path, arrays, custom_metadata=notes)
        except ValueError as error:  # This is how TensorStore reports a full disk.
            code = re.search(r"os_error_code='(\d+)'", str(error))
            reason = os.strerror(int(code[1])) if code else error
            raise OSError(f"Cannot write a checkpoint in {self.directory}: {reason}.") from None
        if self.writer:
            self.writer.flush()
        for step in earlier:
            if not self._notes(step)["keep"]:
                # Renamed first, so that a kill cannot leave half a checkpoint under its name.
                shutil.rmtree(self._checkpoint(step).rename(f"{self._checkpoint(step)}.old"))

    def restore(self, like: PyTree, step: int | None = None) -> tuple[PyTree, Position]:
        """Reads the given or the latest step, into host arrays shaped as in `like`."""
        steps = self.steps()
        if step is None and steps:
            step = steps[-1]
        if step is None or step not in steps:
            raise unknown("saved step", step, steps)
        target = jax.tree.map(lambda leaf: storable(np.empty(leaf.shape, leaf.dtype)), like)
        with lone_checkpointer() as checkpointer:
            state = checkpointer.restore(self._checkpoint(step), target)
        state = jax.tree.map(lambda read, leaf: read if leaf.size else leaf, state, like)
        return state, Position(*self._notes(step)["position"])

    def log(self, step: int, metrics: dict[str, float]) -> None:
        if not self.writer:
            # A resumed run repeats the steps since its checkpoint; TensorBoard drops the old ones.
            self.writer = SummaryWriter(str(self.directory / "metrics"), purge_step=step)
        for name, value in metrics.items():
            self.writer.add_scalar(name, value, step)
