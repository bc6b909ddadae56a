"""Reads sets: text, then a table, then its layout, then clean names. A file is read once."""

import os
from pathlib import Path

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded, values_of
from cddgen.files.excel import EXCEL_TYPES
from cddgen.files.grid import TOP_ROWS, Grid
from cddgen.files.tables import column_name
from cddgen.files.text import file_type
from cddgen.records import baskets, lists, spread, tabular, wide
from cddgen.records.layouts import Layout
from cddgen.records.opening import (
    Data,
    finished,
    has_items_column,
    is_matrix,
    open_data,
    read_source,
    table_in,
)
from cddgen.records.options import EVERY_COLUMN, ITEMS, ReadOptions, Unclear
from cddgen.records.records import Records
from cddgen.records.refusals import shown_readings

Reading = ReadOptions  # Goes once its last users have moved to the new name.


def read_sets(data: Data, options: ReadOptions) -> Records:
    if is_matrix(data, options):
        return finished(wide.read_matrix(data, options), options)
    if options.names is not None:
        raise UserError("`names` is for the columns of a NumPy or SciPy matrix.")
    if not isinstance(data, str | os.PathLike) and (options.sheet or options.delimiter):
        raise UserError("A sheet and a delimiter are for files, and this data is not one.")
    if "list" in (options.types or {}).values() and options.layout is None:
        options = options.but(layout="list")
    source = open_data(data, options)
    try:
        return finished(read_source(source, options), options)
    except Unclear as unclear:
        readings = shown_readings(source, unclear.choices, options)
        raise UserError("\n".join([str(unclear), *readings])) from None


def read_like(
    data: Data, layout: Layout, encoding: str | None = None, sheet: str | None = None
) -> Records:
    """Ids and labels are optional, and a list column named "items" serves for any layout.

    `sheet` applies if `data` is a workbook, since one option can stand for several files.
    """
    is_workbook = isinstance(data, str | os.PathLike) and file_type(Path(data)) in EXCEL_TYPES
    options = ReadOptions(
        encoding=encoding,
        sheet=sheet if is_workbook else None,
        keep_case=layout.keep_case,
        missing=layout.missing,
        infer_people=False,
    )
    if is_matrix(data, options.but(layout=None if layout.kind == "wide" else "list")):
        return finished(wide.read_matrix(data, options), options)
    if layout.kind == "baskets":
        named = options.but(separator=layout.separator)
    elif layout.header:
        named = options.but(items=layout.items or None, labels=[*layout.columns, ITEMS])
    else:
        named = options.but(items=layout.items or None)
    source = open_data(data, named)

    is_bare = isinstance(source, Grid) and not (layout.header or has_items_column(source.top))
    if isinstance(source, Grid) and is_bare and layout.kind == "baskets":
        items = None if layout.ignored else EVERY_COLUMN
        person = [name for name in layout.person if name in layout.ids]
        options = options.but(items=items, id=layout.ids, labels=layout.labels, person=person)
        records = baskets.read_baskets(source, options)
    else:
        table = table_in(source, named.but(header=not is_bare))
        if is_bare and layout.kind != "wide" and table.shape[1] == len(layout.columns):
            table.columns = pd.Index(layout.columns)  # A sample lacks the columns left out.
        records = read_table_like(table, layout, options)
    types = {name: kind for name, kind in layout.types.items() if name in records.layout.labels}
    return finished(records, options.but(types=types))


def read_table_like(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> Records:
    present = set(map(folded, table.columns)) - {""}
    options = options.but(
        id=layout.ids if present.issuperset(map(folded, layout.ids)) else (),
        person=layout.person if present.issuperset(map(folded, layout.person)) else (),
        labels=[name for name in layout.labels if folded(name) in present],
    )
    has_own_items = not present.isdisjoint(map(folded, [layout.items, *layout.spread]))
    items = ITEMS if ITEMS in present and not has_own_items else layout.items
    named = tabular.named_columns(table, options)

    if layout.kind == "wide" and items != ITEMS:
        candidates = wide.read_candidates(table.head(TOP_ROWS), [*named.named, *layout.ignored])
        names = [
            table.columns[place]
            for place, column in candidates.items()
            if column.is_numeric or column.mostly_flags
        ]
        return wide.read_wide(table, named, options.but(layout="wide"), names)
    if layout.kind == "spread" and items != ITEMS:
        columns = [name for name in layout.spread if folded(name) in present] or layout.spread
        return spread.read_spread(table, named, [column_name(table, name) for name in columns])
    items = column_name(table, items)
    if layout.kind == "long" and has_own_items and options.id_columns:
        quantity = layout.quantity if folded(layout.quantity) in present else None
        return tabular.read_columns(
            table, options.but(items=items, layout="long", quantity=quantity)
        )
    mark = lists.mark_of(layout.separator)
    has_same_mark = any(isinstance(cell, str) and mark in cell for cell in values_of(table[items]))
    separator = layout.separator if has_same_mark else None
    return tabular.read_columns(table, options.but(items=items, layout="list", separator=separator))
