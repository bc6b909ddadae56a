"""Tables that pass through: every row and column comes back as it was, with new columns added."""

import dataclasses
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from cddgen.files.atomic import StrPath
from cddgen.files.cells import as_text, tidy
from cddgen.files.formats import Delimited, Grid, open_source
from cddgen.files.tables import (
    Header,
    column_name,
    likely_header,
    named_header,
    read_table,
    rows_under,
)

PART_ROWS = 32_768
PART_CHARACTERS = 2**24
Table: TypeAlias = StrPath | pd.DataFrame


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def whole_table(
    source: Table, wanted: Sequence[str], encoding: str | None = None, *, may_be_empty: bool = False
) -> pd.DataFrame:
    opened = (
        source if isinstance(source, pd.DataFrame) else open_source(Path(source), None, encoding)
    )
    return read_table(opened, wanted, may_be_empty=may_be_empty)


def texts(table: pd.DataFrame, column: str) -> list[str]:
    return [as_text(cell) for cell in table[column_name(table, column)].tolist()]


def table_parts(
    source: Table, wanted: Sequence[str], encoding: str | None = None
) -> Iterator[pd.DataFrame]:
    """At least one part, which may be empty. Delimited text is never held whole."""
    opened: Grid | pd.DataFrame
    if isinstance(source, pd.DataFrame):
        opened = source
    else:
        opened = open_source(Path(source), encoding=encoding, stream=True)
    if isinstance(opened, pd.DataFrame):
        table = read_table(opened) if is_path(source) else opened
        for first in range(0, max(len(table), 1), PART_ROWS):
            yield table.iloc[first : first + PART_ROWS]
        return
    header = named_header(opened, wanted) or likely_header(opened)
    rows = rows_under(exactly(opened, header), header, keep_gaps=True)
    names, part = [tidy(name) for name in header.names], next_part(rows)
    yield pd.DataFrame(part, columns=names, dtype=str)
    while part := next_part(rows):
        yield pd.DataFrame(part, columns=names, dtype=str)


def exactly(grid: Grid, header: Header) -> Grid:
    """Spaces after a delimiter belong to the cell, unless the header has them too."""
    if not isinstance(grid, Delimited):
        return grid
    top = itertools.islice(grid.lines(), header.line + 1)
    return dataclasses.replace(grid, keep_spaces=header.way + " " not in list(top)[-1])


def next_part(rows: Iterator[list[str]]) -> list[list[str]]:
    part, size = [], 0
    for row in itertools.islice(rows, PART_ROWS):
        part.append(row)
        # A cell costs Python about as much as 60 characters.
        if (size := size + sum(map(len, row)) + 60 * len(row)) > PART_CHARACTERS:
            break
    return part


def with_columns(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """A column whose name is taken by a new one is kept with the suffix `_raw`."""
    taken = {name.casefold() for name in added.columns}

    def free(name: object) -> object:
        if not (isinstance(name, str) and name.casefold() in taken):
            return name
        return next(new for n in itertools.count(1) if (new := name + "_raw" * n) not in table)

    return pd.concat([table.rename(columns=free), added.set_axis(table.index)], axis=1)
