"""What must be known before private training can be set up: the schema, and two sizes."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Int
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.conditions import declared_rules
from cddgen.records.derived import Clock, Derived, ListSize
from cddgen.records.distributions import UNNAMED
from cddgen.records.holdings import Holdings
from cddgen.records.inference import MOST, LabelRules, Tally, learn_label, typed_label
from cddgen.records.labels import MISSING, Category, Date, Label, Number
from cddgen.records.layouts import Layout
from cddgen.records.quantities import SIZE_EDGES, Quantities, quantity_bins
from cddgen.records.records import Records
from cddgen.records.rule_finding import comparable
from cddgen.records.rules import Order
from cddgen.records.schema import MAX_SET_SIZE, Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.private import noise, releases
from cddgen.sets.methods.private.budget import Budget
from cddgen.sets.methods.private.stand_ins import StandIns, stand_ins
from cddgen.sets.methods.private.vocabulary import choose_items
from cddgen.sets.methods.shared_fields import missing_markers

SIZE_LIMITS = np.unique(np.geomspace(1, MAX_SET_SIZE, 40).round().astype(int))
CLEAR_SIZE = 4  # In standard deviations, a count of sets that noise alone seldom gives.
PLAIN_ORDER = 0.05  # The most people, as a share, who may break a rule unnoticed.


class Survey(NamedTuple):
    schema: Schema
    people: int
    largest_size: int


def rows_by_person(people: Int[np.ndarray, " rows"] | None, count: int) -> Sets:
    numbers = np.arange(count)
    people = numbers if people is None else people
    return Sets.from_pairs(people, numbers, int(people.max()) + 1, count)


def as_configured(layout: Layout, config: ConfigDict) -> Layout:
    """Undoes what single cells can decide, such as that "NA" is an item."""
    parts = {name: as_configured(own, config) for name, own in layout.parts.items()}
    return dataclasses.replace(
        layout, parts=parts, keep_case=config.keep_case, missing=missing_markers(config)
    )


def label_from(name: str, made_up: StandIns, rules: LabelRules, kind: str | None) -> Label:
    """Rough cells are kept only as numbers or dates. Among codes, they would be invented."""
    exact, rough, withheld = made_up
    are_mostly_exact = len(exact) > MOST * (len(exact) + len(rough))
    telling = exact if are_mostly_exact else exact + rough
    if telling and isinstance(typed := typed_label(name, Tally.of(telling), rules, kind), Number):
        label = learn_label(name, exact + rough, rules, typed.type)
        if label.values:
            return label
    values = sorted({*exact, *([MISSING] if rough or withheld or not exact else [])})
    return Category(name=name, values=values, pooled=MISSING in values)


def one_quantity_each(records: Records) -> pd.Series:
    """A random one of each person's quantities, or NaN if they have none."""
    sets, people = records.sets, records.people
    owners = sets.rows if people is None else people[sets.rows]
    count = len(sets) if people is None else people.max() + 1
    shuffled, quantities = np.argsort(noise.uniform(len(owners))), np.full(count, np.nan)
    quantities[owners[shuffled]] = 1 if sets.quantities is None else sets.quantities[shuffled]
    return pd.Series(quantities)


def quantities_from(name: str, made_up: StandIns, floor: int) -> Quantities | None:
    """One distribution serves every item. Where all are 1, there is nothing to learn."""
    numbers = UNNAMED.numbers(made_up.exact + made_up.rough)
    held = Holdings.of(numbers, np.arange(len(numbers)), floor)
    if not name and (held.numbers == 1).all():
        return None
    if not held.are_enough:
        held = Holdings.of(np.ones(floor), np.arange(floor), floor)
    number = quantity_bins(Number(name=name, values=()), held)
    counts = np.bincount(number.bins_of(held.numbers), minlength=len(number.values))
    return Quantities(
        number=number, weights=[(counts / counts.sum()).tolist()] * (len(SIZE_EDGES) + 1)
    )


