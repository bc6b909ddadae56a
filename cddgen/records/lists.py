"""Cells that hold a list of items."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cddgen.files.cells import LIST_TYPES, as_text
from cddgen.files.separators import (
    FREELY_MIXED,
    likely_separators,
    mixing,
    share_holding,
    split_on,
    splits_into_items,
)
from cddgen.records import brackets
from cddgen.records.options import MISSING_MARKERS, ReadOptions, Unclear

USUAL = ";"
NATIVE = "<list>"  # A style is a separator, one of the styles in `brackets`, or this: real lists.
INSPECTED_CELLS = 5000


def is_unmistakable(style: str) -> bool:
    """Whether a style is that of real lists or of brackets, and not a separator."""
    return style == NATIVE or style in brackets.WRITERS


def mark_of(separator: str) -> str:
    """A separator without the space that may follow it."""
    return separator.strip(" ") or " "


def inspected(cells: Sequence[object]) -> list[str]:
    """Some of the cells that hold something, from all over the column."""
    texts = [text for cell in cells if (text := as_text(cell).strip())]
    texts = [text for text in texts if text not in MISSING_MARKERS]
    return texts[:: 1 + len(texts) // INSPECTED_CELLS]


def likely_styles(cells: Sequence[object]) -> list[str]:
    """One style if it is clear, several if they do about as well, and none for single names."""
    if any(isinstance(cell, LIST_TYPES) for cell in cells):
        return [NATIVE]
    texts = inspected(cells)
    lists = [text for text in texts if brackets.inside(text) is not None]
    if len(lists) > len(texts) / 2:
        return [brackets.style_of(lists)]
    marks = likely_separators(texts)
    if len(marks) != 1 or marks == [" "]:
        return marks
    whole = "\0".join(texts)
    has_space = whole.count(marks[0] + " ") > whole.count(marks[0]) / 2
    return [marks[0] + " " if has_space else marks[0]]


def list_style(cells: Sequence[object], options: ReadOptions) -> str:
    """How a list column's cells are written. A real list needs no separator."""
    if options.separator:
        return options.separator
    styles = likely_styles(cells)
    if len(styles) > 1:
        choices = [options.but(separator=mark) for mark in styles]
        marks = " and ".join(map(repr, styles))
        raise Unclear(f"Both {marks} may separate the items. Choose with --separator.", choices)
    if not styles and splits_into_items(inspected(cells), " "):
        choices = [options.but(separator=" "), options.but(separator=USUAL, layout="list")]
        raise Unclear("Each cell may be one item, or spaces may separate items.", choices)
    return styles[0] if styles else USUAL


def split_cells(cells: Sequence[object], style: str) -> list[list[object]]:
    if style in brackets.WRITERS:
        return split_bracketed(cells)
    mark = USUAL if style == NATIVE else mark_of(style)
    return [split_cell(cell, mark) for cell in cells]


def split_cell(cell: object, mark: str) -> list[object]:
    if isinstance(cell, LIST_TYPES):
        return list(cell)
    text = as_text(cell).strip()
    is_odd_list = text.startswith(("['", '["')) or text == "[]"
    if is_odd_list and (names := brackets.bracketed(text)) is not None:
        return [*names]
    return [*text.split(None if mark == " " else mark)]


def split_bracketed(cells: Sequence[object]) -> list[list[object]]:
    """A cell that is no list, such as "none", counts only for items that the lists hold too."""
    texts = [as_text(cell).strip() for cell in cells]
    lists = [brackets.bracketed(text) for text in texts]
    known = {name for names in lists for name in names or ()}

    def salvaged(text: str) -> list[str]:
        names = brackets.entries(text.strip("[]{}").replace(USUAL, ","))
        return [name for name in names if name in known and name not in MISSING_MARKERS]

    return [
        [*(salvaged(text) if names is None else names)]
        for text, names in zip(texts, lists, strict=True)
    ]


def joined(lists: pa.LargeListArray, style: str) -> pd.Series:
    if style == NATIVE:
        return pd.Series(lists, dtype=pd.ArrowDtype(lists.type))
    if style in brackets.WRITERS:
        return pd.Series(list(map(brackets.WRITERS[style], lists.to_pylist())), dtype=str)
    return pc.binary_join(lists, pa.scalar(style, pa.large_string())).to_pandas()


def holds_lists(cells: Sequence[object]) -> bool | None:
    """None where the evidence is not clear."""
    verdicts = {
        is_unmistakable(style) or separates(inspected(cells), mark_of(style))
        for style in likely_styles(cells)
    }
    if True in verdicts:
        return True
    return None if None in verdicts else False


def separates(texts: Sequence[str], mark: str) -> bool | None:
    """Whether `mark` stands between items, or inside names such as "Diabetes, type 2".

    It is None where the evidence is not clear.
    """
    held, mixed = share_holding(texts, mark), mixing(split_on(texts, mark))
    if held >= 0.5 and mixed >= FREELY_MIXED:
        return True
    if held < 0.05 or (mixed < FREELY_MIXED / 3 and (mark == "," or held < 0.5)):
        return False
    return None
