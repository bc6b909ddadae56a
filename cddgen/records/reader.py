"""Reads sets in any of the four layouts, from a file or from memory."""

import dataclasses
import itertools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.cells import as_text, folded, numbered
from cddgen.files.formats import DELIMITERS, Delimited, Grid, open_source
from cddgen.files.tables import column_name, is_blank, likely_header, named_header, read_table
from cddgen.records import baskets, lists
from cddgen.records.flags import flag_columns, read_flags
from cddgen.records.layouts import KINDS, Layout
from cddgen.records.records import Records, listed_sets, named_sets

Data: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Sequence[Sequence[object]]
ITEMS = "items"  # A column of this name needs no --items.


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user says about a file. Whatever is left out is worked out from the file."""

    items: str | None = None
    id: str | None = None
    labels: Sequence[str] = ()
    layout: str | None = None
    separator: str | None = None
    header: bool = True
    delimiter: str | None = None
    encoding: str | None = None

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.items, self.id, *self.labels) if name is not None]


def label_names(labels: str | Sequence[str]) -> tuple[str, ...]:
    return (labels,) if isinstance(labels, str) else tuple(labels)


def open_data(data: Data, reading: Reading) -> Grid | pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str | os.PathLike):
        # Outside a list column, the only thing between items is the file's own delimiter.
        in_cells = reading.layout == "list" or (reading.items and reading.layout != "long")
        delimiter = reading.delimiter or (None if in_cells else reading.separator)
        return open_source(Path(data), delimiter, reading.encoding)
    rows = [[as_text(item) for item in lists.split_cell(row, lists.NATIVE)] for row in data]
    return pd.DataFrame({ITEMS: pd.Series(rows, dtype=object)})


def read_sets(data: Data, reading: Reading) -> Records:
    if reading.layout not in (None, *KINDS):
        raise unknown("layout", reading.layout, KINDS)
    source = open_data(data, reading)
    if not isinstance(source, pd.DataFrame) and reading.items is None:
        if reading.layout in (None, "list", "long") and reading.header and has_items_column(source):
            return read_sets(data, dataclasses.replace(reading, items=ITEMS))
        if reading.layout == "baskets" or (not reading.layout and holds_baskets(source, reading)):
            return baskets.read_baskets(source, reading.id, reading.labels)
    return read_columns(read_table(source, reading.columns, header=reading.header), reading)


def has_items_column(grid: Grid) -> bool:
    if isinstance(grid, Delimited):  # Its one way may be a list's separator.
        grid = dataclasses.replace(grid, ways=(*grid.ways, *DELIMITERS))
    found = named_header(grid, [ITEMS])
    return found is not None and found.line <= likely_header(grid).line + 2


def holds_baskets(grid: Grid, reading: Reading) -> bool:
    if not reading.header:
        return True
    if reading.columns:
        return False
    header = likely_header(grid)
    top = itertools.islice(grid.rows(header.way), header.line + 1, 2000)
    body = [row for row in top if not is_blank(row)]
    even = [row for row in body if len(row) == len(header.names)]
    if len(even) > len(body) / 2 and is_wide(pd.DataFrame(even, columns=header.names), ()):
        return False
    try:
        way = baskets.basket_way(grid)
    except UserError:
        return False  # Two separators at once: more likely a table with a list column.
    return baskets.looks_like_baskets(baskets.basket_lines(grid, way))


def is_wide(table: pd.DataFrame, others: Sequence[str]) -> bool:
    flagged = flag_columns(table, others)
    marked = sum(numbered(table.iloc[:1000, n])[1] != [""] for n in flagged)
    return marked > (table.shape[1] - len(others)) / 2


def read_columns(table: pd.DataFrame, reading: Reading) -> Records:
    id = None if reading.id is None else column_name(table, reading.id)
    labels = [column_name(table, name) for name in reading.labels]
    items = reading.items
    if items is None and reading.layout != "wide" and ITEMS in map(folded, table.columns):
        items = ITEMS
    items = None if items is None else column_name(table, items)
    named = [name for name in (items, id, *labels) if name is not None]
    if len(set(named)) < len(named):
        raise UserError("A column can be only one of the items, the id and a label.")
    layout = Layout(
        kind=reading.layout or "list",
        columns=[name for name in table.columns if name in named],
        items=items or "",
        id=id,
        labels=labels,
        header=reading.header,
        numeric=[name for name in labels if table[name].dtype.kind in "iuf"],
    )
    if reading.layout == "wide" or (items is None and not reading.layout and is_wide(table, named)):
        return read_wide(table, layout)
    if items is None:
        raise UserError(
            f"Name the column that holds the items with --items: {list(table.columns[:30])}. "
            "If each line is a basket and there is no header, give --layout baskets."
        )
    cells = table[items].tolist()
    if reading.layout == "long" or (not reading.layout and is_long(table, cells, id)):
        return read_long(table, layout)
    style = reading.separator or lists.list_style(cells)
    sets, names = listed_sets([lists.split_cell(cell, style) for cell in cells])
    layout = dataclasses.replace(layout, kind="list", separator=style)
    return Records(sets=sets, names=names, table=table, layout=layout)


def is_long(table: pd.DataFrame, cells: list[object], id: str | None) -> bool:
    """With an id, a table has one row per item, unless its cells are plainly lists."""
    if id is None or any(isinstance(cell, lists.LIST_TYPES) for cell in cells):
        return False
    if len(numbered(table[id])[1]) == len(table):
        return False
    listed = sum(lists.USUAL in as_text(cell) for cell in cells)
    if listed > len(cells) / 2:
        raise UserError(
            f"Ids repeat in {id!r}, as with one row per item, but most cells look like lists. "
            "Choose with --layout list or --layout long."
        )
    return True


def read_long(table: pd.DataFrame, layout: Layout) -> Records:
    if layout.id is None:
        raise UserError(f"One row per item needs an --id column: {list(table.columns[:30])}.")
    codes, ids = numbered(table[layout.id])
    if ids[0] == "":
        raise UserError(f"Data row {np.argmin(codes) + 1} has no {layout.id!r}.")
    rows = pd.factorize(codes)[0]
    firsts = table.iloc[np.unique(rows, return_index=True)[1]].reset_index(drop=True)
    for label in layout.labels:
        # A label is often written on only one of an id's rows.
        places, values = numbered(table[label])
        largest = np.zeros(len(ids), int)
        np.maximum.at(largest, rows, places)
        clashes = (places != largest[rows]) & (np.array(values, object)[places] != "")
        if clashes.any():
            row = np.argmax(clashes)
            raise UserError(
                f"{layout.id} {ids[codes[row]]!r} has two values of {label!r}: "
                f"{values[places[row]]!r} and {values[largest[rows[row]]]!r}. A set has one."
            )
        firsts[label] = np.array(values, object)[largest]
    sets, names = named_sets(rows, table[layout.items], len(ids))
    cells = np.split(np.array(names, object)[sets.ids], sets.offsets[1:-1])
    firsts[layout.items] = [lists.USUAL.join(items) for items in cells]
    layout = dataclasses.replace(layout, kind="long")
    return Records(sets=sets, names=names, table=firsts, layout=layout)


def read_wide(table: pd.DataFrame, layout: Layout) -> Records:
    places = flag_columns(table, layout.columns)
    if not places:
        raise UserError(f"None of these columns holds only 0 and 1: {list(table.columns[:30])}.")
    flags = read_flags(table, places)
    before = sum(name in layout.columns for name in table.columns[: places[0]])
    columns = [*layout.columns[:before], "", *layout.columns[before:]]
    layout = dataclasses.replace(
        layout, kind="wide", columns=columns, items="", flags=flags.spelling
    )
    return Records(sets=flags.sets, names=flags.names, table=table, layout=layout)


def read_like(data: Data, layout: Layout, encoding: str | None = None) -> Records:
    """Reads a file that has the training file's layout. Its id and labels are optional."""
    named = None if layout.kind in ("wide", "baskets") else layout.items
    source = open_data(data, Reading(items=named, encoding=encoding))
    if layout.kind == "baskets" and not isinstance(source, pd.DataFrame):
        if isinstance(source, Delimited) and any(
            layout.separator in line for line in source.lines()
        ):
            source = dataclasses.replace(source, ways=(layout.separator,))
        if not has_items_column(source):
            return baskets.read_baskets(source, layout.id, layout.labels)
    header = layout.header or layout.kind == "baskets"
    table = read_table(source, [name for name in layout.columns if name], header=header)
    present = set(map(folded, table.columns))
    items = layout.items
    if ITEMS in present and folded(items) not in present - {""}:
        items, layout = ITEMS, dataclasses.replace(layout, kind="list")
    id = layout.id if folded(layout.id) in present - {""} else None
    kind = "list" if layout.kind == "baskets" or (layout.kind == "long" and not id) else layout.kind
    mark = layout.separator.strip(" ") or " "
    same_mark = kind == "list" and any(
        isinstance(cell, str) and mark in cell for cell in table[column_name(table, items)]
    )
    reading = Reading(
        items=items or None,
        id=id,
        labels=[name for name in layout.labels if folded(name) in present],
        layout=kind,
        separator=layout.separator if same_mark else None,
    )
    return read_columns(table, reading)
