"""Parquet. Columns keep Arrow's types from reader to writer, so that none is rounded."""

import io
import itertools
import json
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from cddgen.errors import UserError
from cddgen.files.cells import column_of, values_of
from cddgen.files.json_files import to_json
from cddgen.files.text import Writable

PARQUET_TYPES = (".parquet", ".pq")


def read_parquet(name: str, data: bytes) -> pd.DataFrame:
    try:
        table = pd.read_parquet(io.BytesIO(data), dtype_backend="pyarrow")
        for key, column in table.items():
            if column.dtype == pd.ArrowDtype(pa.json_()):
                cells = [None if text is None else json.loads(text) for text in values_of(column)]
                table[key] = column_of(cells).set_axis(table.index)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise UserError(f"Cannot read {name} as Parquet: {error}") from None
    return table


def arrow_column(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    """Values that no one type holds unchanged, such as 1 and "a", get Parquet's type for JSON."""
    if column.dtype != object:
        return pa.array(column, from_pandas=True)
    values = values_of(column)
    try:
        array = pa.array(values, from_pandas=True)
        if holds_unchanged(array, values):
            return array
    except pa.ArrowException, OverflowError, TypeError, ValueError:
        pass
    return pa.array([None if value is None else to_json(value) for value in values], pa.json_())


def holds_unchanged(array: pa.Array, values: list) -> bool:
    """1 may become 1.0, but true may not, nor may a time lose its zone or an object gain a key."""

    def compared(values: list) -> object:
        def number(text: str) -> tuple[str, object]:
            return "number", json.loads(text)

        return json.loads(to_json(values), parse_int=number, parse_float=number)

    has_empty_object = "struct<>" in str(array.type)  # Parquet cannot write one.
    return not has_empty_object and compared(array.to_pylist()) == compared(values)


def write_parquet(tables: Iterator[pd.DataFrame], stream: Writable) -> None:
    from pyarrow import parquet

    first = next(tables)
    if any(dtype == object for dtype in first.dtypes):  # noqa: E721
        # Only all of such a column's values tell its type. Streamed tables have no such column.
        first = pd.concat([first, *tables])
    parts = (
        pa.table([arrow_column(column) for _, column in table.items()], names=list(table.columns))
        for table in itertools.chain([first], tables)
    )
    first_part = next(parts)
    with parquet.ParquetWriter(stream, first_part.schema) as writer:
        for part in itertools.chain([first_part], parts):
            writer.write_table(part.cast(first_part.schema))
