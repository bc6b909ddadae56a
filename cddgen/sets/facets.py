"""Every type of column as a few named values, so that one measure and one chart serve them all."""

import calendar
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from jaxtyping import Float, Int

from cddgen.records.labels import DAY, HOUR, MISSING, Date, Label, Number, time_of_day
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets import metrics

NAMED_VALUES = 12
OTHERS, EMPTY = "(others)", "(empty or withheld)"
QUANTILES = np.arange(1, 10) / 10
THURSDAY = 3  # The first day of 1970.


@dataclasses.dataclass(frozen=True)
class Facet:
    """A view of a column. `held` gives each row's places among `values`: a list has several."""

    name: str
    values: Sequence[str]
    held: Callable[[Rows], Sets]


@dataclasses.dataclass(frozen=True)
class Column:
    """The first facet stands for the column in pairs. Others tell more, such as a list's size."""

    name: str
    type: str
    facets: Sequence[Facet]


def weekdays(seconds: Float[np.ndarray, " rows"]) -> Float[np.ndarray, " rows"]:
    return (np.floor(seconds / DAY) + THURSDAY) % 7


def one_each(places: Int[np.ndarray, " rows"], width: int) -> Sets:
    return Sets.from_sizes(places, np.ones(len(places), int), width)


def spans(edges: Sequence[str]) -> list[str]:
    between = [f"{low} to under {high}" for low, high in itertools.pairwise(edges)]
    return [f"under {edges[0]}", *between, f"{edges[-1]} or more"] if edges else ["any"]


def number_spans(edges: Sequence[float], numbers: Float[np.ndarray, " count"]) -> list[str]:
    """Whole numbers read better by the first and the last of each bin."""
    numbers = numbers[~np.isnan(numbers)]
    if not edges or (numbers % 1).any():
        return spans([f"{edge:.12g}" for edge in edges])
    firsts = list(map(math.ceil, edges))
    between = [
        f"{first} to {after - 1}" if after - first > 1 else str(first)
        for first, after in itertools.pairwise(firsts)
    ]
    is_zero = firsts[0] == 1 and numbers.min(initial=0) == 0
    return ["0" if is_zero else f"up to {firsts[0] - 1}", *between, f"{firsts[-1]} or more"]


def date_spans(label: Date) -> list[str]:
    """By their first days, which are short enough for a chart."""
    edges = np.array(label.edges, float)
    days = np.ceil(edges / DAY).astype("datetime64[D]").astype(str).tolist()
    starts = label.spelt(edges) if len(set(days)) < len(days) else days
    return [f"before {starts[0]}", *(f"from {start}" for start in starts)] if starts else ["any"]


def edges_of(numbers: Float[np.ndarray, " count"], floor: int) -> Float[np.ndarray, " edges"]:
    """Deciles to two digits, and zero, as far as `floor` numbers lie on each side."""
    numbers = np.sort(numbers[~np.isnan(numbers)])
    deciles = np.quantile(numbers, QUANTILES, method="lower") if len(numbers) else numbers
    edges = np.unique([0, *(float(f"{decile:.2g}") for decile in deciles)])
    below = np.searchsorted(numbers, edges)
    return edges[(below >= floor) & (len(numbers) - below >= floor)]


def binned(
    name: str, numbers: Callable[[Rows], np.ndarray], train: Rows, floor: int, *, by_entry: bool
) -> Facet:
    real = numbers(train).astype(float)
    edges = edges_of(real, floor)
    values = [*number_spans(edges.tolist(), real), EMPTY]

    def held(rows: Rows) -> Sets:
        own = numbers(rows)
        places = np.where(np.isnan(own), len(edges) + 1, np.searchsorted(edges, own, "right"))
        sizes = rows.sets.sizes if by_entry else np.ones(len(own), int)
        return Sets.from_sizes(places, sizes, len(values))

    return Facet(name, values, held)


