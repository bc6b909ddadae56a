"""A wide table or a matrix: one column for each item, of flags or of counts."""

import collections
import dataclasses
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float, Int

from cddgen.errors import UserError
from cddgen.files.cells import as_numbers, is_nested, numbered, tidy
from cddgen.records.layouts import Layout
from cddgen.records.options import MISSING_MARKERS, ReadOptions, Unclear
from cddgen.records.records import Records
from cddgen.records.sets import Sets
from cddgen.records.styles import number_style

YES = re.compile(r"\+?1([.,]0*)?(e[+-]?0+)?|true|yes|y|t|x", re.IGNORECASE).fullmatch
NO = re.compile(r"[+-]?0([.,]0*)?(e[+-]?0+)?|false|no|n|f", re.IGNORECASE).fullmatch
GAPS = {"", *map(str.casefold, MISSING_MARKERS)}
TOTAL = re.compile(r"(grand )?totals?|all|sum|count|size|n_items", re.IGNORECASE).fullmatch
TYPED_FLAGS = {"1": (0, 1), "1.0": (0, 1), "True": (False, True)}
COUNTS_NOTE = "The cells are quantities. Zero means absent."


class Column(NamedTuple):
    """A column's distinct texts, what each says, and how many rows hold it."""

    texts: list[str]
    rows: Int[np.ndarray, " texts"]
    is_gap: Bool[np.ndarray, " texts"]
    is_no: Bool[np.ndarray, " texts"]
    is_yes: Bool[np.ndarray, " texts"]
    is_number: Bool[np.ndarray, " texts"]
    present_rows: Int[np.ndarray, " present"]
    present_texts: Int[np.ndarray, " present"]

    @classmethod
    def read(cls, cells: pd.Series) -> "Column":
        places, texts = numbered(cells.map(str) if is_nested(cells) else cells)
        is_gap = np.array([text.casefold() in GAPS for text in texts], bool)
        is_no = np.array([bool(NO(text)) for text in texts], bool)
        present_rows = np.flatnonzero(~(is_gap | is_no)[places])
        return cls(
            texts=texts,
            rows=np.bincount(places),
            is_gap=is_gap,
            is_no=is_no,
            is_yes=np.array([bool(YES(text)) for text in texts], bool),
            is_number=~np.isnan(as_numbers([text.replace(",", ".") for text in texts])),
            present_rows=present_rows,
            present_texts=places[present_rows],
        )

    @property
    def is_flag(self) -> Bool[np.ndarray, " texts"]:
        return self.is_gap | self.is_no | self.is_yes

    @property
    def mostly_flags(self) -> bool:
        filled, others = self.rows[~self.is_gap].sum(), self.rows[~self.is_flag].sum()
        return bool(2 * others < max(filled, 1))

    @property
    def is_numeric(self) -> bool:
        return bool((self.is_flag | self.is_number).all())

    @property
    def may_be_counts(self) -> bool:
        """An item is absent from some rows, and has a 0 or a 1. An id or an age does not."""
        absent = self.rows[self.is_gap | self.is_no].sum() / self.rows.sum()
        has_zero_or_one = (self.is_no | self.is_yes).any()
        return self.is_numeric and bool(absent >= 0.05 and has_zero_or_one and self.rows.max() > 1)


def read_candidates(table: pd.DataFrame, others: Collection[str]) -> dict[int, Column]:
    """By place, the columns that could be items."""
    return {
        place: Column.read(table.iloc[:, place])
        for place, name in enumerate(table.columns)
        if name and name not in others and not name.startswith("Unnamed: ")
    }


def is_wide(top: pd.DataFrame, others: Collection[str]) -> bool:
    """Most columns that hold anything say yes or no."""
    used = [column for column in read_candidates(top, others).values() if not column.is_gap.all()]
    return sum(column.mostly_flags for column in used) > len(used) / 2


def chosen_columns(table: pd.DataFrame, candidates: dict[int, Column], counts: bool) -> list[int]:
    """The places of the columns of flags, and with `counts` of the columns of counts too."""
    flags = [place for place, column in candidates.items() if column.mostly_flags]
    numeric = [
        place
        for place, column in candidates.items()
        if column.is_numeric and (column.is_flag.all() or not TOTAL(table.columns[place]))
    ]
    counted = [place for place in numeric if candidates[place].may_be_counts]
    if not counts:
        return flags
    sure = [*counted, *(place for place in flags if place in numeric)]
    damaged = [place for place in flags if not candidates[place].is_numeric]
    if all(candidates[place].is_flag.all() for place in sure):
        return sorted({*sure, *damaged})
    # Among columns of counts, one that is never zero is an item that every set holds.
    return sorted({*damaged, *(place for place in numeric if min(sure) <= place <= max(sure))})


