"""The steps that make a schema for whole tables: derived heads, quantities and rules."""

import dataclasses
from collections.abc import Iterator

import numpy as np
from jaxtyping import Int

from cddgen.records.derived import Clock, Derived, Gap, Level, ListSize, levels_of
from cddgen.records.distributions import UNNAMED, learn_number, scaled
from cddgen.records.holdings import Holdings
from cddgen.records.labels import DAY, Date
from cddgen.records.quantities import learn_quantities
from cddgen.records.rule_finding import comparable
from cddgen.records.schema import Rows, Schema

GAP_BINS, LEVEL_BINS = 48, 32
# Two labels get a gap if it varies less than this share of what each of them does.
NARROW = {"date": 0.5, "number": 0.125}


def with_derived_heads(schema: Schema, rows: Rows, floor: int) -> Schema:
    """`rows` needs its `numbers`."""
    people = rows.person_numbers()
    derived: list[Derived] = [*list_sizes(schema, rows, people, floor)]
    for column, label in enumerate(schema.labels):
        if isinstance(label, Date) and label.clock:
            derived.append(Clock(column=column, number=label.clock))
    derived += gaps(schema, rows, people, floor)
    levels = Holdings.of(levels_of(rows.sets), people, floor)
    if levels.are_enough:
        derived.append(Level(number=learn_number(UNNAMED, levels, LEVEL_BINS)))
    return dataclasses.replace(schema, derived=derived)


def list_sizes(
    schema: Schema, rows: Rows, people: Int[np.ndarray, " rows"], floor: int
) -> Iterator[ListSize]:
    if len(schema.item_lists) > 1:
        for place, sets in enumerate(rows.sets.parts(schema.list_sizes)):
            smallest, largest = Holdings.of(sets.sizes, people, floor).extremes(floor)
            yield ListSize(list=place, smallest=int(smallest), largest=max(int(largest), 1))


def spread(numbers: np.ndarray) -> float:
    return float(np.ptp(np.quantile(numbers, [0.1, 0.9])))


def gaps(schema: Schema, rows: Rows, people: Int[np.ndarray, " rows"], floor: int) -> Iterator[Gap]:
    """Each label is tied to the earlier one that it follows most closely, if any."""
    assert rows.numbers is not None
    closest: dict[int, tuple[float, int]] = {}
    for start, end in comparable(schema):
        first, second = schema.number(start), schema.number(end)
        pairs = rows.numbers[:, [start, end]]
        starts, ends = pairs[~np.isnan(pairs).any(axis=1)].T
        is_alike = first.type == "date" or np.isclose(first.resolution, second.resolution, atol=0)
        if start < end and is_alike and first.binned and second.binned and len(ends):
            own = spread(ends - starts)
            if own < NARROW[first.type] * min(spread(starts), spread(ends)):
                closest[end] = min(closest.get(end, (np.inf, start)), (own, start))
    for end, (_, start) in closest.items():
        gap = Gap(start=start, end=end, number=UNNAMED)
        first, second = schema.number(start), schema.number(end)
        if isinstance(first, Date) and isinstance(second, Date):
            is_long = np.nanmedian(np.abs(gap.between(rows.numbers))) >= DAY
            gap = dataclasses.replace(
                gap, whole_days=bool(is_long or not first.clock or not second.clock)
            )
        unit = DAY if gap.whole_days else 1
        held = Holdings.of(gap.between(rows.numbers) / unit, people, floor)
        if held.are_enough:
            yield dataclasses.replace(
                gap, number=scaled(learn_number(UNNAMED, held, GAP_BINS), unit)
            )


def with_quantities(schema: Schema, rows: Rows, floor: int) -> Schema:
    """`rows` has the heads of `schema`."""
    if rows.sets.quantities is None:
        return schema
    name, levels = schema.layout.quantity or "", schema.levels(rows.labels)
    quantities = learn_quantities(name, rows.sets, levels, rows.person_numbers(), floor)
    return dataclasses.replace(schema, quantities=quantities)