def label_facet(label: Label, column: int, train: Rows) -> Facet:
    """A number's bins in order, and then the commonest of the other values."""
    bins = []
    assert train.numbers is not None
    if isinstance(label, Date) and label.edges is not None:
        bins = date_spans(label)
    elif isinstance(label, Number) and label.edges is not None:
        bins = number_spans(label.edges, train.numbers[:, column])
    counts = np.bincount(train.labels[:, column] + 1, minlength=len(label.values) + 1)[1:]
    filled = [place for place, value in enumerate(label.values) if value != MISSING]
    by_count = sorted(filled[len(bins) :], key=lambda place: -counts[place])
    named = by_count[:NAMED_VALUES]
    if isinstance(label, Number):
        numbers = np.nan_to_num(label.numbers(label.values), nan=np.inf)
        named.sort(key=numbers.__getitem__)
    values = [*bins, *(label.values[place] for place in named), OTHERS, EMPTY]
    new_places = np.full(len(label.values) + 1, len(values) - 1)  # UNKNOWN finds the last.
    new_places[by_count] = len(values) - 2
    new_places[[*range(len(bins)), *named]] = np.arange(len(values) - 2)
    return Facet(
        label.name, values, lambda rows: one_each(new_places[rows.labels[:, column]], len(values))
    )


def rhythms(label: Date, column: int, train: Rows) -> Iterator[Facet]:
    def facet(what: str, names: Sequence[str], of: Callable[[np.ndarray], np.ndarray]) -> Facet:
        def held(rows: Rows) -> Sets:
            assert rows.numbers is not None
            places = np.nan_to_num(of(rows.numbers[:, column]), nan=len(names))
            return one_each(places.astype(int), len(names) + 1)

        return Facet(f"{label.name}: {what}", [*names, EMPTY], held)

    yield facet("weekday", list(calendar.day_name), weekdays)
    assert train.numbers is not None
    if (time_of_day(train.numbers[:, column]) > 0).any():
        hours = [f"{hour:02}:00 to {hour + 1:02}:59" for hour in range(0, 24, 2)]
        yield facet("time of day", hours, lambda seconds: time_of_day(seconds) // (2 * HOUR))


def list_column(schema: Schema, place: int, train: Rows, floor: int) -> Column:
    item_list = schema.item_lists[place]
    name, first = item_list.name or "items", sum(schema.list_sizes[:place])
    named = item_list.values[:NAMED_VALUES]

    def own(rows: Rows) -> Sets:
        return rows.sets.keep(
            (first <= rows.sets.ids) & (rows.sets.ids - first < len(item_list.values))
        )

    def held(rows: Rows) -> Sets:
        sets = own(rows)
        return Sets.from_sizes(np.minimum(sets.ids - first, len(named)), sets.sizes, len(named) + 1)

    size = binned(f"{name}: size", lambda rows: own(rows).sizes, train, floor, by_entry=False)
    return Column(name, "list", [Facet(name, [*named, OTHERS], held), size])


def quantity_column(name: str, train: Rows, floor: int) -> Column:
    def totals(rows: Rows) -> np.ndarray:
        return metrics.totals(rows.sets)

    each = binned(name, lambda rows: metrics.quantities(rows.sets), train, floor, by_entry=True)
    total = binned(f"{name}: total of a record", totals, train, floor, by_entry=False)
    return Column(name, "quantity", [each, total])


def columns_of(schema: Schema, train: Rows, floor: int) -> list[Column]:
    """The lists, the labels, and the quantities if there are any."""
    columns = [list_column(schema, place, train, floor) for place in range(len(schema.item_lists))]
    for column, label in enumerate(schema.labels):
        more = rhythms(label, column, train) if isinstance(label, Date) else ()
        columns.append(Column(label.name, label.type, [label_facet(label, column, train), *more]))
    if train.sets.quantities is not None:
        columns.append(quantity_column(schema.layout.quantity or "quantity", train, floor))
    return columns
