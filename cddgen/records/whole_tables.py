"""A table's columns, before its layout is read: several lists or none, and `--all-columns`."""

import collections
import dataclasses
from collections.abc import Mapping

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded
from cddgen.files.grid import TOP_ROWS
from cddgen.files.tables import column_name
from cddgen.records import columns, keys, spread, tabular, wide
from cddgen.records.layouts import Layout
from cddgen.records.options import ITEMS, ReadOptions, Unclear
from cddgen.records.records import Records
from cddgen.records.sets import Sets


def read_table(table: pd.DataFrame, options: ReadOptions) -> Records:
    if options.all_columns:
        return read_all_columns(table, options)
    if options.more_items or has_no_list(table, options):
        return read_lists(table, options)
    return tabular.read_columns(table, options)


def has_no_list(table: pd.DataFrame, options: ReadOptions) -> bool:
    """Labels are named, and none of the other columns looks as if it were meant for the items."""
    if not options.label_columns or options.items or options.layout or options.quantity:
        return False
    layout = tabular.named_columns(table, options)
    top = table.head(TOP_ROWS)
    others = top.loc[:, ~top.columns.isin(layout.named) & ~top.columns.duplicated()]
    is_likely_forgotten = len(layout.labels) == 1 and others.shape[1]
    if is_likely_forgotten or ITEMS in map(folded, others.columns) or ids_repeat(table, layout):
        return False
    others = others.drop(columns=[name for name in others if columns.holds_objects(others[name])])
    could_be_items = wide.is_wide(top, layout.named) or tabular.lone_family(table, layout)
    return not (
        could_be_items or any(columns.role_of(*own) == columns.LIST for own in named(others))
    )


def named(table: pd.DataFrame) -> list[tuple[str, pd.Series]]:
    return [(str(name), column) for name, column in table.items()]


def ids_repeat(table: pd.DataFrame, layout: Layout) -> bool:
    return bool(layout.ids) and keys.key_numbers(table, layout.ids).max() + 1 < len(table)


def read_lists(table: pd.DataFrame, options: ReadOptions) -> Records:
    """A row of the table is a record, with each of the lists that the options name."""
    if options.quantity or options.layout in ("long", "baskets"):
        raise UserError("A long table has one column of items. Name it with --items.")
    layout, lists = tabular.named_columns(table, options), {}
    for items in options.item_columns:
        names = spread.item_columns(table, items, layout.named)
        if set(names) & set(layout.named):
            raise UserError("A column can be only one of the items, the id and a label.")
        alone = ReadOptions(
            items=items, header=options.header, keep_case=options.keep_case, missing=options.missing
        )
        if len(names) == 1:
            alone = alone.but(layout="list", separator=options.separator)
        try:
            own = tabular.read_columns(table.loc[:, table.columns.isin(names)], alone)
        except Unclear as unclear:
            raise UserError(f"In {items!r}: {unclear}") from None
        ignored = [name for name in table.columns if name not in names]
        own_layout = dataclasses.replace(own.layout, ignored=ignored)
        lists[names[0] if len(names) == 1 else items] = dataclasses.replace(own, layout=own_layout)
    return joined(table, layout, lists)


def joined(table: pd.DataFrame, layout: Layout, lists: Mapping[str, Records]) -> Records:
    """The layout's `columns` has a list of flags under its name, where its first column was."""
    places = {name: name for name in layout.columns}
    for name, own in lists.items():
        is_wide = own.layout.kind == "wide"
        for column in own.names if is_wide else own.layout.columns:
            if column in places:
                raise UserError(f"The column {column!r} is in two lists.")
            places[column] = name if is_wide else column
        if own.sets.quantities is not None:
            raise UserError(f"{name!r} holds counts, which a table of several lists cannot have.")
    order = list(dict.fromkeys(places[name] for name in table.columns if name in places))
    layout = dataclasses.replace(layout, columns=order)
    return Records(sets=Sets.empty(len(table)), names=[], table=table, layout=layout).with_lists(
        lists
    )


def read_all_columns(table: pd.DataFrame, options: ReadOptions) -> Records:
    options = options.but(all_columns=False)
    layout, left_out = tabular.named_columns(table, options), collections.defaultdict(list)
    settled = {column_name(table, name): kind for name, kind in (options.types or {}).items()}
    taken, records = {"", *layout.named}, table
    for items in options.item_columns:
        taken.update(spread.item_columns(table, items, layout.named))
    if options.layout == "wide" and not options.items:
        taken.update(tabular.read_columns(table, options).names)
    elif len(options.item_columns) == 1 and (ids_repeat(table, layout) or options.quantity):
        # In a long table, a column is judged by the one value that it has for each set.
        first = tabular.read_columns(table, options)
        taken.update([first.layout.quantity or "", *first.varying])
        records = first.table
        left_out["differing within a set"] = [
            own for own in first.varying if own not in layout.named and own != first.layout.quantity
        ]

    found = collections.defaultdict(list)
    repeated = table.columns[table.columns.duplicated()]
    for name, column in named(records):
        if name in repeated and name not in taken:
            raise UserError(f"More than one column is named {name!r}.")
        if name in settled and name not in taken:
            found[columns.LIST if settled[name] == "list" else columns.LABEL].append(name)
        elif name not in taken:
            found[
                columns.ID if name.startswith("Unnamed: ") else columns.role_of(name, column)
            ].append(name)
    labels, lists = found.pop(columns.LABEL, []), found.pop(columns.LIST, [])
    if (records is not table and first.layout.kind == "long") or options.layout == "wide":
        found["further lists"], lists = lists, []
    items = [*options.item_columns, *lists]
    options = options.but(items=items or None, more_items=(), labels=[*layout.labels, *labels])
    if not (items or options.labels or options.layout == "wide"):
        raise UserError("Every column is an id or free text. Keep one with --label or --type.")
    if len(items) == 1 or options.layout == "wide":
        read = tabular.read_columns(
            table, options.but(layout=options.layout or ("list" if lists else None))
        )
    else:
        read = read_lists(table, options)
    notes = [
        f"Left out as {role}: {', '.join(map(repr, names))}."
        for role, names in (found | left_out).items()
        if names
    ]
    layout = dataclasses.replace(read.layout, inferred=labels)
    return dataclasses.replace(read, layout=layout).noting(*notes)
