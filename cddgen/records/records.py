"""Sets as a file holds them: by name, with their labels as text."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.files.cells import numbered, tidy
from cddgen.records.layouts import Layout
from cddgen.records.sets import Sets

SHOWN_RECORDS, SHOWN_ITEMS, SHOWN_CHARACTERS = 3, 10, 300


@dataclasses.dataclass(frozen=True, kw_only=True)
class Records:
    """The sets of one file.

    Attributes:
        table: A row for each set, with the label columns and any others that were read.
        people: Whose record each is, numbered from 0. None where each is a person of its own.
        varying: The columns of a long table that differ within a set. `table` has the first row's.
        notes: What the reader decided that the user should know.
    """

    sets: Sets
    names: list[str]
    table: pd.DataFrame
    layout: Layout
    people: Int[np.ndarray, " rows"] | None = None
    varying: Sequence[str] = ()
    notes: Sequence[str] = ()

    def noting(self, *notes: str) -> "Records":
        return dataclasses.replace(self, notes=[*self.notes, *notes])

    def shown(self) -> list[str]:
        """The first records, a line each."""
        rows = np.arange(min(SHOWN_RECORDS, len(self.sets)))
        lines = []
        for row, items in zip(rows, self.sets.take(rows).named(self.names), strict=True):
            labels = [f"{name}={tidy(self.table[name].iloc[row])!r}" for name in self.layout.labels]
            more = len(items) - SHOWN_ITEMS
            parts = [*labels, str(items[:SHOWN_ITEMS]), f"and {more:,} more" if more > 0 else ""]
            lines.append(" ".join(parts).strip()[:SHOWN_CHARACTERS])
        return lines


def named_sets(rows: np.ndarray, items: Iterable[object], count: int) -> tuple[Sets, list[str]]:
    """Builds `count` sets from (row, name) pairs. An empty name is no item."""
    ids, names = numbered(items)
    if names[:1] == [""]:
        rows, ids, names = rows[ids > 0], ids[ids > 0] - 1, names[1:]
    return Sets.from_pairs(rows, ids, count, len(names)), names


def listed_sets(lists: Sequence[Sequence[object]]) -> tuple[Sets, list[str]]:
    rows = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    return named_sets(rows, (item for items in lists for item in items), len(lists))
