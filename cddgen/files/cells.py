"""Cells as text: one spelling for each value, and none that a spreadsheet would run."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.errors import UserError, unknown

# Apostrophes are part of the pattern, so that one of the user's own survives the round trip.
FORMULA = r"'*[=+\-@\t\r]"
SIGNED_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
PROTECTED = re.compile("'" + FORMULA)


def as_text(value: object) -> str:
    """A missing value is "". Excel and pandas hold 7 as 7.0, which reads as "7"."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, dict | list | tuple | set | frozenset | np.ndarray):
        raise UserError(f"Found {str(value)[:60]} where one name or number should be.")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def tidy(value: object) -> str:
    """Drops what the eye cannot see: padding, no-break spaces and how accents are composed."""
    return unicodedata.normalize("NFC", as_text(value)).replace("\xa0", " ").strip("\0").strip()


def numbered(values: Iterable[object]) -> tuple[Int[np.ndarray, " values"], list[str]]:
    """Returns the sorted tidy names, and each value's place among them."""
    cells = values if isinstance(values, pd.Series) else pd.Series(list(values), dtype=object)
    if cells.dtype == object:
        cells = cells.map(as_text)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    places, names = pd.factorize(np.array([tidy(name) for name in distinct], object), sort=True)
    return places[codes], names.tolist()


def folded(name: object) -> str:
    return tidy(name).casefold()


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


def protect(cells: pd.Series) -> pd.Series:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    risky = cells.str.match(FORMULA, na=False)
    if not risky.any():
        return cells
    return cells.mask(risky & ~cells.str.fullmatch(SIGNED_NUMBER, na=False), "'" + cells)


def unprotect(cell: str) -> str:
    return cell[1:] if PROTECTED.match(cell) else cell
