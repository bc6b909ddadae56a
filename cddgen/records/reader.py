"""Reads sets: text, then a table, then its layout, then clean names. A file is read once."""

import os
from collections.abc import Sequence
from typing import Any

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded, values_of
from cddgen.files.delimited import ONE_COLUMN
from cddgen.files.grid import TOP_ROWS, Grid
from cddgen.files.sources import is_workbook
from cddgen.files.tables import column_name
from cddgen.records import baskets, lists, spread, tabular, whole_tables, wide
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


def read_sets(data: Data, options: ReadOptions) -> Records:
    if is_matrix(data, options):
        return finished(wide.read_matrix(data, options), options)
    if options.names is not None:
        raise UserError("`names` is for the columns of a NumPy or SciPy matrix.")
    if not isinstance(data, str | os.PathLike) and (options.sheet or options.delimiter):
        raise UserError("A sheet and a delimiter are for files, and this data is not one.")
    is_one_list = options.layout is None and not options.all_columns
    if "list" in (options.types or {}).values() and is_one_list:
        options = options.but(layout="list")
    source = open_data(data, options)
    try:
        return finished(read_source(source, options), options)
    except Unclear as unclear:
        readings = shown_readings(source, unclear.choices, options)
        raise UserError("\n".join([str(unclear), *readings])) from None


def read_like(
    data: Data,
    layout: Layout,
    encoding: str | None = None,
    sheet: str | None = None,
    names: Any = None,
    *,
    free_text: bool = False,
) -> Records:
    """Reads test rows, a sample or queries, which have the layout of data that was read before.

    Ids and labels are optional, and a list column named "items" serves for any layout. `sheet`
    applies to a workbook and `names` to a matrix, since one option can stand for several inputs.
    Cells of `free_text` may hold sentences, so it is no error if their separator is unclear.
    """
    options = ReadOptions(
        encoding=encoding,
        sheet=sheet if is_workbook(data) else None,
        keep_case=layout.keep_case,
        missing=layout.missing,
        infer_people=False,
    )
    if is_matrix(data, options.but(layout="wide" if layout.kind == "wide" else "list")):
        if names is None and not (layout.by_place and layout.header):
            raise UserError("The items have names, and a matrix has none. Give a DataFrame.")
        return finished(wide.read_matrix(data, options.but(names=names)), options)

    if layout.kind == "baskets":
        opening = options.but(separator=layout.separator)
    else:
        wanted = [*layout.columns, ITEMS] if layout.header else []
        opening = options.but(items=layout.items or None, labels=wanted)
    source = open_data(data, opening)
    if not isinstance(source, Grid) or layout.header or has_items_column(source.top):
        records = read_table_like(table_in(source, opening), layout, options, free_text)
    elif layout.kind == "baskets":
        records = read_baskets_like(source, layout, options)
    else:
        records = read_table_like(bare_table_like(source, layout), layout, options)
    types = {name: kind for name, kind in layout.types.items() if name in records.layout.labels}
    return finished(records, options.but(types=types))


def read_baskets_like(grid: Grid, layout: Layout, options: ReadOptions) -> Records:
    options = options.but(
        items=None if layout.ignored else EVERY_COLUMN,
        id=layout.ids,
        person=[name for name in layout.person if name in layout.ids],
        labels=layout.labels,
        separator=layout.separator if grid.delimiter == ONE_COLUMN else None,
    )
    return baskets.read_baskets(grid, options)


def bare_table_like(grid: Grid, layout: Layout) -> pd.DataFrame:
    """A table without a header. A sample lacks the columns that were left out."""
    mark = lists.mark_of(layout.separator)
    cells = (cell for row in grid.top for cell in row)
    if len(layout.columns) == 1 and grid.delimiter == mark and not any(mark in c for c in cells):
        # A lone list column, whose separator was taken for the file's delimiter.
        grid = Grid.of(grid.name, ([mark.join(row)] if row else [] for row in grid.rows), mark)
    table = table_in(grid, ReadOptions(header=False))
    if layout.kind != "wide" and table.shape[1] == len(layout.columns):
        table.columns = pd.Index(layout.columns)
    return table


def read_table_like(
    table: pd.DataFrame, layout: Layout, options: ReadOptions, free_text: bool = False
) -> Records:
    present = set(map(folded, table.columns)) - {""}
    options = options.but(
        id=layout.ids if present.issuperset(map(folded, layout.ids)) else (),
        person=layout.person if present.issuperset(map(folded, layout.person)) else (),
        labels=[name for name in layout.labels if folded(name) in present],
    )
    if layout.kind == "table":
        return read_lists_like(table, layout, options)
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
    cells = values_of(table[items])
    separator = separator_like(cells, layout.separator)
    if free_text and separator is None and len(lists.likely_styles(cells)) > 1:
        separator = lists.USUAL
    return tabular.read_columns(table, options.but(items=items, layout="list", separator=separator))


def read_lists_like(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> Records:
    """A query need not have every list, and its column "items" can name the items of any."""
    present, parts = set(map(folded, table.columns)), {}
    for name, part in layout.parts.items():
        is_wide = part.kind == "wide"
        if is_wide or not present.isdisjoint(map(folded, part.columns)):
            parts[name] = read_table_like(table, part, options)
    if layout.parts and not parts:
        items = column_name(table, ITEMS if ITEMS in present else next(iter(layout.parts)))
        return tabular.read_columns(table, options.but(items=items, layout="list"))
    return whole_tables.joined(table, tabular.named_columns(table, options), parts)


def separator_like(cells: Sequence[object], known: str) -> str | None:
    """The `known` separator, or None if the cells are plainly written in another style."""
    mark = lists.mark_of(known)
    if any(isinstance(cell, str) and mark in cell for cell in cells):
        return known
    if not lists.likely_styles(cells):
        return lists.USUAL
    if lists.is_unmistakable(known):
        return None
    # A query with one item shows no separator, and that item's name can hold a comma.
    return known if lists.holds_lists(cells) is False else None
