"""Coarse bins that each stand for one number: for scores, and for runs of formats 1 and 2."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int

from cddgen.files.cells import as_text
from cddgen.records.labels import HOUR, Date, Number

MINUTES_ON = re.compile(r"(?<=\d):\d\d(:\d\d([.,]\d+)?)?")


def on_the_hour(text: str, date_format: str) -> str:
    """Sets minutes and seconds to zero, in the same spelling: an exact time is one record's."""
    if date_format.endswith("%H%M%S"):
        return text[:-4] + "0000"
    return MINUTES_ON.sub(lambda found: re.sub(r"\d", "0", found[0]), text, count=1)


def with_midpoints(
    label: Number,
    texts: Sequence[str],
    counts: Int[np.ndarray, " texts"],
    floor: int,
    bins: int,
    spiked: bool,
) -> Number:
    """With `spiked`, a bin whose numbers are mostly common stands for one of those."""
    unit, numbers = 1, label.numbers(texts)
    if isinstance(label, Date):
        texts = [on_the_hour(text, label.format) for text in texts]
        unit, numbers = HOUR, label.numbers(texts) / HOUR
    order = np.argsort(numbers, kind="stable")[: np.sum(~np.isnan(numbers))]
    rows = np.repeat(order, counts[order])  # Each row's text, from the least number up.
    if len(rows) < floor:
        return label
    edges = bin_edges(numbers[rows], floor, bins)
    bounds = [-np.inf, *edges, np.inf]
    values = []
    for place, members in enumerate(np.split(rows, np.searchsorted(numbers[rows], edges))):
        common = members[counts[members] >= floor]
        middle = members[len(members) // 2]
        if isinstance(label, Date):
            values.append(texts[int(middle)])
        elif spiked and 2 * len(common) >= len(members):
            nearest = common[np.argmin(np.abs(numbers[common] - numbers[middle]))]
            values.append(as_text(numbers[nearest]))
        else:
            values.append(as_text(rounded(numbers[middle], bounds[place], bounds[place + 1])))
    return dataclasses.replace(label, values=values, edges=[edge * unit for edge in edges])


def bin_edges(numbers: Float[np.ndarray, " sorted"], floor: int, bins: int) -> list[float]:
    """Round numbers near the quantiles, with at least `floor` numbers in every bin."""
    edges: list[float] = []
    count = len(numbers)
    slack = count // (4 * bins)  # How many places an edge may move in order to be round.
    bin_start = 0
    for quantile in np.arange(1, bins) * count // bins:
        after_ties = np.searchsorted(numbers, numbers[bin_start], side="right")
        place = max(quantile, after_ties)
        if place == count:
            break
        low = numbers[max(place - slack, bin_start)]
        high = numbers[min(place + slack, count - 1)]
        edge = rounded(numbers[place], low, np.nextafter(high, np.inf))
        split = int(np.searchsorted(numbers, edge))
        if min(split - bin_start, count - split) >= max(floor, 1):
            edges.append(edge)
            bin_start = split
    return edges


def rounded(number: float, low: float, high: float) -> float:
    """Keeps the fewest digits, two at least, that stay in range: an exact value is one row's."""
    candidates = (float(f"{number:.{digits}g}") for digits in range(2, 18))
    return next(value for value in candidates if low <= value < high)
