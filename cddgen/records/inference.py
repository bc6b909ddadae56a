"""Works out a label's type, and the values that the model keeps of it."""

import dataclasses
import functools
import re
import warnings
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float, Int
from pandas.tseries.api import guess_datetime_format

from cddgen.errors import UserError
from cddgen.files.cells import as_numbers, numbered
from cddgen.records import labels
from cddgen.records.dates import learn_date
from cddgen.records.distributions import learn_few_numbers, learn_number
from cddgen.records.holdings import Holdings
from cddgen.records.labels import MISSING, MISSING_NUMBERS, Category, Date, Label, Number
from cddgen.records.midpoints import with_midpoints
from cddgen.records.styles import DateStyle, NumberStyle, date_style, number_style

MAX_VALUES = 5000
LEADING_ZERO = re.compile(r"0\d")
CODE_WORDS = {"code", "id", "key", "no", "nbr", "zip", "zipcode", "postcode", "postal", "plz"}
CODE_WORDS |= {
    "drg",
    "icd",
    "diag",
    "dx",
    "cpt",
    "isco",
    "soc",
    "naics",
    "sic",
    "fips",
    "sku",
    "ean",
    "upc",
}
MEASURE_WORDS = {"of", "years", "lines", "count", "length"}  # As in "lines of code".
LETTERED_CODE = re.compile(r"[A-Z]\d[\d.]*")  # ICD-9 has "V57" among its numbers.
COMPACT_DATES = {6: "%Y%m", 8: "%Y%m%d", 14: "%Y%m%d%H%M%S"}
TWO_DIGIT_YEARS = (
    "%m/%d/%y",
    "%d/%m/%y",
    "%d.%m.%y",
    "%d-%b-%y",
    "%m/%d/%y %H:%M",
    "%d/%m/%y %H:%M",
)
TIMES = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
FEWEST_NUMBERS = 6  # Fewer are more likely classes than amounts.
# A column has a type if this share of its filled cells have it. The others are values of their own.
MOST = 0.8


@dataclasses.dataclass(frozen=True, kw_only=True)
class LabelRules:
    """The config fields that shape labels. docs/configuration.md explains them."""

    min_count: int
    label_bins: int
    infer_types: bool = True
    withheld_as_empty: bool = True
    real_numbers: bool = False
    number_bins: int = 10


@dataclasses.dataclass(frozen=True)
class Tally:
    """A column's distinct texts, and how many rows hold each."""

    texts: list[str]
    counts: Int[np.ndarray, " texts"]

    @classmethod
    def of(cls, cells: Iterable[object]) -> "Tally":
        places, texts = numbered(cells)
        return cls(texts, np.bincount(places))

    @functools.cached_property
    def is_filled(self) -> Bool[np.ndarray, " texts"]:
        return np.array([text.lower() not in MISSING_NUMBERS for text in self.texts], bool)

    def share(self, chosen: Bool[np.ndarray, " texts"]) -> float:
        """Of the rows that are filled."""
        filled = self.is_filled
        return float(self.counts[chosen & filled].sum() / max(self.counts[filled].sum(), 1))


