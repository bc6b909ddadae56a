"""Cells as plain values and as text: one spelling for each value."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from jaxtyping import Float, Int

from cddgen.errors import UserError, unknown

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
LIST_TYPES = (list, tuple, set, frozenset, np.ndarray)
INVISIBLE = "\0\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}"
# Composing accents is quadratic in a run of them, and no language has such a run.
PILE_OF_MARKS = re.compile(r"[^\w\s\x00-\x7f]{64}")
# Each of these holds a gap without changing the values around it.
COLUMN_TYPES: dict[type, Any] = {str: "str", int: "Int64", float: "float64", bool: "boolean"}


def values_of(column: pd.Series) -> list[Any]:
    """A column as Python's own values, with None for each gap."""
    if isinstance(column.dtype, pd.ArrowDtype):
        return pa.array(column).to_pylist()
    if column.hasnans:
        column = column.astype(object).where(column.notna(), None)
    return column.tolist()


def column_of(values: Sequence[object]) -> pd.Series:
    """A column that holds `values` unchanged: left alone, pandas rounds integers beside a gap."""
    types = set(map(type, values)) - {type(None)}
    dtype = COLUMN_TYPES.get(types.pop(), object) if len(types) == 1 else object
    if dtype == "Int64" and any(isinstance(n, int) and abs(n) >= 2**63 for n in values):
        dtype = object
    return pd.Series(values, dtype=dtype)


def is_nested(column: pd.Series) -> bool:
    """Whether a column holds lists or objects, to judge by its first values."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.StringDtype):
        return False
    first = values_of(column.dropna().head(1000))
    return any(isinstance(cell, (dict, *LIST_TYPES)) for cell in first)


def as_text(value: object) -> str:
    """A missing value is "". Excel and pandas hold 7 as 7.0, which reads as "7"."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        if np.isnan(value):
            return ""
        return str(int(value) if float(value).is_integer() else value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, (dict, *LIST_TYPES)):
        raise UserError(f"Found {str(value)[:60]} where one name or number should be.")
    return str(value)


def tidy(value: object) -> str:
    """Drops what the eye cannot see: padding, no-break spaces and how accents are composed."""
    text = as_text(value)
    if not text.isascii() and not PILE_OF_MARKS.search(text):
        text = unicodedata.normalize("NFC", text)
    return text.replace("\N{NO-BREAK SPACE}", " ").strip(INVISIBLE).strip()


def folded(name: object) -> str:
    return tidy(name).casefold()


def numbered(values: Iterable[object]) -> tuple[Int[np.ndarray, " values"], list[str]]:
    """Returns each value's place among the sorted tidy names, and those names."""
    cells = values if isinstance(values, pd.Series) else pd.Series(list(values), dtype=object)
    if cells.dtype.kind not in "iufb" and not isinstance(cells.dtype, pd.StringDtype):
        cells = pd.Series(list(map(as_text, values_of(cells))), dtype=object)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    places, names = pd.factorize(np.array([tidy(name) for name in distinct], object), sort=True)
    return places[codes], names.tolist()


def as_numbers(texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
    """NaN for each text that is not a finite number."""
    numbers = np.array([text if NUMBER.fullmatch(text) else "nan" for text in texts], float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def find_name(what: str, name: object, names: Sequence[str]) -> int:
    """The place of `name` among `names`; letter case matters only where it tells two apart."""
    for same in (tidy, folded):
        wanted = same(name)
        places = [place for place, other in enumerate(names) if same(other) == wanted]
        if len(places) == 1:
            return places[0]
        if places:
            raise UserError(f"More than one {what} is named {name!r}.")
    raise unknown(what, name, names)
