"""Finds the rules that hold in the data, where chance would have broken them many times."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.records.holdings import headcounts
from cddgen.records.labels import MISSING, UNKNOWN, Category, Label, Number
from cddgen.records.rules import ITEMS, Never, Order, Rule, Within
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets

# Chance leaves a pair unseen that it should give this many people about once in 160,000 times.
LEAST_EXPECTED = 12
# A slip in one record does not undo an order or a nesting, but each needs this many more.
EXPECTED_FOR_EACH_EXCEPTION = 50
COMMON_VALUES = 512  # Of each column, those that are searched for pairs that never meet.
TALL_SPIKE = 0.1
NESTED_SHARE = 0.9


class Evidence(NamedTuple):
    """Whose each row is. Rows of one person are not independent, so chance counts people."""

    people: Int[np.ndarray, " rows"]
    floor: int

    def suffices(self, exceptions: int, expected: np.ndarray | float) -> Any:
        """`expected` is how many rows would be exceptions if the columns were independent."""
        expected_people = np.multiply(expected, (self.people.max() + 1) / len(self.people))
        return expected_people >= LEAST_EXPECTED + EXPECTED_FOR_EACH_EXCEPTION * exceptions

    def are_few(self, rows: Bool[np.ndarray, " rows"]) -> bool:
        return len(np.unique(self.people[rows])) < self.floor


def find_rules(schema: Schema, rows: Rows, floor: int) -> list[Rule]:
    """`rows` needs its `numbers`."""
    assert rows.numbers is not None
    evidence = Evidence(rows.person_numbers(), floor)
    nested = list(nestings(schema, rows, evidence))
    return [
        *orders(schema, rows.numbers, evidence),
        *nested,
        *nevers(schema, rows, evidence, {frozenset((own.column, own.parent)) for own in nested}),
    ]


def comparable(schema: Schema) -> Iterator[tuple[int, int]]:
    """The pairs of labels that are both numbers or both dates, each in both orders."""
    drawn = [place for place, own in enumerate(schema.labels) if own.bins]
    for first, second in itertools.permutations(drawn, 2):
        if schema.labels[first].type == schema.labels[second].type:
            yield first, second


def orders(
    schema: Schema, numbers: Float[np.ndarray, "rows labels"], evidence: Evidence
) -> Iterator[Order]:
    for low, high in comparable(schema):
        is_broken = numbers[:, low] > numbers[:, high]
        if not evidence.are_few(is_broken):
            continue
        lows, highs = numbers[~np.isnan(numbers[:, [low, high]]).any(axis=1)][:, [low, high]].T
        expected = np.searchsorted(np.sort(highs), lows).sum() / max(len(lows), 1)
        if evidence.suffices(int(is_broken.sum()), expected):
            strict = evidence.are_few(numbers[:, low] >= numbers[:, high])
            yield Order(low=low, high=high, strict=strict)


def nestings(schema: Schema, rows: Rows, evidence: Evidence) -> Iterator[Within]:
    categories = [place for place, own in enumerate(schema.labels) if isinstance(own, Category)]
    for column, parent in itertools.permutations(categories, 2):
        if len(schema.labels[column].values) >= len(schema.labels[parent].values) > 1:
            yield from nesting(schema, rows, evidence, column, parent)


def nesting(
    schema: Schema, rows: Rows, evidence: Evidence, column: int, parent: int
) -> Iterator[Within]:
    """A value goes with its commonest parent, and with any that enough people give it."""
    is_named, is_named_parent = (
        np.array(schema.labels[place].values) != MISSING for place in (column, parent)
    )
    values, parents = rows.labels[:, column], rows.labels[:, parent]
    is_known = (values != UNKNOWN) & (parents != UNKNOWN) & is_named[values]
    shape = len(is_named), len(is_named_parent)
    cells = np.ravel_multi_index((values[is_known], parents[is_known]), shape)
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    named = counts[np.ix_(is_named, is_named_parent)]
    if not named.size or named.max(axis=1).sum() < NESTED_SHARE * named.sum():
        return
    holders = headcounts(cells, evidence.people[is_known], counts.size).reshape(shape)
    allowed = holders >= evidence.floor
    allowed[np.arange(len(counts)), counts.argmax(axis=1)] = True
    allowed[~is_named] = True
    allowed[:, ~is_named_parent] |= holders[:, ~is_named_parent].sum() >= evidence.floor
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(cells), 1)
    has_one = allowed[np.ix_(is_named, is_named_parent)].sum(axis=1) <= 1
    exceptions = int(counts[~allowed].sum())
    if has_one.mean() >= NESTED_SHARE and evidence.suffices(exceptions, expected[~allowed].sum()):
        lists = [np.flatnonzero(row).tolist() for row in allowed]
        yield Within(column=column, parent=parent, parents=lists)


class Classes(NamedTuple):
    """The values of a column that are searched. Each class is some places among its values."""

    column: int
    places: list[list[int]]
    members: Sets


def classes_of(label: Label, column: int, rows: Rows) -> Classes:
    """A number's bins are one class, but for its tall spikes, such as zero."""
    places = rows.labels[:, column]
    counts = np.bincount(places[places != UNKNOWN], minlength=len(label.values))
    is_plain = np.arange(len(counts)) < label.bins
    if isinstance(label, Number) and label.bins:
        is_spike = np.bincount(label.support.bins, label.support.count) == 1
        is_plain[: label.bins] = ~is_spike | (counts[: label.bins] < TALL_SPIKE * len(places))
    commonest = np.argsort(-counts, kind="stable")[:COMMON_VALUES]
    groups = [[place] for place in commonest.tolist() if not is_plain[place]]
    groups += [np.flatnonzero(is_plain).tolist()] if is_plain.any() else []
    class_of = np.full(len(counts) + 1, UNKNOWN)  # UNKNOWN reads the last.
    for number, group in enumerate(groups):
        class_of[group] = number
    classes = class_of[places]
    members = Sets.from_sizes(classes[classes != UNKNOWN], classes != UNKNOWN, len(groups))
    return Classes(column, groups, members)


