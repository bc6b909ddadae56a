"""How many of each item a set holds, given the item and the set's level and size."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.records.distributions import learn_number, with_progressions
from cddgen.records.holdings import Holdings, headcounts
from cddgen.records.labels import MISSING, UNKNOWN, Number
from cddgen.records.progressions import Bounds, pick
from cddgen.records.sets import Sets

# In a set of one item the level is the quantity. The larger the set, the less it tells of each.
SIZE_EDGES = (2, 4, 10)
# Packs of 12 and of 25 need bins of their own. Weights and amounts, which seldom repeat, do not.
BINS_IF_COMMON, BINS_OTHERWISE = 256, 24
FITTING_ROUNDS = 30
ENTRIES_AT_ONCE = 2**15


@dataclasses.dataclass(frozen=True, kw_only=True)
class Quantities:
    """A log-linear model: the chance of a bin is in proportion to its weight times its lift.

    Attributes:
        weights: For each context of `contexts_of`, a weight for each value of `number`.
        lifts: (item, bin, lift), where enough people hold that item in that bin. Others are 1.
    """

    type: ClassVar[str] = "quantities"
    number: Number
    weights: Sequence[Sequence[float]]
    lifts: Sequence[Sequence[float]] = ()

    @functools.cached_property
    def _lift_columns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        items, bins, lifts = np.array(self.lifts, float).reshape(-1, 3).T
        return items.astype(int), bins.astype(int), lifts

    def lifts_of(self, items: Int[np.ndarray, " entries"]) -> Float[np.ndarray, "entries bins"]:
        distinct, entries = np.unique(items, return_inverse=True)
        lifted, bins, lifts = self._lift_columns
        is_asked = np.isin(lifted, distinct)
        table = np.ones((len(distinct), len(self.number.values)))
        table[np.searchsorted(distinct, lifted[is_asked]), bins[is_asked]] = lifts[is_asked]
        return table[entries]

    def draw(self, sets: Sets, levels: Int[np.ndarray, " rows"], rng: np.random.Generator) -> Sets:
        """The same sets, with quantities."""
        contexts, weights = contexts_of(sets, levels), np.array(self.weights)
        uniforms = rng.random((len(sets.ids), 2))
        bins = np.zeros(len(sets.ids), int)
        for first in range(0, len(bins), ENTRIES_AT_ONCE):
            own = slice(first, first + ENTRIES_AT_ONCE)
            chances = weights[contexts[own]] * self.lifts_of(sets.ids[own])
            bins[own] = pick(chances, uniforms[own, 0])
        anywhere = Bounds.of(-np.inf, np.inf, len(bins))
        quantities = self.number.support.draw(bins, anywhere, uniforms[:, 1])
        return dataclasses.replace(sets, quantities=quantities)


def contexts_of(sets: Sets, levels: Int[np.ndarray, " rows"]) -> Int[np.ndarray, " entries"]:
    size_groups = np.searchsorted(SIZE_EDGES, sets.sizes, side="right")
    return (np.maximum(levels, 0) * (len(SIZE_EDGES) + 1) + size_groups)[sets.rows]


def quantity_bins(number: Number, held: Holdings) -> Number:
    """Returns and sales are learnt apart, so that no zero is drawn between them."""
    progressions: list[Sequence[float]] = []
    edges: list[float] = []
    for side in (held.take(held.numbers < 0), held.take(held.numbers > 0)):
        if side.are_enough:
            is_common = np.isin(side.numbers, side.common).mean() >= 0.9
            own = learn_number(number, side, BINS_IF_COMMON if is_common else BINS_OTHERWISE)
            edges += [*([0.0] if progressions else []), *(own.edges or ())]
            progressions += own.progressions
    return with_progressions(number, progressions, edges) if progressions else number


def learn_quantities(
    name: str,
    sets: Sets,
    levels: Int[np.ndarray, " rows"],
    people: Int[np.ndarray, " rows"],
    floor: int,
) -> Quantities | None:
    """None if too few people hold any."""
    assert sets.quantities is not None
    holders = people[sets.rows]
    held = Holdings.of(sets.quantities, holders, floor)
    number = quantity_bins(Number(name=name, values=()), held)
    if not number.values:
        return None
    if len(np.unique(holders[np.isnan(sets.quantities)])) >= floor:
        number = dataclasses.replace(number, values=[*number.values, MISSING])
    bins, width = number.bins_of(sets.quantities), len(number.values)
    is_known = bins != UNKNOWN
    bins, holders = bins[is_known], holders[is_known]

    def tally(groups: Int[np.ndarray, " entries"], count: int) -> Cells:
        cells = groups.astype(np.int64) * width + bins
        is_common = headcounts(cells, holders, count * width) >= floor
        counts = np.bincount(cells, minlength=count * width)
        return Cells(counts.reshape(count, width), is_common.reshape(count, width))

    items, contexts = sets.ids[is_known], contexts_of(sets, levels)[is_known]
    count = (max(int(levels.max()), 0) + 1) * (len(SIZE_EDGES) + 1)
    together = np.bincount(items.astype(np.int64) * count + contexts, minlength=sets.width * count)
    by_item, by_context = tally(items, sets.width), tally(contexts, count)
    start = by_context.counts.sum(axis=0) * signs_in_use(number, by_context.is_common)
    lifts, weights = fitted(together.reshape(-1, count), by_item, by_context, start)
    kept = zip(*np.nonzero(by_item.is_common), strict=True)
    return Quantities(
        number=number,
        weights=[list(map(shortened, row)) for row in weights.tolist()],
        lifts=[(int(item), int(own), shortened(lifts[item, own])) for item, own in kept],
    )


def shortened(weight: float) -> float:
    return float(f"{weight:.3g}")


def signs_in_use(
    number: Number, is_common: Bool[np.ndarray, "contexts bins"]
) -> Bool[np.ndarray, "contexts bins"]:
    """Whether each context's level has quantities of each bin's sign. A sale has no returns."""
    is_return = np.arange(is_common.shape[1]) < np.sum(np.array(number.edges, float) <= 0)
    by_level = is_common.reshape(-1, len(SIZE_EDGES) + 1, len(is_return)).any(axis=1)
    has_returns = (by_level & is_return).any(axis=1, keepdims=True)
    has_sales = (by_level & ~is_return).any(axis=1, keepdims=True)
    in_use = np.where(is_return, has_returns, has_sales) | ~(has_returns | has_sales)
    return np.repeat(in_use, len(SIZE_EDGES) + 1, axis=0)


@dataclasses.dataclass(frozen=True)
class Cells:
    """Entries by group and bin. A group's rare cells count only together."""

    counts: Int[np.ndarray, "groups bins"]
    is_common: Bool[np.ndarray, "groups bins"]

    def correction(self, expected: Float[np.ndarray, "groups bins"]) -> np.ndarray:
        """What makes the `expected` counts match. It is 1 for the rare cells."""
        rare_count = np.sum(self.counts * ~self.is_common, axis=1, keepdims=True)
        rare_expected = np.sum(expected * ~self.is_common, axis=1, keepdims=True)
        rare = (rare_count + 0.5) / (rare_expected + 0.5)
        return np.where(self.is_common, self.counts / np.maximum(expected, 1e-9) / rare, 1)


def fitted(
    together: Int[np.ndarray, "items contexts"],
    by_item: Cells,
    by_context: Cells,
    weights: Int[np.ndarray, "contexts bins"],
) -> tuple[Float[np.ndarray, "items bins"], Float[np.ndarray, "contexts bins"]]:
    """Iterative proportional fitting, to each item's counts and to each context's."""
    lifts, shares = np.ones(by_item.counts.shape), weights / weights.sum(axis=1, keepdims=True)
    for _ in range(FITTING_ROUNDS):
        shares *= by_context.correction(shares * ((together / (lifts @ shares.T)).T @ lifts))
        shares /= shares.sum(axis=1, keepdims=True)
        lifts *= by_item.correction(lifts * (together / (lifts @ shares.T) @ shares))
    return lifts, shares
