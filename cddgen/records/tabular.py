"""From a table with named columns to its sets, in whichever layout it has."""

import dataclasses

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import LIST_TYPES, folded, numbered, values_of
from cddgen.files.grid import TOP_ROWS
from cddgen.files.separators import share_holding
from cddgen.files.tables import column_name
from cddgen.records import keys, lists, long, spread, wide
from cddgen.records.layouts import Layout
from cddgen.records.options import ITEMS, ReadOptions, Unclear, as_tuple
from cddgen.records.records import Records, listed_sets

NUMERIC_KINDS = ("integer", "floating", "mixed-integer-float", "decimal")
TIME_KINDS = ("datetime64", "datetime")


def read_columns(table: pd.DataFrame, options: ReadOptions) -> Records:
    layout = named_columns(table, options)
    columns = item_columns(table, layout, options)
    if set(columns or ()) & set(layout.named):
        raise UserError("A column can be only one of the items, the id and a label.")
    if columns is not None and len(columns) == 1 and options.layout != "wide":
        return read_item_column(table, layout, columns[0], options)

    if options.quantity or options.layout in ("list", "long"):
        raise Unclear("Name the one column that holds the items with --items.")
    top = table.head(TOP_ROWS)
    if options.layout == "wide" or wide.is_wide(top[columns] if columns else top, layout.named):
        return wide.read_wide(table, layout, options, columns)
    if columns is None:
        columns = lone_family(table, layout)
    elif options.items and "*" in options.items:
        columns = spread.without_keys(table, columns)
    if not columns:
        names = list(table.columns[:30])
        raise Unclear(f"It is not clear where the items are. Name them with --items: {names}.")
    cells = [cell for name in columns for cell in values_of(top[name])]
    if options.separator or lists.holds_lists(cells):
        raise Unclear(
            "Each column of a spread list holds one item, and has no separator. For several "
            "lists, give --items for each.",
            [options.but(items=columns)],
        )
    return spread.read_spread(table, layout, columns)


def named_columns(table: pd.DataFrame, options: ReadOptions) -> Layout:
    """The layout as far as the options tell it, in the table's own spellings."""
    ids = list(dict.fromkeys(column_name(table, name) for name in options.id_columns))
    labels = list(dict.fromkeys(column_name(table, name) for name in options.label_columns))
    person = [column_name(table, name) for name in as_tuple(options.person)]
    if set(person) & set(labels):
        raise UserError("A person's key cannot be a label, since no sample may hold it.")
    if ids and set(ids) <= set(labels):
        raise UserError("A column can be only one of the items, the id and a label.")
    return Layout(
        kind="list",
        columns=[name for name in table.columns if name in ids + labels],
        items="",
        ids=ids,
        labels=labels,
        person=person,
        quantity=options.quantity and column_name(table, options.quantity),
        header=options.header,
        numeric=[name for name in labels if is_numeric(table[name])],
        timestamps=[name for name in labels if pd.api.types.infer_dtype(table[name]) in TIME_KINDS],
        keep_case=options.keep_case,
        missing=options.missing,
    )


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" or pd.api.types.infer_dtype(column) in NUMERIC_KINDS


def item_columns(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> list[str] | None:
    if options.items is not None:
        return spread.item_columns(table, options.items, layout.named)
    if options.layout != "wide" and ITEMS in map(folded, table.columns):
        return [column_name(table, ITEMS)]
    return None


def lone_family(table: pd.DataFrame, layout: Layout) -> list[str]:
    """Numbered columns, where the table has no others that could hold the items."""
    others = [name for name in table.columns if name and name not in layout.named]
    return others if spread.numbered_families(others) == [others] else []


def read_item_column(
    table: pd.DataFrame, layout: Layout, items: str, options: ReadOptions
) -> Records:
    columns = [name for name in table.columns if name in (*layout.columns, items)]
    layout = dataclasses.replace(layout, items=items, columns=columns)
    if options.quantity and options.layout not in (None, "long"):
        raise UserError("--quantity is for a long table, with one row for each item.")
    if options.quantity or options.layout == "long" or is_long(table, layout, options):
        if not layout.ids:
            raise Unclear(f"One row per item needs an --id column: {list(table.columns[:30])}.")
        return long.read_long(table, layout)
    cells = values_of(table[items])
    style = lists.list_style(cells, options)
    sets, names = listed_sets(lists.split_cells(cells, style))
    if options.layout is None and sets.sizes.max() <= 1 and could_group_rows(table, layout):
        reason = f"Each row has one item in {items!r}, as in a long table, which needs --id."
        raise Unclear(reason, [options.but(layout="list")])
    layout = dataclasses.replace(layout, separator=style)
    return Records(sets=sets, names=names, table=table, layout=layout)


def could_group_rows(table: pd.DataFrame, layout: Layout) -> bool:
    """Whether a column that is left out has values that repeat, as an id's do in a long table."""
    others = (column for name, column in table.items() if name not in layout.columns)
    return any(1 < len(numbered(column.astype(str))[1]) < len(table) for column in others)


def is_long(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> bool:
    """Where ids repeat, a row is one item, unless the cells are plainly lists."""
    if options.layout == "list" or not layout.ids:
        return False
    if keys.key_numbers(table, layout.ids).max() + 1 == len(table):
        return False
    cells = values_of(table[layout.items])
    if options.separator and not any(isinstance(cell, LIST_TYPES) for cell in cells):
        return not share_holding(lists.inspected(cells), lists.mark_of(options.separator))
    are_lists = lists.holds_lists(cells)
    if are_lists is None:
        raise Unclear(
            f"Ids repeat, as with one row per item, but cells of {layout.items!r} look like lists.",
            [options.but(layout="list"), options.but(layout="long")],
        )
    return not are_lists
