"""Learns a column of numbers: its limits, its bins, and what is drawn within each bin."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from cddgen.records.holdings import Holdings
from cddgen.records.labels import Number
from cddgen.records.progressions import TOLERANCE, Bounds, Progression

MAX_SPIKES = 1000
DIGITS = 12  # That a drawn number can have. A float holds them with room to spare.
FEWEST_BINS = 4
# The Kolmogorov-Smirnov statistic, times the root of the count, that even numbers seldom pass.
UNEVEN = 1.4
FEWEST_FOR_A_STEP = 10  # The common step of fewer numbers could give them away.
UNNAMED = Number(name="", values=())


class Precision(NamedTuple):
    """This `share` of some numbers are `offset` plus a multiple of `step`."""

    step: float
    offset: float
    share: float


class Piece(NamedTuple):
    """A stretch within a bin, without its `high` end, over which numbers are evenly spread."""

    low: float
    high: float
    weight: float


def unit_of(numbers: Float[np.ndarray, " rows"]) -> float:
    """The value of the last digit that any of the numbers has."""
    magnitude = math.floor(math.log10(np.abs(numbers).max(initial=0) or 1))
    decimals = range(min(0, DIGITS - 1 - magnitude), min(DIGITS - magnitude, 300))
    exact = (own for own in decimals if (np.round(numbers, own) == numbers).all())
    return 10.0 ** -next(exact, decimals.stop - 1)


def lattice_of(held: Holdings) -> Precision | None:
    """A step past the last digit's that all the numbers keep, as prices that end in .99 do."""
    unit = unit_of(held.numbers)
    units = np.round(held.numbers / unit).astype(np.int64)
    is_varied = len(held.distinct[0]) >= FEWEST_FOR_A_STEP
    step = max(int(np.gcd.reduce(np.diff(units))), 1) if is_varied else 1
    return Precision(step * unit, int(units[0] % step) * unit, 1.0) if step > 1 else None


def decimal_precisions(held: Holdings, lattice: Precision | None) -> list[Precision]:
    """Each number counts for the roundest step that fits it, and fits more than chance would."""
    unit = unit_of(held.numbers if lattice is None else np.r_[held.numbers, lattice[:2]])
    units = np.round(held.numbers / unit).astype(np.int64)
    step, offset = (round(part / unit) for part in lattice[:2]) if lattice else (1, 0)
    found = [(max(step, 1), offset, len(units))]
    for power, lead in itertools.product(range(DIGITS), (5, 10)):
        finer, _, fitting = found[-1]
        rounder = math.lcm(finer, lead * 10**power)
        if rounder > np.abs(units).max():
            break
        fits, chance = held.take(units % rounder == 0), fitting * finer / rounder
        if len(fits) > chance + 3 * math.sqrt(chance * (1 - finer / rounder)) and fits.are_enough:
            found.append((rounder, 0, len(fits)))
    shares = -np.diff([*(fitting for *_, fitting in found), 0]) / len(units)
    return [
        Precision(step * unit, offset * unit, share)
        for (step, offset, _), share in zip(found, shares.tolist(), strict=True)
        if share
    ]


def roundest(near: float, far: float) -> float:
    """The number with the fewest digits from `near` to `far`, and of those the nearest."""
    if near == far:
        return near
    outward = math.ceil if far > near else math.floor
    largest = math.ceil(math.log10(max(abs(near), abs(far))))
    for power in range(largest, max(largest - DIGITS, -300), -1):
        number = round(outward(near / 10.0**power) * 10.0**power, -power)
        if min(near, far) <= number <= max(near, far):
            return number
    return far


def safe_limits(held: Holdings, lattice: Precision | None) -> tuple[float, float]:
    """As many people as the floor reach each limit, and it is either round or common."""
    outer, inner = held.extremes(held.floor), held.extremes(held.floor + 2)
    low, high = (
        near if near in held.common else roundest(near, far)
        for near, far in zip(outer, inner, strict=True)
    )
    if lattice:
        first, last = ((end - lattice.offset) / lattice.step for end in (low, high))
        steps = math.ceil(first - TOLERANCE), math.floor(last + TOLERANCE)
        low, high = (float(f"{lattice.offset + own * lattice.step:.15g}") for own in steps)
    low, high = min(low, high), max(low, high)
    return float(held.common.min(initial=low)), float(held.common.max(initial=high))


