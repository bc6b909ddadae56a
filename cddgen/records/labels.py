"""Label columns: their values, the bins of numeric ones, and those that are withheld."""

import dataclasses
import re
from collections.abc import Iterable, Sequence

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.files.cells import SIGNED_NUMBER, as_text, find_name, numbered

UNKNOWN = -1
MISSING = ""
MISSING_NUMBERS = {"", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a"}
CODE = re.compile(r"0\d")  # "007" is a name.
NUMBER = re.compile(SIGNED_NUMBER)
MAX_VALUES = 5000


@dataclasses.dataclass(frozen=True)
class Label:
    """A label column. If it is binned, `values` has a round number for each bin, then MISSING.

    A number belongs to the first bin whose edge is above it, or else to the last.
    """

    name: str
    values: Sequence[str]
    edges: Sequence[float] | None = None

    def encode(self, cells: Iterable[object]) -> Int[np.ndarray, " rows"]:
        """The place of each cell among `values`, or UNKNOWN."""
        codes, texts = numbered(cells)
        places = {value: place for place, value in enumerate(self.values)}
        known = np.array([places.get(text, UNKNOWN) for text in texts], np.int32)
        if self.edges is not None:
            numbers = as_numbers(texts)
            missing = [text.lower() in MISSING_NUMBERS for text in texts]
            known[missing] = places.get(MISSING, UNKNOWN)
            bins = np.searchsorted(self.edges, numbers, side="right")
            known = np.where(np.isnan(numbers), known, bins).astype(np.int32)
        return known[codes]

    def find(self, value: object) -> int:
        """The place of a value that the user asked for."""
        place = int(self.encode([value])[0])
        return place if place != UNKNOWN else find_name(self.name, value, self.values)


def as_numbers(texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
    plain = [t if NUMBER.fullmatch(t) and not CODE.match(t) else "nan" for t in texts]
    numbers = np.array(plain, float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def learn_label(name: str, cells: Iterable[object], floor: int, bins: int) -> Label:
    """Bins a numeric column with more than twice `bins` values. Drops values below `floor`."""
    codes, texts = numbered(cells)
    counts, numbers = np.bincount(codes), as_numbers(texts)
    missing = np.array([text.lower() in MISSING_NUMBERS for text in texts])
    present = np.sort(numbers[codes][~missing[codes]])
    if 0 < 2 * bins < (~missing).sum() and not np.isnan(present).any() and len(present) >= floor:
        edges = bin_edges(present, floor, bins)
        parts = np.split(present, np.searchsorted(present, edges))
        bounds = [-np.inf, *edges, np.inf]
        values = [
            as_text(rounded(part[len(part) // 2], low, high))
            for part, low, high in zip(parts, bounds, bounds[1:], strict=False)
        ]
        return Label(name, values + [MISSING] * bool(counts[missing].sum() >= floor), edges)
    values = [text for text, count in zip(texts, counts, strict=True) if count >= floor]
    if not values:
        raise UserError(
            f"No value of the label {name!r} is held by {floor} rows or more. "
            "Leave that label out, or lower the floor with --set min_count=N."
        )
    if len(values) > MAX_VALUES:
        raise UserError(
            f"The label {name!r} has {len(values):,} values; the limit is {MAX_VALUES:,}."
        )
    return Label(name, values)


def bin_edges(numbers: Float[np.ndarray, " sorted"], floor: int, bins: int) -> list[float]:
    """Round numbers near the quantiles, with at least `floor` numbers in every bin."""
    edges: list[float] = []
    below, slack = 0, len(numbers) // (4 * bins)
    for place in np.arange(1, bins) * len(numbers) // bins:
        place = max(place, np.searchsorted(numbers, numbers[below], side="right"))
        if place < len(numbers):
            low, high = numbers[max(place - slack, below)], numbers[: place + slack + 1][-1]
            edge = rounded(numbers[place], low, np.nextafter(high, np.inf))
            split = int(np.searchsorted(numbers, edge))
            if min(split - below, len(numbers) - split) >= max(floor, 1):
                edges.append(edge)
                below = split
    return edges


def rounded(number: float, low: float, high: float) -> float:
    """Keeps the fewest digits, two at least, that stay in range: an exact value is one row's."""
    candidates = (float(f"{number:.{digits}g}") for digits in range(2, 18))
    return next(value for value in candidates if low <= value < high)
