"""Cells that hold a list of items."""

import ast
import json
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cddgen.errors import UserError
from cddgen.files.cells import as_text

SEPARATORS = (";", ",", "|", "\t", "\n")
USUAL = ";"
# Styles of list other than a separator: real lists, and a list's JSON or Python spelling.
NATIVE, JSON, PYTHON = "<list>", "<json>", "<python>"
LIST_TYPES = (list, tuple, set, frozenset, np.ndarray)
INSPECTED_CELLS = 5000


def list_style(cells: Sequence[object]) -> str:
    if any(isinstance(cell, LIST_TYPES) for cell in cells):
        return NATIVE
    texts = [text for cell in cells if (text := as_text(cell).strip())]
    texts = texts[:: 1 + len(texts) // INSPECTED_CELLS]
    for style in (JSON, PYTHON):
        if texts and all(text[0] == "[" and parsed(text, style) is not None for text in texts):
            return style
    return separator_of(texts)


def separator_of(texts: Sequence[str]) -> str:
    """The mark that splits `texts` into the fewest distinct names, with its space if it has one."""
    held = Counter({mark: sum(mark in text for text in texts) for mark in SEPARATORS})
    most = max(held.values())
    if not most:
        numbers = all(text.replace(" ", "").isdigit() for text in texts)
        return " " if numbers and any(" " in text for text in texts) else USUAL
    names = {
        mark: len({name.strip() for text in texts for name in text.split(mark)})
        for mark in SEPARATORS
        if held[mark] >= most / 2
    }
    best, *others = sorted(names, key=names.__getitem__)
    if others and names[others[0]] < 1.2 * names[best]:
        raise UserError(
            f"Both {best!r} and {others[0]!r} may separate the items. Choose with --separator."
        )
    spaced = sum(text.count(best + " ") for text in texts) > sum(t.count(best) for t in texts) / 2
    return best + " " * spaced


def parsed(text: str, style: str) -> list[object] | None:
    try:
        value = json.loads(text) if style == JSON else ast.literal_eval(text)
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return None
    return value if isinstance(value, list) else None


def split_cell(cell: object, style: str) -> list[object]:
    if isinstance(cell, LIST_TYPES):
        return list(cell)
    text = as_text(cell).strip()
    if not text:
        return []
    if style in (JSON, PYTHON):
        if (items := parsed(text, style)) is None:
            raise UserError(f"{text[:60]!r} is not a list like those in the other rows.")
        return items
    return [*text.split(USUAL if style == NATIVE else style.strip(" ") or " ")]


def join_lists(lists: pa.LargeListArray, style: str) -> pd.Series:
    if style == NATIVE:
        return pd.Series(lists.to_pylist(), dtype=object)
    if style == JSON:
        return pd.Series([json.dumps(row, ensure_ascii=False) for row in lists.to_pylist()])
    if style == PYTHON:
        return pd.Series([repr(row) for row in lists.to_pylist()])
    return pc.binary_join(lists, pa.scalar(style, pa.large_string())).to_pandas()
