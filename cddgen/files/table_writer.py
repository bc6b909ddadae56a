"""Writes a stream of tables to one file, of the type that its name ends in."""

import csv
import dataclasses
import decimal
import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.atomic import replacing
from cddgen.files.cells import values_of
from cddgen.files.excel import EXCEL_TYPES, write_excel
from cddgen.files.formulas import FIRST_MARKS, protect
from cddgen.files.json_files import JSON_TYPES, spelt, to_json
from cddgen.files.parquet import PARQUET_TYPES, write_parquet
from cddgen.files.text import Writable, file_type, open_file, writing

READ_ONLY_TYPES = (*EXCEL_TYPES[1:], ".arff", ".zip")


def holds_lists(path: Path | None) -> bool:
    return path is not None and file_type(path) in JSON_TYPES + PARQUET_TYPES


def write_tables(
    tables: Iterable[pd.DataFrame],
    path: Path | None,
    *,
    header: bool = True,
    basket_separator: str | None = None,
) -> None:
    """Writes one table or more to `path`, or as CSV to standard output.

    With `basket_separator`, the last column holds lists, whose items each get a cell.
    """
    kind = file_type(path) if path else ".csv"
    as_baskets = basket_separator is not None
    if kind in READ_ONLY_TYPES:
        raise UserError(f"Cannot write {kind} files. Use .xlsx, .csv, .tsv, .parquet or .json.")
    if path and kind in PARQUET_TYPES:
        with replacing(path) as draft, open_file(draft, "wb") as stream:
            write_parquet(map(distinctly_named, tables), stream)
    elif path and kind == ".xlsx":
        with replacing(path) as draft, open_file(draft, "wb") as stream:
            write_excel(sheet_rows(tables, header, as_baskets), stream)
    elif kind in JSON_TYPES:
        with writing(path) as stream:
            write_json(tables, stream, one_a_line=kind != ".json", as_baskets=as_baskets)
    else:
        delimiter = "\t" if kind in (".tsv", ".tab") else basket_separator or ","
        with writing(path) as stream:
            write_delimited(tables, stream, delimiter, header, as_baskets)


def rows_of(columns: Iterable[list[Any]], as_baskets: bool) -> Iterator[Sequence[Any]]:
    rows = zip(*columns, strict=True)
    return ([*leading, *items] for *leading, items in rows) if as_baskets else rows


def columns_of(table: pd.DataFrame) -> list[list[Any]]:
    return [values_of(column) for _, column in table.items()]


def sheet_rows(
    tables: Iterable[pd.DataFrame], header: bool, as_baskets: bool
) -> Iterator[Sequence[Any]]:
    for number, table in enumerate(tables):
        if header and number == 0:
            yield list(table.columns)
        yield from rows_of(columns_of(table), as_baskets)


def csv_cell(value: object) -> object:
    if value is None or isinstance(value, int | float | decimal.Decimal):
        return value
    return protect(spelt(value))


def csv_cells(column: pd.Series) -> list[Any]:
    cells = values_of(column)
    if isinstance(column.dtype, pd.StringDtype):
        for place in np.flatnonzero(column.str.startswith(FIRST_MARKS, na=False)):
            cells[place] = protect(cells[place])
        return cells
    return cells if column.dtype.kind in "iufb" else list(map(csv_cell, cells))


@dataclasses.dataclass
class UnixLines:
    """`csv` quotes a cell with a carriage return only if its own lines end with one."""

    stream: Writable

    def write(self, line: str) -> int:
        return self.stream.write(line[:-2] + "\n")


def write_delimited(
    tables: Iterable[pd.DataFrame], stream: Writable, delimiter: str, header: bool, as_baskets: bool
) -> None:
    writer = csv.writer(UnixLines(stream), delimiter=delimiter, lineterminator="\r\n")
    protect_item = functools.cache(protect)
    for number, table in enumerate(tables):
        if header and number == 0:
            writer.writerow(map(csv_cell, table.columns))
        as_cells = table.iloc[:, :-1] if as_baskets else table
        columns = [csv_cells(column) for _, column in as_cells.items()]
        if as_baskets:
            columns.append([list(map(protect_item, own)) for own in values_of(table.iloc[:, -1])])
        writer.writerows(row or [""] for row in rows_of(columns, as_baskets))


def distinctly_named(table: pd.DataFrame) -> pd.DataFrame:
    """JSON and Parquet cannot hold two columns of one name, so the later ones get underscores."""
    names: dict[str, None] = {}
    for name in map(str, table.columns):
        while name in names:
            name += "_"
        names[name] = None
    return table.set_axis(list(names), axis=1)


def write_json(
    tables: Iterable[pd.DataFrame], stream: Writable, *, one_a_line: bool, as_baskets: bool
) -> None:
    start, between, end = ("", "\n", "\n") if one_a_line else ("[\n", ",\n", "\n]\n")
    stream.write(start)
    before = ""
    for table in map(distinctly_named, tables):
        names = list(table.columns)
        for row in rows_of(columns_of(table), as_baskets):
            stream.write(
                before + to_json(row if as_baskets else dict(zip(names, row, strict=True)))
            )
            before = between
    stream.write(end)