def item_classes(sets: Sets) -> Classes:
    commonest = np.argsort(-sets.counts, kind="stable")[:COMMON_VALUES]
    class_of = np.full(sets.width, UNKNOWN)
    class_of[commonest] = np.arange(len(commonest))
    members = sets.without_quantities().renumber(class_of, len(commonest))
    return Classes(ITEMS, [[item] for item in commonest.tolist()], members)


def nevers(
    schema: Schema, rows: Rows, evidence: Evidence, nested: set[frozenset[int]]
) -> Iterator[Never]:
    from scipy import sparse  # Sampling never needs SciPy, and starts sooner without it.

    columns = [classes_of(label, place, rows) for place, label in enumerate(schema.labels)]
    columns += [item_classes(rows.sets)] if schema.items else []
    matrices = [own.members.matrix() for own in columns]
    everything = sparse.hstack(matrices, format="csr")
    counts = np.concatenate([own.members.counts for own in columns])
    ends = np.cumsum([own.members.width for own in columns])[:-1]
    for place, first in enumerate(columns):
        together = (matrices[place].T.tocsr() @ everything).toarray()
        expected = np.outer(first.members.counts, counts) / len(rows.sets)
        is_never = (together == 0) & evidence.suffices(0, expected)
        blocks = list(zip(columns, np.split(is_never, ends, axis=1), strict=True))
        for second, never in blocks[place + (first.column != ITEMS) :]:
            if frozenset((first.column, second.column)) not in nested:
                yield from pairs_of(first, second, np.triu(never, 1) if first is second else never)


def pairs_of(
    first: Classes, second: Classes, never: Bool[np.ndarray, "firsts seconds"]
) -> Iterator[Never]:
    for own in np.flatnonzero(never.any(axis=1)):
        seconds = [place for other in np.flatnonzero(never[own]) for place in second.places[other]]
        yield Never(
            first=first.column, firsts=first.places[own], second=second.column, seconds=seconds
        )