def read_wide(
    table: pd.DataFrame, layout: Layout, options: ReadOptions, named: Sequence[str] | None = None
) -> Records:
    """The items are the `named` columns, or else those that look like items."""
    candidates = read_candidates(table, layout.named)
    counts_allowed = options.layout == "wide"
    if named is None:
        places = chosen_columns(table, candidates, counts_allowed)
    else:
        chosen = set(named)
        places = [place for place in candidates if table.columns[place] in chosen]
    if not places:
        raise Unclear(f"None of these columns holds flags or counts: {list(table.columns[:30])}.")
    names = [table.columns[place] for place in places]
    if len(set(names)) < len(names):
        ((twice, _),) = collections.Counter(names).most_common(1)
        raise UserError(f"More than one column is named {twice!r}.")
    columns = [candidates[place] for place in places]
    for name, column in zip(names, columns, strict=True):
        require_flags(table[name], column, options)

    holders = [column.present_rows for column in columns]
    ids = np.repeat(np.arange(len(names)), list(map(len, holders)))
    has_counts = not all(column.is_flag.all() for column in columns)
    counts = counts_in(columns) if has_counts else None
    sets = Sets.from_pairs(np.concatenate(holders), ids, len(table), len(names), counts)
    before = sum(name in layout.columns for name in table.columns[: places[0]])
    layout = dataclasses.replace(
        layout,
        kind="wide",
        columns=[*layout.columns[:before], "", *layout.columns[before:]],
        ignored=[table.columns[place] for place in sorted(candidates.keys() - places)],
        by_place=not layout.header,
        flags=spelling(columns),
    )
    notes = [COUNTS_NOTE] if has_counts else []
    return Records(sets=sets, names=names, table=table, layout=layout, notes=notes)


def counts_in(columns: Sequence[Column]) -> Float[np.ndarray, " entries"]:
    """A flag among counts is one."""
    style = number_style(sorted({text for column in columns for text in column.texts}))
    counts = [np.nan_to_num(style.read(own.texts), nan=1)[own.present_texts] for own in columns]
    return np.concatenate(counts)


def require_flags(cells: pd.Series, column: Column, options: ReadOptions) -> None:
    """Counts are taken only where the user has said that the table is wide."""
    allowed = column.is_flag | (column.is_number & (options.layout == "wide"))
    if not allowed.all():
        text = column.texts[np.argmin(allowed)]
        row = [tidy(cell) for cell in cells].index(text) + 1
        reason = f"Column {cells.name!r} holds {text!r} in data row {row}, not 0 or 1."
        if column.is_numeric:
            raise Unclear(f"{reason} It may hold counts.", [options.but(layout="wide")])
        raise UserError(reason)


def spelling(columns: Sequence[Column]) -> Sequence[object]:
    """How the table says no and yes. Where it has no word for no, that is an empty cell."""
    noes = [text for column in columns for text in np.compress(column.is_no, column.texts)]
    yeses = [text for column in columns for text in np.compress(column.is_yes, column.texts)]
    yes = str(yeses[-1]) if yeses else "1"
    return TYPED_FLAGS.get(yes, (str(noes[-1]) if noes else "", yes))


def read_matrix(matrix: Any, options: ReadOptions) -> Records:
    """A NumPy or SciPy matrix with a column for each item. A sparse one is never made dense."""
    from scipy import sparse  # Only a matrix needs SciPy, which is slow to import.

    if options.items or options.other_columns or options.layout not in (None, "wide"):
        raise UserError("A matrix has only items. For ids or labels, give a DataFrame.")
    entries = sparse.coo_array(matrix, dtype=float, copy=True)
    entries.sum_duplicates()
    rows, width = entries.shape
    names = [tidy(name) for name in (range(width) if options.names is None else options.names)]
    if len(names) != width or len(set(names) - {""}) != width:
        raise UserError(f"The matrix has {width:,} columns, so it needs as many different names.")
    present = np.nan_to_num(entries.data) != 0
    counts = entries.data[present] if (entries.data[present] != 1).any() else None
    sets = Sets.from_pairs(entries.row[present], entries.col[present], rows, width, counts)
    layout = Layout(kind="wide", columns=[""], items="", by_place=options.names is None)
    notes = [] if counts is None else [COUNTS_NOTE]
    table = pd.DataFrame(index=pd.RangeIndex(rows))
    return Records(sets=sets, names=names, table=table, layout=layout, notes=notes)
