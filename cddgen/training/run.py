"""A run's work directory: its record, its checkpoints and its TensorBoard metrics."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from jaxtyping import PyTree
from tensorboardX import SummaryWriter

from cddgen.errors import UserError, unknown
from cddgen.training import locking
from cddgen.training.checkpoints import Checkpoints, Position
from cddgen.training.run_record import RECORD, RunRecord


class Run:
    """Anyone may read a run. Write to it only inside `locked()`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.checkpoints = Checkpoints(directory / "checkpoints")
        self.writer: SummaryWriter | None = None
        self.require_held: Callable[[], None] = lambda: None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        directory = self.directory
        in_use = directory.is_file() or any(directory.glob("[!.]*"))
        if in_use and not (directory / RECORD).exists():
            raise UserError(f"{directory} holds something other than a cddgen run.")
        directory.mkdir(parents=True, exist_ok=True)
        with locking.held(directory) as self.require_held:
            try:
                yield
            finally:
                if self.writer:
                    self.writer.close()

    def begin(self, record: RunRecord) -> None:
        """Discards whatever was trained here."""
        for part in (self.checkpoints.directory, self.directory / "metrics"):
            if part.exists():
                shutil.rmtree(part)
        record.write(self.directory)

    def steps(self) -> list[int]:
        return self.checkpoints.steps()

    def save(self, state: PyTree, at: Position, *, keep: bool) -> None:
        self.require_held()
        self.checkpoints.save(state, at, keep=keep)
        if self.writer:
            self.writer.flush()

    def restore(self, like: PyTree, step: int | None = None) -> tuple[PyTree, Position]:
        """Reads the given or the latest step, into host arrays shaped as in `like`."""
        steps = self.steps()
        if step is None and steps:
            step = steps[-1]
        if step is None or step not in steps:
            raise unknown("saved step", step, steps)
        return self.checkpoints.restore(like, step)

    def log(self, step: int, metrics: dict[str, float]) -> None:
        if not self.writer:
            # A resumed run repeats the steps since its checkpoint; TensorBoard drops the old ones.
            self.writer = SummaryWriter(str(self.directory / "metrics"), purge_step=step)
        for name, value in metrics.items():
            self.writer.add_scalar(name, value, step)
