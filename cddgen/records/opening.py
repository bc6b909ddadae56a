"""From a file or from memory to rows, and on to a table or to baskets."""

import dataclasses
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import as_text, find_name, folded, tidy, values_of
from cddgen.files.delimited import ONE_COLUMN
from cddgen.files.grid import (
    TOP_ROWS,
    Grid,
    first_full_line,
    header_line,
    header_match,
    without_padding,
)
from cddgen.files.sources import open_source
from cddgen.files.tables import rows_from, table_of, with_tidy_names, without_empty_margins
from cddgen.records import baskets, lists, wide
from cddgen.records.names import with_clean_names
from cddgen.records.options import EVERY_COLUMN, ITEMS, ReadOptions, Unclear
from cddgen.records.people import with_people
from cddgen.records.records import Records
from cddgen.records.whole_tables import read_table


@runtime_checkable
class SparseMatrix(Protocol):
    def tocoo(self) -> Any: ...


type Data = str | os.PathLike[str] | pd.DataFrame | SparseMatrix | Iterable[Any]
type Source = Grid | pd.DataFrame
TOTAL_ROW = re.compile(r"(grand )?totals?:?|All", re.IGNORECASE)


def is_matrix(data: Data, options: ReadOptions) -> bool:
    """An array of numbers could also hold a basket of item numbers in each row."""
    if isinstance(data, SparseMatrix):
        return True
    if isinstance(data, list) and all(isinstance(row, list | np.ndarray) for row in data):
        is_grid = len(set(map(len, data))) == 1 and len(data[0]) > 2
        return is_grid and all(cell in (0, 1) for row in data for cell in row)
    if not isinstance(data, np.ndarray) or data.ndim != 2 or data.dtype.kind not in "biuf":
        return False
    if options.layout is not None or options.names is not None:
        return options.layout not in ("baskets", "list")
    has_repeats = (np.diff(np.sort(data[:TOP_ROWS], axis=1), axis=1) == 0).any()
    if not np.isin(data, (0, 1)).all() and not (has_repeats and (data == 0).any()):
        raise UserError(
            "This array may hold counts, with a column for each item, or a basket of item numbers "
            "in each row. Choose with layout='wide' or layout='baskets'."
        )
    return True


def wanted_names(options: ReadOptions) -> list[str]:
    """The names that the header should hold."""
    if options.layout == "baskets" or not options.header:
        return []
    items = options.items or ("" if options.layout == "wide" else ITEMS)
    names = [items, *items.split(","), *options.more_items, *options.other_columns]
    return [name for name in names if name not in ("", EVERY_COLUMN)]


def open_data(data: Data, options: ReadOptions) -> Source:
    if isinstance(data, pd.DataFrame):
        return with_tidy_names(data)
    if not isinstance(data, str | os.PathLike):
        if not isinstance(data, Iterable) or isinstance(data, dict):
            raise UserError("Give a path, a DataFrame, a matrix or a list of baskets.")
        rows = lists.split_cells(list(data), options.separator or lists.NATIVE)
        cells = pd.Series([list(map(as_text, row)) for row in rows], dtype=object)
        return cells.to_frame(ITEMS)
    separator = None
    has_list_column = options.layout == "list" or options.all_columns
    if options.separator and not has_list_column and options.items in (None, EVERY_COLUMN):
        # Outside a list column, what is between the items is the file's own delimiter.
        mark = lists.mark_of(options.separator)
        separator = mark if len(mark) == 1 and mark not in '"\r\n' else ONE_COLUMN
    source = open_source(
        Path(data),
        wanted_names(options),
        encoding=options.encoding,
        sheet=options.sheet,
        delimiter=options.delimiter,
        separator=separator,
    )
    return source if isinstance(source, Grid) else with_tidy_names(source)


def read_source(source: Source, options: ReadOptions) -> Records:
    if isinstance(source, Grid):
        if is_bare_matrix(source.top, options):
            options = options.but(header=False, layout="wide")
        if holds_baskets(source, options):
            return baskets.read_baskets(source, options)
    elif options.layout == "baskets" and options.items is None:
        options = options.but(items=ITEMS if ITEMS in source.columns else EVERY_COLUMN)
    return read_table(table_in(source, options), options)


