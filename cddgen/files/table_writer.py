"""Writes a stream of tables to one file, of the type that its name ends in."""

import contextlib
import csv
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from cddgen.errors import UserError
from cddgen.files.atomic import replacing
from cddgen.files.cells import protect
from cddgen.files.formats import EXCEL_TYPES, JSON_TYPES, PARQUET_TYPES
from cddgen.files.text import file_type, open_file, writing

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL = 1_048_576, 16_384, 32_767


def holds_lists(path: Path | None) -> bool:
    return path is not None and file_type(path) in JSON_TYPES + PARQUET_TYPES


def write_tables(
    tables: Iterable[pd.DataFrame],
    path: Path | None,
    *,
    header: bool = True,
    basket_separator: str | None = None,
) -> None:
    """Writes to `path`, or as CSV to standard output.

    With `basket_separator`, the last column holds lists, which text and Excel spread over cells.
    """
    kind = file_type(path) if path else ".csv"
    delimiter = "\t" if kind in (".tsv", ".tab") else basket_separator or ","
    ragged = basket_separator is not None
    if kind in EXCEL_TYPES[1:]:
        raise UserError(f"Cannot write {kind} files. Use .xlsx, .csv, .tsv, .parquet or .json.")
    if path and (kind in PARQUET_TYPES or kind == ".xlsx"):
        with replacing(path) as draft, open_file(draft, "wb") as stream:
            if kind in PARQUET_TYPES:
                write_parquet(tables, stream)
            else:
                write_excel(tables, stream, header, ragged)
        return
    with writing(path) as stream:
        if kind in JSON_TYPES:
            write_json(tables, stream, kind != ".json", ragged)
        else:
            write_delimited(tables, stream, delimiter, header, ragged)


def cell_rows(table: pd.DataFrame, ragged: bool) -> Iterator[Sequence[object]]:
    filled = (c.astype(object).where(c.notna(), None) if c.hasnans else c for _, c in table.items())
    rows = zip(*(column.tolist() for column in filled), strict=True)
    return ([*row[:-1], *row[-1]] for row in rows) if ragged else rows


def protected(column: pd.Series) -> pd.Series:
    if column.dtype != object:
        return protect(column) if isinstance(column.dtype, pd.StringDtype) else column
    if all(isinstance(cell, list) for cell in column):
        names = pd.Series(list(set(itertools.chain.from_iterable(column))), dtype=str)
        changed = {old: new for old, new in zip(names, protect(names), strict=True) if old != new}
        return column.map(lambda row: [changed.get(n, n) for n in row]) if changed else column
    return protect(column.astype(str))


def write_delimited(
    tables: Iterable[pd.DataFrame], stream: IO[str], delimiter: str, header: bool, ragged: bool
) -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    for number, table in enumerate(tables):
        if header and number == 0:
            writer.writerow(protect(pd.Series(table.columns, dtype=str)))
        safe = pd.DataFrame({n: protected(column) for n, (_, column) in enumerate(table.items())})
        writer.writerows(row or [""] for row in cell_rows(safe, ragged))


def distinctly_named(table: pd.DataFrame) -> pd.DataFrame:
    """JSON and Parquet cannot hold two columns of one name, so the later ones get underscores."""
    names: list[str] = []
    for name in table.columns:
        while name in names:
            name += "_"
        names.append(name)
    return table.set_axis(names, axis=1)


def write_json(tables: Iterable[pd.DataFrame], stream: IO[str], lines: bool, ragged: bool) -> None:
    before = "" if lines else "[\n"
    for table in map(distinctly_named, tables):
        for row in cell_rows(table, ragged):
            record = row if ragged else dict(zip(table.columns, row, strict=True))
            stream.write(before + json.dumps(record, ensure_ascii=False, default=plain))
            before = "\n" if lines else ",\n"
    stream.write("\n" if lines else "[]\n" if before == "[\n" else "\n]\n")


def plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def write_parquet(tables: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    from pyarrow import parquet

    with contextlib.ExitStack() as stack:
        writer = None
        for table in map(distinctly_named, tables):
            part = pa.Table.from_pandas(table, preserve_index=False)
            writer = writer or stack.enter_context(parquet.ParquetWriter(stream, part.schema))
            writer.write_table(part.cast(writer.schema))


def write_excel(
    tables: Iterable[pd.DataFrame], stream: IO[bytes], header: bool, ragged: bool
) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(stream, options) as book:
        sheet, line = book.add_worksheet(), itertools.count()
        # Even with formulas off, the library takes "{=...}" for one.
        sheet.add_write_handler(str, lambda into, *cell: into.write_string(*cell))
        for number, table in enumerate(tables):
            top = [list(table.columns)] if header and number == 0 else []
            for row in itertools.chain(top, cell_rows(table, ragged)):
                if sheet.write_row(next(line), 0, row):
                    raise UserError(
                        f"An Excel sheet holds {EXCEL_ROWS:,} rows, {EXCEL_COLUMNS:,} columns and "
                        f"{EXCEL_CELL:,} characters a cell. Write .csv or .parquet instead."
                    )
