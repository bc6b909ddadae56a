"""The types of a column with one value a record: a category, a number or a date."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np
from jaxtyping import Float, Int

from cddgen.files.cells import as_numbers, find_name, numbered
from cddgen.records.progressions import Bounds, Support
from cddgen.records.styles import DateStyle, NumberStyle

UNKNOWN = -1
MISSING = ""
MISSING_NUMBERS = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "?", "#n/a"}
HOUR, DAY = 3600, 86_400


@dataclasses.dataclass(frozen=True, kw_only=True)
class Label:
    """The model sees a label as a place among `values`.

    Attributes:
        pooled: Withheld values count as MISSING, and so keep their share of the rows.
    """

    type: ClassVar[str]
    name: str
    values: Sequence[str]
    pooled: bool = False

    @property
    def binned(self) -> bool:
        return False

    @property
    def bins(self) -> int:
        """How many of `values`, from the first, are bins that numbers are drawn from."""
        return 0

    def numbers(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        """NaN for each text that is no number."""
        return as_numbers(texts)

    def numbers_in(self, cells: Iterable[object]) -> Float[np.ndarray, " rows"]:
        codes, texts = numbered(cells)
        return self.numbers(texts)[codes]

    def places_of(self, texts: Sequence[str]) -> Int[np.ndarray, " texts"]:
        places = {value: place for place, value in enumerate(self.values)}
        return np.array([places.get(text, UNKNOWN) for text in texts], np.int32)

    def encode(self, cells: Iterable[object]) -> Int[np.ndarray, " rows"]:
        """The place of each cell among `values`, or UNKNOWN."""
        codes, texts = numbered(cells)
        return self.places_of(texts)[codes]

    def find(self, value: object) -> int:
        """The place of a value that the user asked for."""
        place = int(self.encode([value])[0])
        return place if place != UNKNOWN else find_name(self.name, value, self.values)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Category(Label):
    type: ClassVar[str] = "category"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Number(Label):
    """`values` has a number for each bin, and then any texts and MISSING.

    Attributes:
        edges: A number belongs to the first bin whose edge is above it, or else to the last.
            Without them, each value stands for itself.
        progressions: What is drawn within each bin, as the fields of a `Progression`. Without
            them, a bin is written as its entry in `values`.
    """

    type: ClassVar[str] = "number"
    edges: Sequence[float] | None = None
    progressions: Sequence[Sequence[float]] = ()
    style: NumberStyle = dataclasses.field(default_factory=NumberStyle)

    @property
    def binned(self) -> bool:
        return self.edges is not None

    @functools.cached_property
    def support(self) -> Support:
        own_bins = sorted(first for first, *_ in self.progressions)[1:]
        return Support(self.progressions, own_bins if self.edges is None else self.edges)

    @property
    def bins(self) -> int:
        return len(self.support.bin_starts) if self.progressions else 0

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest number that is drawn."""
        return self.support.low, self.support.high

    @property
    def resolution(self) -> float:
        return float(self.support.step.min())

    def whole(self, bounds: Bounds) -> Bounds:
        """The bounds for what `support` holds, if these are for the whole number."""
        return bounds

    def numbers(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        return self.style.read(texts)

    def spelt(self, numbers: Float[np.ndarray, " numbers"]) -> list[str]:
        return list(map(self.style.spell, numbers.tolist()))

    def bins_of(self, numbers: Float[np.ndarray, " rows"]) -> Int[np.ndarray, " rows"]:
        """NaN is MISSING."""
        edges = self.support.edges if self.edges is None else self.edges
        (missing,) = super().places_of([MISSING])
        bins = np.searchsorted(edges, numbers, side="right")
        return np.where(np.isnan(numbers), missing, bins).astype(np.int32)

    def places_of(self, texts: Sequence[str]) -> Int[np.ndarray, " texts"]:
        if not (self.binned or self.progressions):
            return super().places_of(texts)
        words = [MISSING if text.lower() in MISSING_NUMBERS else text for text in texts]
        numbers = self.numbers(texts)
        return np.where(np.isnan(numbers), super().places_of(words), self.bins_of(numbers))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Date(Number):
    """Dates and times in a `strptime` format. As numbers, they are seconds since 1970.

    Attributes:
        progressions: They hold midnights.
        clock: The seconds after midnight, if there are times of day.
        span: The earliest and the latest time that is drawn, if there are.
    """

    type: ClassVar[str] = "date"
    format: str
    date_style: DateStyle = dataclasses.field(default_factory=DateStyle)
    clock: Number | None = None
    span: Sequence[float] = ()

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.span or super().limits
        return low, high

    @property
    def resolution(self) -> float:
        return self.clock.resolution if self.clock else float(DAY)

    def whole(self, bounds: Bounds) -> Bounds:
        earliest, latest = self.clock.limits if self.clock else (0, 0)
        return Bounds(-midnight(latest - bounds.low), midnight(bounds.high - earliest))

    def numbers(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        return self.date_style.read(texts, self.format)

    def spelt(self, numbers: Float[np.ndarray, " numbers"]) -> list[str]:
        return self.date_style.spell(numbers, self.format)


def midnight(seconds: Float[np.ndarray, " rows"]) -> Float[np.ndarray, " rows"]:
    return np.floor(seconds / DAY) * DAY


def time_of_day(seconds: Float[np.ndarray, " rows"]) -> Float[np.ndarray, " rows"]:
    return np.round(seconds - midnight(seconds), 6)
