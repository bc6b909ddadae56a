"""The numbers that a column can take, as weighted runs of evenly spaced values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

TOLERANCE = 1e-6  # Of a step: 0.1 + 0.2 is on the progression of tenths.
type Numbers = Float[np.ndarray, " rows"]


class Progression(NamedTuple):
    """`count` numbers, `step` apart, that share a `weight`. A spike is a progression of one."""

    first: float
    step: float
    count: int  # type: ignore[assignment]  # It hides tuple.count, which nothing calls.
    weight: float


class Bounds(NamedTuple):
    """The least and the greatest number that each row may take."""

    low: Numbers
    high: Numbers

    @classmethod
    def of(cls, low: float, high: float, rows: int) -> "Bounds":
        return cls(np.full(rows, low, float), np.full(rows, high, float))

    def take(self, rows: np.ndarray) -> "Bounds":
        return Bounds(self.low[rows], self.high[rows])

    def narrowed(self, low: Numbers | float, high: Numbers | float) -> "Bounds":
        """NaN narrows nothing."""
        return Bounds(np.fmax(self.low, low), np.fmin(self.high, high))


def pick(weights: Float[np.ndarray, "rows choices"], uniforms: Numbers) -> Int[np.ndarray, " rows"]:
    """Inverts each row's cumulative weights."""
    cumulative = weights.cumsum(axis=1, dtype=float)
    places = np.sum(cumulative <= uniforms[:, None] * cumulative[:, -1:], axis=1)
    return np.minimum(places, weights.shape[1] - 1)


class Support:
    """A column's progressions. Each lies within one bin, and each bin has some."""

    def __init__(self, progressions: Sequence[Sequence[float]], edges: Sequence[float]) -> None:
        in_order = sorted(map(tuple, progressions))
        self.first, self.step, self.count, self.weight = np.array(in_order, float).T
        self.last = self.first + self.step * (self.count - 1)
        self.edges = np.array(edges, float)
        self.bins = np.searchsorted(self.edges, self.first, side="right")
        self.bin_starts = np.searchsorted(self.bins, np.arange(len(edges) + 1))
        self.bin_weights = np.add.reduceat(self.weight, self.bin_starts)
        self.low, self.high = float(self.first[0]), float(self.last.max())

    def within(
        self, bounds: Bounds, chosen: np.ndarray | slice = slice(None)
    ) -> tuple[Float[np.ndarray, "rows chosen"], Float[np.ndarray, "rows chosen"]]:
        """Of each `chosen` progression, how many numbers are below the bounds, and how many in."""
        first, step, count = self.first[chosen], self.step[chosen], self.count[chosen]
        below = np.clip(np.ceil((bounds.low[:, None] - first) / step - TOLERANCE), 0, count)
        up_to = np.clip(np.floor((bounds.high[:, None] - first) / step + TOLERANCE) + 1, 0, count)
        return below, np.maximum(up_to - below, 0)

    def shares(self, bounds: Bounds) -> Float[np.ndarray, "rows bins"]:
        """How much of each bin's weight is within the bounds."""
        distinct, rows = np.unique(np.column_stack(bounds), axis=0, return_inverse=True)
        weights = self.within(Bounds(*distinct.T))[1] * self.weight / self.count
        return (np.add.reduceat(weights, self.bin_starts, axis=1) / self.bin_weights)[rows]

    def draw(self, bins: Int[np.ndarray, " rows"], bounds: Bounds, uniforms: Numbers) -> Numbers:
        """A number of each row's bin, or the nearest bound if it has none within them.

        It is NaN for a place past the last bin, which stands for a text.
        """
        numbers = np.full(len(bins), np.nan)
        for place in np.unique(bins[bins < len(self.bin_starts)]):
            rows, chosen = np.flatnonzero(bins == place), np.flatnonzero(self.bins == place)
            below, inside = self.within(bounds.take(rows), chosen)
            each = self.weight[chosen] / self.count[chosen]
            weights, numbered = inside * each, np.arange(len(rows))
            picked = pick(weights, uniforms[rows])
            # What is left of the uniform picks the number within the progression.
            passed = (weights.cumsum(axis=1) - weights)[numbered, picked]
            steps = (uniforms[rows] * weights.sum(axis=1) - passed) // each[picked]
            steps = below[numbered, picked] + np.clip(steps, 0, inside[numbered, picked] - 1)
            numbers[rows] = self.first[chosen[picked]] + self.step[chosen[picked]] * steps
        return np.clip(numbers, *bounds)

    def draw_anywhere(self, bounds: Bounds, uniforms: Numbers) -> Numbers:
        """As if all the bins were one."""
        columns = (self.first, self.step, self.count, self.weight)
        one_bin = Support(np.column_stack(columns).tolist(), ())
        return one_bin.draw(np.zeros(len(uniforms), int), bounds, uniforms)

    def nearest(self, numbers: Numbers, bounds: Bounds) -> Numbers:
        """The nearest number that the column can take within the bounds, or infinity."""
        below, inside = self.within(bounds)
        steps = np.round((numbers[:, None] - self.first) / self.step)
        candidates = self.first + self.step * np.clip(steps, below, below + inside - 1)
        candidates[inside == 0] = np.inf
        best = np.argmin(np.abs(candidates - numbers[:, None]), axis=1)
        return candidates[np.arange(len(numbers)), best]