def is_bare_matrix(top: list[list[str]], options: ReadOptions) -> bool:
    """Rows of 0 and 1, with no header above them."""
    if options.items or options.layout not in (None, "wide"):
        return False
    rows = [row[len(options.other_columns) :] for row in top[first_full_line(top) :] if any(row)]
    cells = {cell for row in rows for cell in row}
    are_digits = all(cell[:1].isdigit() and (wide.YES(cell) or wide.NO(cell)) for cell in cells)
    return are_digits and len(set(map(len, rows))) == 1 and len(rows[0]) > 1


def has_items_column(top: list[list[str]]) -> bool:
    """A basket could hold an item of that name too, but not at the top and only there."""
    match, line = header_match(top, [ITEMS])
    is_unique = sum(folded(cell) == ITEMS for row in top if row != top[line] for cell in row) <= 1
    return bool(match.names_found) and is_unique and line <= first_full_line(top) + 2


def holds_baskets(grid: Grid, options: ReadOptions) -> bool:
    if options.layout not in (None, "baskets") or options.items not in (None, EVERY_COLUMN):
        return False
    if options.all_columns or options.more_items:
        return False
    if options.layout == "baskets" or not options.header:
        return True
    if options.items or options.other_columns or has_items_column(grid.top):
        return False
    if grid.delimiter == " " or (grid.delimiter == ONE_COLUMN and not baskets.has_header(grid.top)):
        return True
    if baskets.looks_like_baskets(grid.top):
        return True
    header = grid.top[first_full_line(grid.top)]
    if any(len(without_padding(row)) > len(header) for row in grid.top):
        reason = f"{grid.name} is not a table: some lines have more cells than the first."
        raise Unclear(reason, [options.but(layout="baskets")])
    return False


def table_in(source: Source, options: ReadOptions) -> pd.DataFrame:
    """The table under the header. Without one, columns are named "1", "2" and so on."""
    if isinstance(source, pd.DataFrame):
        table, name = source, "The table"
    else:
        line, name = header_line(source.top, wanted_names(options)), source.name
        if options.header:
            names = source.top[line]
            rows = rows_from(source, line + 1, len(names))
            # Files that were joined end to end repeat their header.
            rows = (row for row in rows if row != names or len(names) == 1)
        else:
            names = [str(place + 1) for place in range(max(map(len, source.top)))]
            rows = rows_from(source, baskets.title_lines(source.top, on_rarity=False), len(names))
        table = without_empty_margins(table_of(source, list(rows), names))
    if table.empty:
        raise UserError(f"{name} has no rows.")
    return without_total_row(table)


def without_total_row(table: pd.DataFrame) -> pd.DataFrame:
    """A pivot table or a report can end with a row that sums the others up."""
    firsts = values_of(table.iloc[:, 0])
    last = firsts[-1]
    if table.shape[1] > 1 and isinstance(last, str) and TOTAL_ROW.fullmatch(last.strip()):
        others = [tidy(str(cell)) for cell in table.iloc[-1, 1:].dropna()]
        if firsts.count(last) == 1 and all(re.fullmatch(r"[-\d.,]*", cell) for cell in others):
            return table.iloc[:-1]
    return table


def finished(records: Records, options: ReadOptions) -> Records:
    """Applies the options that do not depend on the layout."""
    layout, types = records.layout, {}
    for name, kind in (options.types or {}).items():
        listed = [name for own in layout.list_layouts for name in (own.items, *own.spread)]
        columns = listed if kind == "list" else list(layout.labels)
        if folded(name) not in map(folded, columns):
            flag = "--items" if kind == "list" else "--label"
            raise UserError(f"--type makes {name!r} a {kind}, so give that column to {flag} too.")
        if kind != "list":
            types[columns[find_name("label", name, columns)]] = kind
    layout = dataclasses.replace(
        layout, types=types, keep_case=options.keep_case, missing=options.missing
    )
    records = dataclasses.replace(records, layout=layout)
    if layout.kind == "table":
        records = records.with_lists({name: with_clean_names(own) for name, own in records.lists()})
    else:
        records = with_clean_names(records)
    return with_people(records, infer=options.infer_people)
