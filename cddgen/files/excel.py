"""Excel and OpenDocument workbooks."""

import datetime
import decimal
import io
import logging
import math
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cddgen.errors import UserError
from cddgen.files.cells import find_name
from cddgen.files.grid import Grid, header_match, is_blank
from cddgen.files.json_files import spelt
from cddgen.files.text import Writable

EXCEL_TYPES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
LARGEST_EXACT = 10**15  # Excel keeps 15 digits.
FIRST_DAY = datetime.date(1900, 3, 1)  # Before it, Excel's calendar is a day off.
TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
log = logging.getLogger("cddgen")


class SeveralSheets(UserError):
    """A caller whose file has another flag, or none, gives its own advice after the `problem`."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} Choose one with --sheet, or save it as a file of its own.")
        self.problem = problem


def read_excel(name: str, data: bytes, wanted: Sequence[str], sheet: str | None) -> Grid:
    """The rows of `sheet`, or of the only sheet that could be meant."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = book.sheet_names
        if sheet is not None:
            titles = [titles[find_name("sheet", sheet, titles)]]
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python()
            for title in titles
        }
    except CalamineError as error:
        raise UserError(f"Cannot read {name} as a workbook: {error}.") from None
    grids = {
        title: Grid.of(name, ([cell_value(cell) for cell in row] for row in rows))
        for title, rows in sheets.items()
        if not all(map(is_blank, rows))
    }
    if not grids:
        raise UserError(f"{name} is empty.")

    def evidence(title: str) -> tuple[bool, int]:
        top = grids[title].top
        return sum(map(any, top)) > 1, header_match(top, wanted)[0].names_found

    best = max(map(evidence, grids))
    chosen = [title for title in grids if evidence(title) == best]
    if len(chosen) > 1:
        raise SeveralSheets(f"{name} has data on several sheets: {', '.join(map(repr, chosen))}.")
    if len(grids) > 1:
        others = ", ".join(repr(title) for title in grids if title not in chosen)
        log.info("Read the sheet %r of %s, and not %s.", chosen[0], name, others)
    return grids[chosen[0]]


def cell_value(cell: object) -> object:
    """A workbook holds every number as a float, and an empty cell as empty text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return None if cell == "" else cell


class WholeFloat(float):
    """XlsxWriter formats a float with 16 digits, but it takes 17 to keep every one."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def fits_a_cell(value: Any) -> bool:
    """Whether Excel has a type that holds `value` exactly."""
    if isinstance(value, int):
        return abs(value) < LARGEST_EXACT
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, decimal.Decimal):
        return value.is_finite() and decimal.Decimal(repr(float(value))) == value
    if isinstance(value, datetime.timedelta):
        return value.days >= 0 and not value.microseconds
    if not isinstance(value, datetime.date | datetime.time):
        return False
    if isinstance(value, datetime.date) and value.toordinal() < FIRST_DAY.toordinal():
        return False
    too_fine = getattr(value, "microsecond", 0) % 1000 or getattr(value, "nanosecond", 0)
    return not too_fine and getattr(value, "tzinfo", None) is None


def write_cell(sheet: Any, row: int, column: int, value: Any, formats: dict[type, Any]) -> int:
    """Returns XlsxWriter's status, which is 0 unless a limit is passed."""
    if isinstance(value, np.number | np.bool):
        value = value.item()
    if isinstance(value, bool):
        return sheet.write_boolean(row, column, value)
    if not fits_a_cell(value):
        return sheet.write_string(row, column, spelt(value))  # Text is never run as a formula.
    for kind, cell_format in formats.items():
        if isinstance(value, kind):
            return sheet.write_datetime(row, column, value, cell_format)
    return sheet.write_number(row, column, value if isinstance(value, int) else WholeFloat(value))


class OpenBuffer(io.BytesIO):
    """After a failure, XlsxWriter's zip file is closed late, and complains if its buffer is."""

    def close(self) -> None:
        pass


def write_excel(rows: Iterable[Sequence[object]], stream: Writable) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory(prefix="cddgen-") as scratch:
        packed = OpenBuffer()
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(packed, options)
        formats = {kind: book.add_format({"num_format": to}) for kind, to in TIME_FORMATS.items()}
        sheet = book.add_worksheet()
        with sheet.row_data_fh:
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    if value is not None and write_cell(sheet, row, column, value, formats):
                        raise UserError(
                            f"An Excel sheet holds {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns "
                            f"and {LONGEST_CELL:,} characters a cell. Write .csv or .parquet."
                        )
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise error.args[0] from None  # The OSError that it wraps.
    stream.write(packed.getbuffer())
