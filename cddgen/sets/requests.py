"""Checks what a sample is asked for, and completes the rows that a method draws for it."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.records.conditions import Conditions, conditions_of, find_item
from cddgen.records.drafts import Draft
from cddgen.records.labels import UNKNOWN
from cddgen.records.rule_texts import breaking, described
from cddgen.records.rules import Order, is_binding
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import Method, Request

# With the seed and the block, each names a stream of random numbers that no method uses.
NUMBERS, QUANTITIES = 2**20, 2**20 + 1


def request_for(
    schema: Schema, method: Method, labels: Mapping[str, object], given: Sequence[str], seed: int
) -> Request:
    names = [given] if isinstance(given, str) else given
    items = np.array(sorted({find_item(schema, name) for name in names}), np.int32)
    places, ranges = conditions_of(schema, labels)
    if not method.draws_each_label and any(places[column] == UNKNOWN for column in ranges):
        raise UserError("Only the default preset takes a range. Give one value.")
    sets = Sets.from_sizes(items, np.array([len(items)]), len(schema.items))
    for layout, own in zip(schema.layout.list_layouts, sets.parts(schema.list_sizes), strict=True):
        if 0 < (room := len(layout.spread)) < len(own.ids):
            raise UserError(
                f"A row has {room} columns for items, but {len(own.ids)} items are given."
            )
    for rule in filter(is_binding, schema.rules):
        numbers = np.full((1, len(schema.labels)), np.nan)
        if isinstance(rule, Order) and ranges.keys() & {rule.low, rule.high}:
            for end, column in enumerate((rule.low, rule.high)):
                label = schema.number(column)
                unasked = label.limits if label.bins == len(label.values) else (np.nan, np.nan)
                numbers[0, column] = ranges.get(column, unasked)[end]
        if breaking(schema, rule, Rows(sets, places[None], None, numbers)).any():
            raise UserError(f"No row can hold what is given: {described(schema, rule)}.")
    return Request(items, places, seed, ranges)


def completed(schema: Schema, rows: Rows, request: Request, block: int) -> Rows:
    sets, numbers = within_room(schema, rows.sets, request, block), rows.numbers
    if numbers is None and any(label.bins for label in schema.labels):
        numbers = numbers_in_bins(schema, rows.labels, request, block)
    if schema.quantities:
        rng = np.random.default_rng([request.seed, block, QUANTITIES])
        sets = schema.quantities.draw(sets, schema.levels(rows.labels), rng)
    return Rows(sets, rows.labels, None, numbers)


def numbers_in_bins(
    schema: Schema, labels: Int[np.ndarray, "rows heads"], request: Request, block: int
) -> Float[np.ndarray, "rows labels"]:
    """For a method that draws only each label's bin."""

    def as_drawn(_: np.ndarray, head: int) -> np.ndarray:
        return (labels[:, head, None] == np.arange(schema.label_sizes[head])).astype(float)

    rng = np.random.default_rng([request.seed, block, NUMBERS])
    picks, details = np.full(labels.shape, 0.5), rng.random((len(labels), len(schema.labels), 2))
    conditions = Conditions(request.labels, request.ranges)
    draft = Draft(schema, conditions, request.items, picks, details, as_drawn)
    draft.fill([column for column, label in enumerate(schema.labels) if label.bins])
    return draft.numbers


def within_room(schema: Schema, sets: Sets, request: Request, block: int) -> Sets:
    """Coin flips can make a set longer than any real one, and so than its columns can hold."""
    ranges = itertools.pairwise(itertools.accumulate(schema.list_sizes, initial=0))
    for layout, (first, stop) in zip(schema.layout.list_layouts, ranges, strict=True):
        if room := len(layout.spread):
            priorities = np.random.default_rng([request.seed, block, room]).random(len(sets.ids))
            priorities[np.isin(sets.ids, request.items)] = 1
            is_other = (sets.ids < first) | (sets.ids >= stop)
            sets = sets.keep(is_other | sets.highest(room, np.where(is_other, -1, priorities)))
    return sets
