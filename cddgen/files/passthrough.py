"""Tables that pass through: every value comes back as it was, with new columns added."""

import itertools
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.cells import as_text, values_of
from cddgen.files.grid import header_line
from cddgen.files.sources import open_source
from cddgen.files.tables import (
    column_name,
    rows_from,
    table_of,
    with_tidy_names,
    without_empty_margins,
)

PART_ROWS = 32_768
PART_CHARACTERS = 2**24
CELL_OVERHEAD = 60  # A cell costs Python about as much memory as this many characters.
type Table = StrPath | pd.DataFrame


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def table_parts(
    source: Table | zipfile.Path,
    wanted: Sequence[str],
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[pd.DataFrame]:
    """The table under the header that has the `wanted` columns, in one part or more.

    Delimited text is never held whole. A DataFrame keeps its index and its column names.
    """
    if isinstance(source, pd.DataFrame):
        if sheet is not None:
            raise UserError("A sheet can be chosen only in a workbook, not in a DataFrame.")
        yield from slices(source)
        return
    path = source if isinstance(source, zipfile.Path) else Path(source)
    opened = open_source(path, wanted, encoding=encoding, sheet=sheet, passing_through=True)
    if isinstance(opened, pd.DataFrame):
        yield from slices(with_tidy_names(opened))
        return
    line = header_line(opened.top, wanted)
    names = opened.top[line]
    rows = rows_from(opened, line + 1, len(names), keep_gaps=True)
    if opened.delimiter is None:
        # The types of a sheet's columns depend on all of its rows.
        yield from slices(table_of(opened, list(rows), names))
        return
    yield table_of(opened, next_part(rows), names)
    while part := next_part(rows):
        yield table_of(opened, part, names)


def slices(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for first in range(0, max(len(table), 1), PART_ROWS):
        yield table.iloc[first : first + PART_ROWS]


def next_part(rows: Iterator[list[Any]]) -> list[list[Any]]:
    part, size = [], 0
    for row in itertools.islice(rows, PART_ROWS):
        part.append(row)
        size += sum(map(len, row)) + CELL_OVERHEAD * len(row)
        if size > PART_CHARACTERS:
            break
    return part


def whole_table(
    source: Table | zipfile.Path,
    wanted: Sequence[str],
    encoding: str | None = None,
    sheet: str | None = None,
    *,
    may_be_empty: bool = False,
) -> pd.DataFrame:
    """A table to look things up in, with tidy column names."""
    table = pd.concat(table_parts(source, wanted, encoding, sheet))
    if table.empty and not may_be_empty:
        name = "The table" if isinstance(source, pd.DataFrame) else source
        raise UserError(f"{name} has no rows.")
    return without_empty_margins(with_tidy_names(table))


def texts(table: pd.DataFrame, column: str) -> list[str]:
    return [as_text(cell) for cell in values_of(table[column_name(table, column)])]


def with_columns(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """A column whose name is taken by a new one is kept with the suffix `_raw`."""
    taken = {name.casefold() for name in added.columns}

    def free_name(name: object) -> object:
        if not isinstance(name, str) or name.casefold() not in taken:
            return name
        name += "_raw"
        while name in table.columns:
            name += "_raw"
        return name

    return pd.concat([table.rename(columns=free_name), added.set_axis(table.index)], axis=1)