def words_of(name: str) -> set[str]:
    """The same for "CustomerID" as for "customer_id"."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def once_a_person(cells: pd.Series, people: Int[np.ndarray, " rows"]) -> pd.Series:
    """The cells, without those that repeat a value for the same person."""
    pairs = pd.DataFrame({"person": people, "value": numbered(cells)[0]})
    return cells[~pairs.duplicated().to_numpy()]


def learn_label(
    name: str,
    cells: Iterable[object],
    rules: LabelRules,
    kind: str | None = None,
    people: Int[np.ndarray, " rows"] | None = None,
) -> Label:
    """`kind` is the type that the user settled, if any. It has no values if all are withheld."""
    column = cells if isinstance(cells, pd.Series) else pd.Series(list(cells), dtype=object)
    tally = Tally.of(column if people is None else once_a_person(column, people))
    people = np.arange(len(column)) if people is None else people
    label, floor = typed_label(name, tally, rules, kind), rules.min_count
    has_many = 0 < 2 * rules.label_bins < tally.is_filled.sum()
    is_mostly_common = tally.share(tally.counts >= floor) >= 0.9
    if isinstance(label, Number) and rules.real_numbers and rules.label_bins:
        held = Holdings.of(label.numbers_in(column), people, floor)
        label = with_words(with_numbers(label, held, rules, has_many), tally, floor)
    # A date's bin stands for one real date, so bins gain nothing where few dates are withheld.
    elif isinstance(label, Number) and has_many and not (label.type == "date" and is_mostly_common):
        spiked = rules.infer_types and floor > 1
        label = with_midpoints(label, tally.texts, tally.counts, floor, rules.label_bins, spiked)
        label = with_words(label, tally, floor)
    else:
        kept = [tally.texts[place] for place in np.flatnonzero(tally.counts >= floor)]
        label = dataclasses.replace(label, values=kept)
    if not label.values:
        return label
    if len(label.values) > MAX_VALUES:
        raise UserError(
            f"The label {name!r} has {len(label.values):,} values; the limit is {MAX_VALUES:,}."
        )
    return with_empty_value(label, tally, rules) if rules.withheld_as_empty else label


def with_numbers(label: Number, held: Holdings, rules: LabelRules, has_many: bool) -> Number:
    if not held.are_enough:
        return label
    if isinstance(label, Date):
        return learn_date(label, held, rules.number_bins)
    if not has_many and np.isin(held.numbers, held.common).mean() >= 0.9:
        return learn_few_numbers(label, held)
    return learn_number(label, held, rules.number_bins)


def with_words(label: Number, tally: Tally, floor: int) -> Number:
    """Adds the texts that stand among the numbers, and MISSING."""
    is_word = np.isnan(label.numbers(tally.texts)) & tally.is_filled & (tally.counts >= floor)
    values = [*label.values, *np.compress(is_word, tally.texts).tolist()]
    if tally.counts[~tally.is_filled].sum() >= floor:
        values.append(MISSING)
    return dataclasses.replace(label, values=values)


def typed_label(name: str, tally: Tally, rules: LabelRules, kind: str | None) -> Label:
    """A label of the right type and spelling, as yet without values."""
    if kind == "date" or (kind is None and rules.infer_types):
        if date_format := find_date_format(tally, TIMES if rules.real_numbers else ()):
            spelling = date_style(tally.texts, date_format) if rules.real_numbers else DateStyle()
            return Date(name=name, values=(), format=date_format, date_style=spelling)
        if kind == "date":
            raise UserError(f"--type makes {name!r} a date, but most of its cells are not dates.")
    style = number_style(tally.texts) if rules.real_numbers else NumberStyle()
    numbers = style.read(tally.texts)
    if kind == "number" and tally.share(~np.isnan(numbers)) < 0.5:
        raise UserError(f"--type makes {name!r} a number, but most of its cells are not numbers.")
    if kind == "number" or (kind is None and are_amounts(name, numbers, tally, rules)):
        return Number(name=name, values=(), style=style)
    return Category(name=name, values=())


def are_amounts(
    name: str, numbers: Float[np.ndarray, " texts"], tally: Tally, rules: LabelRules
) -> bool:
    is_number = ~np.isnan(numbers)
    fewest = FEWEST_NUMBERS if rules.real_numbers else 2 * rules.label_bins + 1
    if not rules.label_bins or is_number.sum() < fewest:
        return False
    if any(map(LEADING_ZERO.match, np.compress(is_number, tally.texts))):
        return False
    if not rules.infer_types:
        return tally.share(is_number) == 1
    return tally.share(is_number) >= MOST and not are_codes(name, numbers, tally, rules.min_count)


def find_date_format(tally: Tally, times: Sequence[str] = ()) -> str | None:
    """The format that reads the most cells. `times` are the formats without a day to try too."""
    filled = np.compress(tally.is_filled, tally.texts).tolist()
    formats: list[str | None] = []
    for text in filled[:: 1 + len(filled) // 10]:
        if text.isdigit():
            formats.append(COMPACT_DATES.get(len(text)) if text[:2] in ("19", "20") else None)
        elif np.isnan(as_numbers([text])[0]) and re.search(r"\d", text):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # It warns when the day is first.
                formats += [guess_datetime_format(text, dayfirst=first) for first in (False, True)]
            formats += [*TWO_DIGIT_YEARS, *times]

    def fit(date_format: str) -> tuple[float, bool]:
        """Of two formats that read as much, one may make every date the first of its month."""
        seconds = DateStyle().read(tally.texts, date_format)
        days = seconds[~np.isnan(seconds)].astype("datetime64[s]").astype("datetime64[D]")
        are_firsts = bool(times) and bool((days == days.astype("datetime64[M]")).all())
        return tally.share(~np.isnan(seconds)), are_firsts

    fits = {
        found: fit(found)
        for found in dict.fromkeys(formats)
        if found and (found in times or ("%y" in found.lower() and re.search("%[mbB]", found)))
    }
    best = max(fits, key=fits.__getitem__, default=None)
    needed = 0.99 if best in COMPACT_DATES.values() else MOST  # Other numbers can pass by chance.
    return best if best and fits[best][0] >= needed else None


def are_codes(name: str, numbers: Float[np.ndarray, " texts"], tally: Tally, floor: int) -> bool:
    """Codes are named as such, or they keep repeating while the numbers between never occur."""
    is_number = ~np.isnan(numbers)
    if (numbers[is_number] < 0).any():
        return False
    words = words_of(name)
    if words & CODE_WORDS and not words & MEASURE_WORDS:
        return True
    if sum(map(bool, map(LETTERED_CODE.fullmatch, tally.texts))) >= 3:
        return True
    if (numbers[is_number] % 1).any() or tally.share(tally.counts >= max(floor, 2)) < 0.9:
        return False
    low, high = np.quantile(np.repeat(numbers[is_number], tally.counts[is_number]), [0.25, 0.75])
    middle = np.unique(numbers[(low <= numbers) & (numbers <= high)])
    if len(middle) < 2 or middle[-1] >= 2**53:
        return len(middle) > 1
    step = np.gcd.reduce(np.diff(middle).astype(int))
    return bool(len(middle) < 0.5 * (np.ptp(middle) / step + 1))


def with_empty_value(label: Label, tally: Tally, rules: LabelRules) -> Label:
    """Without one, every sampled row would get a value that is kept, and the items that suit it.

    Rows that are too few even together stay unknown, so that their count cannot be read.
    """
    withheld = tally.counts[label.places_of(tally.texts) == labels.UNKNOWN].sum()
    if MISSING in label.values:
        return dataclasses.replace(label, pooled=True)
    if withheld < rules.min_count:
        return label
    return dataclasses.replace(label, values=[*label.values, MISSING], pooled=True)
