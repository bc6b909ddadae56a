"""A long table: one row for each item of each set."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.files.cells import folded, numbered, tidy
from cddgen.records import keys, lists
from cddgen.records.inference import Tally, find_date_format
from cddgen.records.layouts import Layout
from cddgen.records.options import MISSING_MARKERS
from cddgen.records.records import Records, named_sets
from cddgen.records.styles import DateStyle, number_style

QUANTITY_NAMES = ("quantity", "qty", "units", "count")
ONE_MOMENT = 600  # Seconds.
NO_QUANTITY = {"", *map(folded, MISSING_MARKERS)}


def usual_quantity(table: pd.DataFrame, taken: Sequence[str]) -> str | None:
    """A column that is plainly named for quantities, and holds only numbers."""
    for name, column in table.items():
        if name not in taken and folded(name) in QUANTITY_NAMES:
            texts = [text for text in numbered(column)[1] if folded(text) not in NO_QUANTITY]
            if not np.isnan(number_style(texts).read(texts)).any():
                return str(name)
    return None


def quantities_in(table: pd.DataFrame, quantity: str) -> Float[np.ndarray, " rows"]:
    """Zero means absent. A return is negative, and a row without a quantity still has its item."""
    places, texts = numbered(table[quantity])
    numbers = number_style(texts).read(texts)
    for place in np.flatnonzero(np.isnan(numbers)):
        if folded(texts[place]) not in NO_QUANTITY:
            row = np.argmax(places == place) + 1
            raise UserError(f"{quantity!r} is {texts[place]!r} in data row {row}, not a number.")
    return numbers[places]


def value_of_each_set(
    table: pd.DataFrame, label: str, ids: Sequence[str], numbers: Int[np.ndarray, " rows"]
) -> list[str]:
    """A label is often written on only one of a set's rows."""
    places, texts = numbered(table[label])
    values = np.array(texts, object)
    chosen = np.zeros(numbers.max() + 1, int)
    np.maximum.at(chosen, numbers, places)  # The empty text sorts first, so any other beats it.
    clashes = (places != chosen[numbers]) & (values[places] != "")
    if clashes.any() and not is_one_moment(texts, places[clashes], chosen[numbers[clashes]]):
        row = int(np.argmax(clashes))
        key = ", ".join(f"{name} {tidy(table[name].iloc[row])!r}" for name in ids)
        raise UserError(
            f"{key} has two values of {label!r}: {values[places[row]]!r} and "
            f"{values[chosen[numbers[row]]]!r}. A set has one. If they are two sets, "
            "give that column to --id as well."
        )
    return values[chosen].tolist()


def is_one_moment(texts: list[str], places: np.ndarray, others: np.ndarray) -> bool:
    """A till's clock can move on while it records the lines of one receipt."""
    date_format = find_date_format(Tally(texts, np.ones(len(texts), int)))
    if date_format is None:
        return False
    seconds = DateStyle().read(texts, date_format)
    return bool((np.abs(seconds[places] - seconds[others]) <= ONE_MOMENT).all())


def varies(column: pd.Series, first_row_of_set: Int[np.ndarray, " rows"]) -> bool:
    places, texts = numbered(column.astype(str))
    firsts = places[first_row_of_set]
    differs = places != firsts
    return bool(differs.any()) and not is_one_moment(texts, places[differs], firsts[differs])


def read_long(table: pd.DataFrame, layout: Layout) -> Records:
    numbers = keys.key_numbers(table, layout.ids)
    first_rows = np.unique(numbers, return_index=True)[1]
    firsts = table.iloc[first_rows].reset_index(drop=True)
    has_no_key = (firsts[list(layout.ids)].astype(object).map(tidy) == "").all(axis=1)
    if has_no_key.any():
        row = first_rows[np.argmax(has_no_key)] + 1
        raise UserError(f"Data row {row} has no {' or '.join(map(repr, layout.ids))}.")
    for name in (*layout.labels, *layout.person):
        firsts[name] = value_of_each_set(table, name, layout.ids, numbers)
    varying = [
        name
        for name, column in table.items()
        if name not in (*layout.columns, *layout.person) and varies(column, first_rows[numbers])
    ]

    quantity = layout.quantity or usual_quantity(table, layout.columns)
    quantities = quantities_in(table, quantity) if quantity else None
    present = np.ones(len(table), bool) if quantities is None else quantities != 0
    quantities = None if quantities is None else quantities[present]
    sets, names = named_sets(
        numbers[present], table[layout.items][present], len(firsts), quantities
    )
    firsts[layout.items] = [lists.USUAL.join(items) for items in sets.named(names)]
    columns = [name for name in table.columns if name in (*layout.columns, quantity)]
    layout = dataclasses.replace(layout, kind="long", quantity=quantity, columns=columns)
    records = Records(sets=sets, names=names, table=firsts, layout=layout, varying=varying)
    if quantity is None:
        return records
    return records.noting(
        f"{quantity!r} holds the quantities. Zero means absent, as in {np.sum(~present):,} rows."
    )
