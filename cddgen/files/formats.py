"""Opens each file type as named columns, or as bare rows whose header is yet to be found."""

import csv
import dataclasses
import io
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import as_text, unprotect
from cddgen.files.text import PIECE, file_type, lines_of, read_bytes, read_text, stream_text

DELIMITERS = (",", "\t", ";", "|")
EXCEL_TYPES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_TYPES = (".json", ".jsonl", ".ndjson")
PARQUET_TYPES = (".parquet", ".pq")
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')
LONGEST_CELL = 2**24


@dataclasses.dataclass(frozen=True)
class Delimited:
    """Text whose delimiter is one of `ways`. Each call of `lines` starts again from its top."""

    name: str
    lines: Callable[[], Iterator[str]]
    ways: tuple[str, ...]
    keep_spaces: bool = False

    def rows(self, delimiter: str) -> Iterator[list[str]]:
        """A blank line gives no cells. A line of two quotes gives one empty cell."""
        csv.field_size_limit(LONGEST_CELL)
        protected, line = False, 1

        def watched(text: str) -> str:
            nonlocal protected
            protected = protected or "'" in text
            return "\n" if text.isspace() and not self.keep_spaces else text

        # Unless strict, a stray quote would swallow the rows after it without a word.
        reader = csv.reader(
            map(watched, self.lines()),
            delimiter=delimiter,
            skipinitialspace=not self.keep_spaces,
            strict=True,
        )
        try:
            for row in reader:
                yield [cell and unprotect(cell) for cell in row] if protected else row
                protected, line = False, reader.line_num + 1
        except csv.Error as error:
            raise UserError(
                f"Cannot read {self.name}: check the quotes on line {line} ({error})."
            ) from None


@dataclasses.dataclass(frozen=True)
class Sheets:
    """Rows that are split into cells already. Each of `ways` names a sheet."""

    name: str
    sheets: dict[str, list[list[str]]]

    @property
    def ways(self) -> tuple[str, ...]:
        return tuple(self.sheets)

    def rows(self, sheet: str) -> Iterator[list[str]]:
        return iter(self.sheets[sheet])


Grid = Delimited | Sheets


def open_source(
    path: Path, delimiter: str | None = None, encoding: str | None = None, *, stream: bool = False
) -> Grid | pd.DataFrame:
    """With `stream`, delimited text is read from the file again and again, and never held."""
    kind = file_type(path)
    if kind in JSON_TYPES:
        return open_json(path, read_text(path, encoding))
    if kind in PARQUET_TYPES or kind in EXCEL_TYPES:
        data = io.BytesIO(read_bytes(path))
        try:
            return pd.read_parquet(data) if kind in PARQUET_TYPES else open_excel(path, data)
        except Exception as error:  # The two readers share no narrower class.
            raise UserError(f"Cannot read {path} as a {kind} file: {error}") from None
    text = None if stream and path.is_file() else read_text(path, encoding)

    def lines(skipped: int = 0) -> Iterator[str]:
        if text is None:
            return itertools.islice(lines_of(stream_text(path, encoding)), skipped, None)
        pieces = (text[first : first + PIECE] for first in range(0, len(text), PIECE))
        return itertools.islice(lines_of(pieces), skipped, None)

    first = next(lines(), "")
    if hint := EXCEL_HINT.match(first):
        delimiter = delimiter or hint[1]
    if delimiter and len(delimiter) != 1:
        raise UserError(f"The delimiter of {path} must be one character, not {delimiter!r}.")
    if first.startswith("```"):
        raise UserError(f"{path} starts with a Markdown code fence. Delete the ``` lines.")
    ways = (delimiter,) if delimiter else DELIMITERS
    return Delimited(str(path), lambda: lines(bool(hint)), ways)


def open_excel(path: Path, data: io.BytesIO) -> Sheets:
    book = pd.read_excel(
        data, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    return Sheets(
        str(path),
        {
            str(name): [row if any(row) else [] for row in sheet.map(as_text).to_numpy().tolist()]
            for name, sheet in book.items()
        },
    )


def json_values(path: Path, text: str) -> list:
    """The one value of a JSON file, or each value of a JSON Lines file."""
    decoder, values, gap = json.JSONDecoder(), [], re.compile(r"\S")
    try:
        end = 0
        while start := gap.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise UserError(f"Cannot read {path} as JSON: {error}.") from None
    return values


def open_json(path: Path, text: str) -> Sheets | pd.DataFrame:
    """Takes an array of records or of baskets, one of either a line, or an object of columns."""
    values: Any = json_values(path, text)
    if len(values) == 1 and (file_type(path) == ".json" or holds_rows(values[0])):
        values = values[0]
    if isinstance(values, dict):
        wrapped = [part for part in values.values() if holds_rows(part, dict)]
        if len(wrapped) == 1:
            values = wrapped[0]
        elif all(isinstance(part, dict | list) for part in values.values()):
            return pd.DataFrame({k: pd.Series(v, dtype=object) for k, v in values.items()})
    if holds_rows(values, dict):
        return pd.DataFrame(values, dtype=object).infer_objects()
    if holds_rows(values, list):
        return Sheets(str(path), {"": [[as_text(cell) for cell in row] or [""] for row in values]})
    raise UserError(f"{path} holds no rows: expected JSON objects, or arrays of items.")


def holds_rows(value: object, kind: type | tuple[type, ...] = (dict, list)) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(r, kind) for r in value)
