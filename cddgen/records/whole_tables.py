"""A table's columns, before its layout is read: several lists or none, and `--all-columns`."""

import collections
import dataclasses
from collections.abc import Mapping

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded
from cddgen.files.grid import TOP_ROWS
from cddgen.records import columns, keys, spread, tabular, wide
from cddgen.records.layouts import Layout
from cddgen.records.options import ITEMS, ReadOptions, Unclear
from cddgen.records.records import Records
from cddgen.records.sets import Sets

MOST_FLAG_LABELS = 50


def read_table(table: pd.DataFrame, options: ReadOptions) -> Records:
    if options.all_columns:
        return read_all_columns(table, options)
    if options.more_items or has_no_list(table, options):
        return read_lists(table, options)
    return tabular.read_columns(table, options)


def has_no_list(table: pd.DataFrame, options: ReadOptions) -> bool:
    """Labels are named, and no other column looks as if it were meant for the items."""
    if not options.label_columns or options.items or options.layout or options.quantity:
        return False
    layout, top = tabular.named_columns(table, options), table.head(TOP_ROWS)
    others = top.loc[:, ~top.columns.isin(layout.named) & ~top.columns.duplicated()]
    is_forgotten = len(layout.labels) == 1 and others.shape[1]
    if is_forgotten or ITEMS in map(folded, others.columns) or ids_repeat(table, layout):
        return False
    if wide.is_wide(top, layout.named) or tabular.lone_family(table, layout):
        return False
    return columns.LIST not in roles_of(others, {})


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
    options, layout = options.but(all_columns=False), tabular.named_columns(table, options)
    taken, records, left_out = {"", *layout.named}, table, {}
    for named in options.item_columns:
        taken.update(spread.item_columns(table, named, layout.named))
    has_one_list = options.layout in ("wide", "long") or is_matrix_of_flags(table, layout, options)
    if has_one_list and not options.items:
        taken.update(tabular.read_columns(table, options).names)
    elif len(options.item_columns) == 1 and (ids_repeat(table, layout) or options.quantity):
        # In a long table, a column is judged by the one value that it has for each set.
        first = tabular.read_columns(table, options)
        records, has_one_list = first.table, first.layout.kind == "long"
        taken.update(first.layout.named)
        left_out["differing within a set"] = [name for name in first.varying if name not in taken]
        taken.update(first.varying)

    roles = roles_of(records.loc[:, ~records.columns.isin(taken)], options.types or {})
    labels = roles.pop(columns.LABEL, [])
    lists = [] if has_one_list else roles.pop(columns.LIST, [])
    items = [*options.item_columns, *lists]
    options = options.but(items=items, labels=[*layout.labels, *labels])
    if not (items or options.labels or has_one_list):
        raise UserError("Every column is an id or free text. Keep one with --label or --type.")
    if not (items or has_one_list) and ids_repeat(table, layout):
        raise UserError(
            "Ids repeat. If a row is one item of a set, name the column of items with --items. "
            "If a row is a record of its own, give --person in place of --id."
        )
    if len(items) == 1 or has_one_list:
        read = tabular.read_columns(table, options.but(layout="list") if lists else options)
    else:
        read = read_lists(table, options)
    notes = [
        f"Left out as {role}: {', '.join(map(repr, names))}."
        for role, names in (roles | left_out).items()
        if names
    ]
    layout = dataclasses.replace(read.layout, inferred=labels)
    return dataclasses.replace(read, layout=layout).noting(*notes)


def is_matrix_of_flags(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> bool:
    """A few columns of yes and no are categories. Very many are the items of one list."""
    is_unsaid = not (options.items or options.layout)
    is_broad = table.shape[1] > MOST_FLAG_LABELS
    return is_unsaid and is_broad and wide.is_wide(table.head(TOP_ROWS), layout.named)


def roles_of(table: pd.DataFrame, types: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns' names, by role."""
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise UserError(f"More than one column is named {twice!r}.")
    settled = {
        folded(name): columns.LIST if kind == "list" else columns.LABEL
        for name, kind in types.items()
    }
    roles = collections.defaultdict(list)
    for name in table.columns:
        roles[settled.get(folded(name)) or columns.role_of(name, table[name])].append(name)
    return roles
