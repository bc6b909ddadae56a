"""What a model gives the training loop: phases, each of which repeats one pure step."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, runtime_checkable

from jaxtyping import Bool, Float, Int

from cddgen.arrays import AnyArray


@runtime_checkable
class Report(Protocol):
    """A named tuple of scalars, for the progress bar and TensorBoard. None is left out."""

    def _asdict(self) -> dict[str, Any]: ...


class LossReport(NamedTuple):
    """The report of a step that has only its loss to tell."""

    loss: Float[AnyArray, ""]


class Verdict(NamedTuple):
    """What a look at the state found, and whether to stop because of it."""

    report: Report
    stop: Bool[AnyArray, ""] | bool


# (key, state, batch, steps taken in this phase) -> (state, report)
Step = Callable[[AnyArray, Any, Any, Int[AnyArray, ""]], tuple[Any, Report]]
Review = Callable[[Any], tuple[Any, Verdict]]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Phase:
    """A stretch of training with one step function, run `chunk_steps` steps at a time.

    Attributes:
        batches: Maps a chunk's number to its batches, stacked one step a row.
        review: Runs after each chunk, compiled with it. It can stop the phase early.
        begin: Changes the state before the first chunk, on the host.
        finish: Runs after the last chunk, on the host. It can stop all of training.
        keep_every: The checkpoint after each this many chunks is never deleted.
    """

    name: str
    step: Step
    batches: Callable[[int], Any]
    chunks: int
    chunk_steps: int
    review: Review | None = None
    begin: Callable[[Any], Any] | None = None
    finish: Review | None = None
    keep_every: int = 0

    @property
    def steps(self) -> int:
        """Its length, unless a review stops it early."""
        return self.chunks * self.chunk_steps
