"""Works out a label's type, and the values that the model keeps of it."""

import dataclasses
import functools
import re
import warnings
from collections.abc import Iterable

import numpy as np
from jaxtyping import Bool, Float, Int
from pandas.tseries.api import guess_datetime_format

from cddgen.errors import UserError
from cddgen.files.cells import as_numbers, as_text, numbered
from cddgen.records import labels
from cddgen.records.labels import MISSING, MISSING_NUMBERS, Category, Date, Label, Number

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
# A column has a type if this share of its filled cells have it. The others are values of their own.
MOST = 0.8


@dataclasses.dataclass(frozen=True, kw_only=True)
class LabelRules:
    """The config fields that shape labels. docs/configuration.md explains them."""

    min_count: int
    label_bins: int
    infer_types: bool = True
    withheld_as_empty: bool = True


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


def learn_label(
    name: str, cells: Iterable[object], rules: LabelRules, kind: str | None = None
) -> Label:
    """`kind` is the type that the user settled, if any."""
    tally = Tally.of(cells)
    label = typed_label(name, tally, rules, kind)
    has_many = 0 < 2 * rules.label_bins < tally.is_filled.sum()
    # A date's bin stands for one real date, so bins gain nothing where few dates are withheld.
    keeps_dates = isinstance(label, Date) and tally.share(tally.counts >= rules.min_count) >= 0.9
    if isinstance(label, Number) and has_many and not keeps_dates:
        label = binned(label, tally, rules)
    else:
        kept = [tally.texts[place] for place in np.flatnonzero(tally.counts >= rules.min_count)]
        label = dataclasses.replace(label, values=kept)
    if not label.values:
        raise UserError(
            f"No value of the label {name!r} is held by {rules.min_count} people or more. "
            "Leave that label out, lower the floor with --set min_count=N, "
            "or settle its type with --type."
        )
    if len(label.values) > MAX_VALUES:
        raise UserError(
            f"The label {name!r} has {len(label.values):,} values; the limit is {MAX_VALUES:,}."
        )
    return with_empty_value(label, tally, rules) if rules.withheld_as_empty else label


def typed_label(name: str, tally: Tally, rules: LabelRules, kind: str | None) -> Label:
    """A label of the right type, as yet without values."""
    if kind == "date" or (kind is None and rules.infer_types):
        if date_format := find_date_format(tally):
            return Date(name=name, values=(), format=date_format)
        if kind == "date":
            raise UserError(f"--type makes {name!r} a date, but most of its cells are not dates.")
    numbers = as_numbers(tally.texts)
    share = tally.share(~np.isnan(numbers))
    if kind == "number" and share < 0.5:
        raise UserError(f"--type makes {name!r} a number, but most of its cells are not numbers.")
    if kind is None and 0 < 2 * rules.label_bins < np.sum(~np.isnan(numbers)):
        has_leading_zero = any(
            map(LEADING_ZERO.match, np.compress(~np.isnan(numbers), tally.texts))
        )
        if rules.infer_types:
            is_number = share >= MOST and not are_codes(name, numbers, tally, rules.min_count)
        else:
            is_number = share == 1
        kind = "number" if is_number and not has_leading_zero else "category"
    return Number(name=name, values=()) if kind == "number" else Category(name=name, values=())


def find_date_format(tally: Tally) -> str | None:
    """The format that reads the most cells. Whether day or month is first only orders the bins."""
    filled = np.compress(tally.is_filled, tally.texts).tolist()
    formats: list[str | None] = []
    for text in filled[:: 1 + len(filled) // 10]:
        if text.isdigit():
            formats.append(COMPACT_DATES.get(len(text)) if text[:2] in ("19", "20") else None)
        elif np.isnan(as_numbers([text])[0]) and re.search(r"\d", text):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # It warns when the day is first.
                formats += [guess_datetime_format(text, dayfirst=first) for first in (False, True)]
            formats += TWO_DIGIT_YEARS
    shares = {
        found: tally.share(~np.isnan(labels.as_hours(tally.texts, found)))
        for found in dict.fromkeys(formats)
        if found and "%y" in found.lower() and re.search("%[mbB]", found)
    }
    best = max(shares, key=shares.__getitem__, default=None)
    needed = 0.99 if best in COMPACT_DATES.values() else MOST  # Other numbers can pass by chance.
    return best if best and shares[best] >= needed else None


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


def binned(label: Number, tally: Tally, rules: LabelRules) -> Number:
    floor, numbers = rules.min_count, label.numbers(tally.texts)
    order = np.argsort(numbers, kind="stable")[: np.sum(~np.isnan(numbers))]
    rows = np.repeat(order, tally.counts[order])  # Each row's text, from the least number up.
    if len(rows) < floor:
        return label
    edges = bin_edges(numbers[rows], floor, rules.label_bins)
    bounds = [-np.inf, *edges, np.inf]
    values = []
    for place, members in enumerate(np.split(rows, np.searchsorted(numbers[rows], edges))):
        common = members[tally.counts[members] >= floor]
        middle = members[len(members) // 2]
        if isinstance(label, Date):
            values.append(labels.on_the_hour(tally.texts[middle], label.format))
        elif rules.infer_types and floor > 1 and 2 * len(common) >= len(members):
            nearest = common[np.argmin(np.abs(numbers[common] - numbers[middle]))]
            values.append(as_text(numbers[nearest]))
        else:
            values.append(as_text(rounded(numbers[middle], bounds[place], bounds[place + 1])))
    is_word = np.isnan(numbers) & tally.is_filled & (tally.counts >= floor)
    values += np.compress(is_word, tally.texts).tolist()
    if tally.counts[~tally.is_filled].sum() >= floor:
        values.append(MISSING)
    return dataclasses.replace(label, values=values, edges=edges)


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
