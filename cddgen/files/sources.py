"""Opens a file of any type, once: as named columns, or as rows whose header is yet to be found."""

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cddgen.errors import UserError
from cddgen.files import mining
from cddgen.files.delimited import read_delimited
from cddgen.files.excel import EXCEL_TYPES, read_excel
from cddgen.files.grid import Grid
from cddgen.files.json_files import JSON_TYPES, LOOKS_LIKE_JSON, read_json
from cddgen.files.parquet import PARQUET_TYPES, read_parquet
from cddgen.files.text import Readable, file_type, lines_of, name_of, read_bytes, stream_text


def is_workbook(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and file_type(Path(source)) in EXCEL_TYPES


def open_source(
    path: Readable,
    wanted: Sequence[str] = (),
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    separator: str | None = None,
    passing_through: bool = False,
) -> Grid | pd.DataFrame:
    """`wanted` names columns that the file should have. See `read_delimited` for the two marks.

    Delimited text that is `passing_through` keeps its spaces, and can be of any size.
    """
    name, kind = name_of(path), file_type(path)
    if sheet is not None and kind not in EXCEL_TYPES:
        raise UserError(f"--sheet is for workbooks, and {name} is not one.")
    if delimiter is not None and kind in EXCEL_TYPES + PARQUET_TYPES + JSON_TYPES:
        raise UserError(f"--delimiter is for CSV and TSV, and {name} is neither.")
    if kind in EXCEL_TYPES:
        return read_excel(name, read_bytes(path), wanted, sheet)
    if kind in PARQUET_TYPES:
        return read_parquet(name, read_bytes(path))

    pieces = stream_text(path, encoding, limited=not passing_through or kind in JSON_TYPES)
    start = next(pieces)
    pieces = itertools.chain([start], pieces)
    # Standard input and pipes have no extension.
    if kind in JSON_TYPES or (not kind and LOOKS_LIKE_JSON.match(start)):
        return read_json(name, "".join(pieces), wanted, one_a_line=kind in JSON_TYPES[1:])
    lines = lines_of(pieces, own_ends=True)
    if mining.LOOKS_LIKE_ARFF.match(start):
        return mining.read_arff(name, lines)
    if mining.LOOKS_LIKE_SPMF.match(start):
        return mining.read_spmf(name, lines)
    return read_delimited(
        name, lines, wanted, delimiter=delimiter, separator=separator, keep_spaces=passing_through
    )
