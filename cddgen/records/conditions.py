"""What a user asks for by name: items, a label's value or range, and pairs that never meet."""

import contextlib
import datetime
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError, unknown
from cddgen.files.cells import as_numbers, find_name, folded, tidy
from cddgen.files.grid import matches
from cddgen.records.labels import DAY, UNKNOWN, Date, Label, Number
from cddgen.records.progressions import Bounds
from cddgen.records.records import Records, qualified
from cddgen.records.rules import ITEMS, Never
from cddgen.records.schema import Schema

THROUGH = ".."
type Range = tuple[float, float]


class Conditions(NamedTuple):
    """Each head's wanted value or UNKNOWN, and by label the numbers that are wanted."""

    labels: Int[np.ndarray, " heads"]
    ranges: Mapping[int, Range]


def range_of_text(label: Label, text: str) -> Range | None:
    """A number is a range of one. A day without a time is the whole of it."""
    (number,) = label.numbers([text]).tolist()
    if not isinstance(label, Date):
        number = float(as_numbers([text])[0]) if np.isnan(number) else number
    elif np.isnan(number):
        with contextlib.suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text).replace(tzinfo=datetime.UTC)
            is_a_day = label.clock and len(text) <= len("2000-01-01")
            return moment.timestamp(), moment.timestamp() + (DAY - 1e-3 if is_a_day else 0)
    return None if np.isnan(number) else (number, number)


def range_of(label: Label, value: object) -> Range | None:
    """For "30..40", "30..", "..40" or a pair. None for anything else."""
    if isinstance(value, tuple | list):
        ends = list(map(tidy, value))
    elif THROUGH in tidy(value) and tidy(value) not in label.values:
        ends = list(map(tidy, tidy(value).split(THROUGH)))
    else:
        return None
    ranges = [range_of_text(label, end) if end else (-np.inf, np.inf) for end in ends]
    match ranges:
        case [(low, _), (_, high)] if low <= high:
            return low, high
    raise UserError(f"{value!r} is not a range of {label.name!r}. Write it as LOW{THROUGH}HIGH.")


def shares_within(label: Label, wanted: Range) -> Float[np.ndarray, " values"]:
    """How much of each value is in a range."""
    low, high = wanted
    if not (isinstance(label, Number) and label.bins):
        numbers = label.numbers(label.values)
        return ((low <= numbers) & (numbers <= high)).astype(float)
    bounds = Bounds.of(low, high, 1).narrowed(*label.limits)
    shares = label.support.shares(label.whole(bounds))[0] * (bounds.low <= bounds.high)
    return np.pad(shares, (0, len(label.values) - label.bins))


def no_value(label: Label, value: object) -> UserError:
    problem = f"The model has no value of {label.name!r} in {value!r}."
    if isinstance(label, Number) and label.bins:
        problem += " It has {} to {}.".format(*label.spelt(np.array(label.limits)))
    return UserError(problem)


def conditions_of(schema: Schema, wanted: Mapping[str, object]) -> Conditions:
    labels, ranges = np.full(len(schema.label_sizes), UNKNOWN, np.int32), {}
    for name, value in wanted.items():
        column = schema.find_label(name)
        label = schema.labels[column]
        own = range_of(label, value) or (range_of_text(label, tidy(value)) if label.bins else None)
        if own is None:
            labels[column] = label.find(value)
            continue
        ranges[column] = own
        is_exact = own[0] == own[1] and isinstance(label, Number) and label.bins
        if not (is_exact and label.binned) and not shares_within(label, own).any():
            raise no_value(label, value)
        if is_exact and isinstance(label, Number):
            (labels[column],) = label.bins_of(np.array(own[:1]))
    return Conditions(labels, ranges)


def find_item(schema: Schema, name: str) -> int:
    """With several lists, an item is named "COLUMN=item", or alone if only one list has it."""
    if len(schema.item_lists) > 1:
        bare = [item for column in schema.item_lists for item in column.values]
        places = [place for place, item in enumerate(bare) if folded(item) == folded(name)]
        if len(places) == 1:
            return places[0]
        if places:
            choices = " or ".join(repr(schema.items[place]) for place in places)
            raise UserError(f"More than one list has {name!r}. Name it as {choices}.")
    elif schema.item_lists and folded(name) not in map(folded, schema.items):
        name = without_list_name(schema, name)
    return find_name("item", name, schema.items)


def without_list_name(schema: Schema, name: str) -> str:
    """A lone list's items need no "COLUMN=", but may have it."""
    column, _, item = name.partition("=")
    own = [schema.layout.items, *schema.layout.spread]
    return item if item and any(matches(other, column) for other in own) else name


def named_values(schema: Schema, records: Records, text: str) -> tuple[int, list[int]]:
    """The column of "COLUMN=value", and the places that it names. A withheld value has none."""
    name, equals, value = map(tidy, text.partition("="))
    if not (equals and folded(name) in (folded(label.name) for label in schema.labels)):
        several = len(schema.item_lists) > 1
        text = text if several else without_list_name(schema, text)
        pattern = qualified("*", text) if several and not equals else text
        return ITEMS, matching("item", pattern, schema.items, records.names)
    column = schema.find_label(name)
    label = schema.labels[column]
    if wanted := range_of(label, value) or (range_of_text(label, value) if label.bins else None):
        return column, np.flatnonzero(shares_within(label, wanted)).tolist()
    seen = list(map(tidy, records.table[label.name].unique()))
    return column, matching(label.name, value, label.values, seen)


def matching(what: str, pattern: str, kept: Sequence[str], seen: Sequence[str]) -> list[int]:
    def places(names: Sequence[str]) -> list[int]:
        same = [place for place, name in enumerate(names) if folded(name) == folded(pattern)]
        return same or [place for place, name in enumerate(names) if matches(name, pattern)]

    if not places(kept) and not places(seen):
        raise unknown(what, pattern, kept)
    return places(kept)


def declared_rules(
    schema: Schema, records: Records, pairs: Sequence[Sequence[str]]
) -> Iterator[Never]:
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise UserError(f"A rule is a pair, such as ('sex=M', 'codes=O80'), not {pair!r}.")
        (first, firsts), (second, seconds) = (named_values(schema, records, own) for own in pair)
        if first == second != ITEMS:
            raise UserError(f"{pair[0]!r} and {pair[1]!r} are of one column, and never meet.")
        if firsts and seconds:
            yield Never(first=first, firsts=firsts, second=second, seconds=seconds, declared=True)