def labels_and_quantities(
    config: ConfigDict, records: Records, chosen: Int[np.ndarray, " people"], budget: Budget
) -> tuple[list[Label], Quantities | None]:
    layout, floor = records.layout, config.min_count
    if not budget.columns:
        return [], None
    cells = [records.table[name].iloc[chosen] for name in layout.labels]
    has_quantities = budget.columns > len(cells)
    made_up = stand_ins(cells + [one_quantity_each(records)] * has_quantities, budget, floor)
    rules = label_rules(config)
    labels = [
        label_from(name, own, rules, layout.types.get(name))
        for name, own in zip(layout.labels, made_up, strict=False)
    ]
    if not has_quantities:
        return labels, None
    return labels, quantities_from(layout.quantity or "", made_up[-1], floor)


def label_rules(config: ConfigDict) -> LabelRules:
    fields = dataclasses.fields(LabelRules)
    return LabelRules(**{field.name: config[field.name] for field in fields})


def largest_sizes(schema: Schema, sets: Sets, budget: Budget) -> list[int]:
    """That of the whole set, and then of each list if there are several."""
    if not schema.item_lists:
        return [0]
    parts = [sets, *(sets.parts(schema.list_sizes) if len(schema.item_lists) > 1 else ())]
    bins = np.searchsorted(SIZE_LIMITS[:-1], np.column_stack([own.sizes for own in parts]))
    counts, deviation = releases.noisy_histograms(
        bins, [len(SIZE_LIMITS)] * len(parts), budget.noise("largest sizes")
    )
    largest = []
    for own, part in zip(counts, parts, strict=True):
        last = int(np.flatnonzero(own > CLEAR_SIZE * deviation).max(initial=own.argmax()))
        # The next bin is likely to have some too.
        limit = SIZE_LIMITS[min(last + 1, len(SIZE_LIMITS) - 1)]
        largest.append(min(int(limit), part.width))
    return largest


def derived_heads(schema: Schema, list_limits: Sequence[int]) -> Iterator[Derived]:
    for place, largest in enumerate(list_limits):
        yield ListSize(list=place, smallest=0, largest=largest)
    for column, label in enumerate(schema.labels):
        if isinstance(label, Date) and label.clock:
            yield Clock(column=column, number=label.clock)


def orders(schema: Schema, rows: Rows, people: int, budget: Budget) -> Iterator[Order]:
    """One number is never above another, if those who break that are lost in the noise."""
    assert rows.numbers is not None
    pairs = [(low, high) for low, high in comparable(schema) if low < high]
    if not pairs:
        return
    firsts, seconds = (rows.numbers[:, list(side)] for side in zip(*pairs, strict=True))
    sides = np.select([firsts < seconds, firsts > seconds], [0, 1], -1)
    counts, deviation = releases.noisy_histograms(sides, [2] * len(pairs), budget.noise("rules"))
    slack = 3 * deviation
    for pair, (below, above) in zip(pairs, counts, strict=True):
        low, high = pair if below > above else pair[::-1]
        overlap = schema.number(low).limits[1] > schema.number(high).limits[0]
        if overlap and min(below, above) < slack < PLAIN_ORDER * min(max(below, above), people):
            yield Order(low=low, high=high)


def survey(
    config: ConfigDict,
    records: Records,
    vocabulary: Sequence[str] | None,
    never: Sequence[Sequence[str]],
) -> Survey:
    """`records` keeps each spelling of an item apart."""
    budget = Budget.of(config, records.layout)
    if vocabulary and not budget.has_items:
        raise UserError(
            "--vocabulary lists items, and the data has no list. Name one with --items."
        )
    chosen = noise.some_of_each(rows_by_person(records.people, len(records.sets)), 1)[:, 0]
    people = config.people or releases.headcount(len(chosen), budget)
    lists = choose_items(config, records, vocabulary, budget)
    labels, quantities = labels_and_quantities(config, records, chosen, budget)
    schema = Schema(as_configured(records.layout, config), [*lists, *labels], quantities=quantities)

    rows = schema.encode(records).take(chosen)
    largest, *list_limits = largest_sizes(schema, rows.sets, budget)
    found = orders(schema, rows, people, budget) if config.find_rules else ()
    schema = dataclasses.replace(
        schema,
        derived=list(derived_heads(schema, list_limits)),
        rules=[*declared_rules(schema, records, never), *found],
    )
    return Survey(schema, people, config.largest_size or largest)
