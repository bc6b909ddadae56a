"""The cells that are written for drawn labels."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cddgen.files.cells import as_text
from cddgen.records.conditions import Conditions
from cddgen.records.labels import MISSING, UNKNOWN, Date, Number
from cddgen.records.schema import Rows, Schema


def label_texts(schema: Schema, rows: Rows) -> dict[str, pd.Series]:
    columns = {}
    for column, label in enumerate(schema.labels):
        places, texts = rows.labels[:, column].copy(), list(label.values)
        if isinstance(label, Number) and label.bins and rows.numbers is not None:
            is_number = ~np.isnan(rows.numbers[:, column])
            numbers, own = np.unique(rows.numbers[is_number, column], return_inverse=True)
            places[is_number] = len(texts) + own
            texts += label.spelt(numbers)
        columns[label.name] = pd.Series(texts, dtype=str).take(places).reset_index(drop=True)
    return columns


def with_wanted_numbers(
    schema: Schema, wanted: Mapping[str, object], conditions: Conditions
) -> Schema:
    """Where a bin stands for one number, a row holds the one that was asked for in its place."""
    labels = list(schema.labels)
    for name, value in wanted.items():
        column = schema.find_label(name)
        label, place = labels[column], conditions.labels[column]
        if isinstance(label, Number) and label.edges is not None and not label.bins:
            values = list(label.values)
            if UNKNOWN < place <= len(label.edges):
                values[place] = as_text(value)
            labels[column] = dataclasses.replace(label, values=values)
    return dataclasses.replace(schema, columns=[*schema.item_lists, *labels])


def label_cells(schema: Schema, rows: Rows, conditions: Conditions) -> dict[str, pd.Series]:
    """As numbers or times where the table that was read held those. All blocks get one type."""
    cells = label_texts(schema, rows)
    for column, label in enumerate(schema.labels):
        texts = cells[label.name]
        if label.name in schema.layout.timestamps and isinstance(label, Date):
            cells[label.name] = pd.to_datetime(texts, format="ISO8601").dt.as_unit("us")
        elif label.name in schema.layout.numeric:
            examples = list(label.values)
            if isinstance(label, Number) and not isinstance(label, Date) and label.bins:
                low, high = conditions.ranges.get(column, (0, 0))
                numbers = np.r_[label.support.first, label.support.step, low if low == high else 0]
                examples += label.spelt(numbers)
            has_gaps = MISSING in examples
            dtype = as_numeric(pd.Series(examples, dtype=str), has_gaps).dtype
            cells[label.name] = as_numeric(texts, has_gaps).astype(dtype)
    return cells


def as_numeric(texts: pd.Series, has_gaps: bool) -> pd.Series:
    if has_gaps:  # As floats, the code 189 would be written as 189.0.
        return pd.to_numeric(texts.mask(texts == MISSING), dtype_backend="numpy_nullable")
    return pd.to_numeric(texts)
