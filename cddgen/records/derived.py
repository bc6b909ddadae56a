"""Heads that no table has a column for. Each is worked out from one row, and guides its drawing."""

import dataclasses
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from jaxtyping import Float, Int

from cddgen.records.labels import Number, midnight, time_of_day
from cddgen.records.sets import Sets


class Facts(NamedTuple):
    """What the heads are worked out from. `numbers` is NaN where a label holds none."""

    sets: Sets
    list_sizes: Sequence[int]
    numbers: Float[np.ndarray, "rows labels"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListSize:
    """How many items one of several lists has."""

    type: ClassVar[str] = "list size"
    list: int
    smallest: int
    largest: int

    @property
    def size(self) -> int:
        return self.largest + 1

    def encode(self, facts: Facts) -> Int[np.ndarray, " rows"]:
        sizes = facts.sets.parts(facts.list_sizes)[self.list].sizes
        return np.clip(sizes, self.smallest, self.largest)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Measure:
    """A head whose values are the bins of `number`. It is UNKNOWN where there is none."""

    number: Number

    @property
    def size(self) -> int:
        return self.number.bins

    def measure(self, facts: Facts) -> Float[np.ndarray, " rows"]:
        raise NotImplementedError

    def encode(self, facts: Facts) -> Int[np.ndarray, " rows"]:
        return self.number.bins_of(self.measure(facts))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Clock(Measure):
    """The time of day of a label."""

    type: ClassVar[str] = "clock"
    column: int

    def measure(self, facts: Facts) -> Float[np.ndarray, " rows"]:
        return time_of_day(facts.numbers[:, self.column])


@dataclasses.dataclass(frozen=True, kw_only=True)
class Gap(Measure):
    """How far one label is past another. A stay of three days is lost in bins of a month."""

    type: ClassVar[str] = "gap"
    start: int
    end: int
    whole_days: bool = False

    def between(self, numbers: Float[np.ndarray, "rows labels"]) -> Float[np.ndarray, " rows"]:
        start, end = numbers[:, self.start], numbers[:, self.end]
        return midnight(end) - midnight(start) if self.whole_days else np.round(end - start, 6)

    def measure(self, facts: Facts) -> Float[np.ndarray, " rows"]:
        return self.between(facts.numbers)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Level(Measure):
    """How large a set's quantities are: a wholesaler's order, a shopper's, or a return."""

    type: ClassVar[str] = "level"

    def measure(self, facts: Facts) -> Float[np.ndarray, " rows"]:
        return levels_of(facts.sets)


def levels_of(sets: Sets) -> Float[np.ndarray, " rows"]:
    """The mean of each set's quantities, on a logarithmic scale that keeps their signs."""
    if sets.quantities is None:
        return np.full(len(sets), np.nan)
    is_known = ~np.isnan(sets.quantities)
    rows, known = sets.rows[is_known], sets.quantities[is_known]
    counts = np.bincount(rows, minlength=len(sets))
    sums = np.bincount(rows, np.sign(known) * np.log1p(np.abs(known)), len(sets))
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan).round(6)


type Derived = ListSize | Measure
