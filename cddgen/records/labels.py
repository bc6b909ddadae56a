"""The types of a column with one value a record: a category, a number or a date."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np
import pandas as pd
from jaxtyping import Float, Int

from cddgen.files.cells import as_numbers, find_name, numbered

UNKNOWN = -1
MISSING = ""
MISSING_NUMBERS = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "?", "#n/a"}
MINUTES_ON = re.compile(r"(?<=\d):\d\d(:\d\d([.,]\d+)?)?")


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
    """With `edges`, `values` has a number for each bin, and then any texts and MISSING.

    A number belongs to the first bin whose edge is above it, or else to the last. Without
    `edges`, each value stands for itself.
    """

    type: ClassVar[str] = "number"
    edges: Sequence[float] | None = None

    @property
    def binned(self) -> bool:
        return self.edges is not None

    def numbers(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        return as_numbers(texts)

    def places_of(self, texts: Sequence[str]) -> Int[np.ndarray, " texts"]:
        if self.edges is None:
            return super().places_of(texts)
        words = [MISSING if text.lower() in MISSING_NUMBERS else text for text in texts]
        numbers = self.numbers(texts)
        bins = np.searchsorted(self.edges, numbers, side="right")
        return np.where(np.isnan(numbers), super().places_of(words), bins).astype(np.int32)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Date(Number):
    """Dates and times in a `strftime` format. As numbers, they are whole hours since 1970."""

    type: ClassVar[str] = "date"
    format: str

    def numbers(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        return as_hours(texts, self.format)


def on_the_hour(text: str, date_format: str) -> str:
    """Sets minutes and seconds to zero, in the same spelling: an exact time is one record's."""
    if date_format.endswith("%H%M%S"):
        return text[:-4] + "0000"
    return MINUTES_ON.sub(lambda found: re.sub(r"\d", "0", found[0]), text, count=1)


def as_hours(texts: Sequence[str], date_format: str) -> Float[np.ndarray, " texts"]:
    """NaN for each text that is not a date in that format."""
    cells = pd.Series([on_the_hour(text, date_format) for text in texts], dtype=str)
    times = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
    hours = (times - pd.Timestamp(0, unit="s", tz="UTC")) / np.timedelta64(1, "h")
    return hours.to_numpy(float, na_value=np.nan)
