"""From rows of cells to a table with named columns."""

import datetime
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import column_of, find_name, tidy
from cddgen.files.grid import Grid, is_blank


def rows_from(
    grid: Grid, first_line: int, width: int, *, keep_gaps: bool = False
) -> Iterator[list[Any]]:
    """The rows that hold something, each `width` cells wide.

    With `keep_gaps`, a lone column's blank lines between others are empty cells.
    """
    empty = "" if grid.delimiter else None
    gaps: list[list[Any]] = []
    for number, row in itertools.islice(enumerate(grid.rows, 1), first_line, None):
        if is_blank(row) and not (width == 1 and row == [""]):
            if keep_gaps and width == 1:
                gaps.append(row[:1] or [empty])
            continue
        if len(row) > width and not is_blank(row[width:]):
            advice = f" Put quotes around any cell that holds {grid.delimiter!r}."
            raise UserError(
                f"Row {number} of {grid.name} has {len(row)} cells, but there are {width} columns."
                + (advice if grid.delimiter else "")
            )
        yield from gaps
        gaps.clear()
        yield row if len(row) == width else (row + [empty] * width)[:width]


def table_of(grid: Grid, rows: Sequence[list[Any]], names: Sequence[str]) -> pd.DataFrame:
    """Cells from a text file stay text, and the others keep their types."""
    if grid.delimiter or not rows:
        return pd.DataFrame(rows, columns=names, dtype=str)
    columns = [column_of(in_one_kind_of_date(values)) for values in zip(*rows, strict=True)]
    return pd.concat(columns, axis=1).set_axis(names, axis=1)


def in_one_kind_of_date(values: Sequence[object]) -> Sequence[object]:
    """A workbook gives midnight as a date, even among other times."""
    if datetime.datetime not in set(map(type, values)):
        return values
    midnight = datetime.time()
    return [
        datetime.datetime.combine(value, midnight) if type(value) is datetime.date else value
        for value in values
    ]


def with_tidy_names(table: pd.DataFrame) -> pd.DataFrame:
    """A named index is a column like the others."""
    is_named = [name is not None and name not in table.columns for name in table.index.names]
    table = table.reset_index(drop=not any(is_named))
    return table.set_axis([tidy(name) for name in table.columns], axis=1)


def without_empty_margins(table: pd.DataFrame) -> pd.DataFrame:
    """Drops the columns that have neither a name nor a value, as after a trailing delimiter."""
    used = [bool(name) or not is_blank(column.dropna().tolist()) for name, column in table.items()]
    return table.loc[:, used]


def column_name(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of `name`."""
    return table.columns[find_name("column", name, list(table.columns))]