def bin_edges(held: Holdings, bins: int) -> list[float]:
    """Bins of about equal counts, each of enough people. A tall spike has one to itself."""
    values, counts = held.distinct
    bins = min(bins, max(FEWEST_BINS, round(math.sqrt(len(held)) / 2)))
    starts = np.cumsum(counts) - counts
    is_tall = counts >= len(held) / bins
    is_first = np.diff(starts * bins // len(held)) > 0
    edges, start = [], 0
    for place in 1 + np.flatnonzero(is_first | is_tall[1:] | is_tall[:-1]):
        before, after = held.take(slice(start, starts[place])), slice(starts[place], None)
        if before.are_enough and held.take(after).are_enough:
            below, above = values[place - 1 : place + 1].tolist()
            edges.append(roundest(max((below + above) / 2, math.nextafter(below, above)), above))
            start = starts[place]
    return edges


def even_pieces(held: Holdings, whole: Piece, unit: float) -> Iterator[Piece]:
    """Halves a stretch until each part is even. A half of too few people is left empty."""
    low, high, weight = whole
    values, counts = held.distinct
    seen = (np.cumsum(counts) - counts / 2) / len(held)
    distance = np.abs(seen - (values + unit / 2 - low) / (high - low)).max()
    middle = round((low + high) / 2 / unit) * unit
    halves = {ends: held.between(*ends) for ends in ((low, middle), (middle, high))}
    halves = {ends: half for ends, half in halves.items() if half.are_enough}
    if distance * math.sqrt(len(held)) < UNEVEN or not halves or high - low < 4 * unit:
        yield whole
        return
    kept = sum(map(len, halves.values()))
    for ends, half in halves.items():
        yield from even_pieces(half, Piece(*ends, weight * len(half) / kept), unit)


def laid_over(piece: Piece, precisions: Sequence[Precision]) -> list[Progression]:
    """A progression for each precision that has a number in the piece."""
    found = []
    for step, offset, share in precisions:
        first, stop = (math.ceil((end - offset) / step - TOLERANCE) for end in piece[:2])
        if stop > first:
            start = max(float(f"{offset + first * step:.15g}"), piece.low)
            found.append(Progression(start, step, stop - first, share))
    total = sum(own.weight for own in found)
    return [own._replace(weight=piece.weight * own.weight / total) for own in found]


def as_spikes(held: Holdings, unit: float) -> list[Progression]:
    pairs = zip(*held.distinct, strict=True)
    return [Progression(float(value), unit, 1, float(count)) for value, count in pairs]


def learn_number(
    label: Number, held: Holdings, bins: int, precisions: Sequence[Precision] = ()
) -> Number:
    """Gives `label` its bins. `held` must be of enough people."""
    lattice = lattice_of(held)
    low, high = safe_limits(held, lattice)
    is_spike = np.isin(held.numbers, held.common[:MAX_SPIKES])
    held = dataclasses.replace(held, numbers=np.clip(held.numbers, low, high))
    is_spike |= np.isin(held.numbers, held.numbers[is_spike])
    unit, edges = unit_of(held.numbers), bin_edges(held, bins)
    spikes, others = held.take(is_spike), held.take(~is_spike)

    progressions = []
    for start, stop in itertools.pairwise([low, *edges, np.inf]):
        own, rest = as_spikes(spikes.between(start, stop), unit), others.between(start, stop)
        if rest.are_enough:
            end = min(stop, high + unit_of(rest.numbers))
            kinds = precisions or decimal_precisions(rest, lattice)
            whole = Piece(start, end, float(len(rest)))
            for piece in even_pieces(rest, whole, unit_of(rest.numbers)):
                own += laid_over(piece, kinds)
        middle = float(np.quantile(held.between(start, stop).numbers, 0.5, method="lower"))
        progressions += own or [Progression(middle, unit, 1, 1.0)]
    return with_progressions(label, progressions, edges)


def learn_few_numbers(label: Number, held: Holdings) -> Number:
    """Each common number is a bin, and no other is drawn."""
    common = held.take(np.isin(held.numbers, held.common))
    return with_progressions(label, as_spikes(common, unit_of(common.numbers)), None)


def with_progressions(
    label: Number, progressions: Sequence[Sequence[float]], edges: Sequence[float] | None
) -> Number:
    """Names each bin by a number from its middle."""
    label = dataclasses.replace(label, progressions=progressions, edges=edges)
    bins = np.arange(label.bins)
    anywhere = Bounds.of(-np.inf, np.inf, len(bins))
    middles = label.support.draw(bins, anywhere, np.full(len(bins), 0.5))
    return dataclasses.replace(label, values=label.spelt(middles))


def scaled(number: Number, unit: int) -> Number:
    """For what was learnt in days, and is drawn in seconds."""
    progressions = [
        Progression(first * unit, step * unit, int(count), weight)
        for first, step, count, weight in number.progressions
    ]
    return with_progressions(number, progressions, [edge * unit for edge in number.edges or ()])
