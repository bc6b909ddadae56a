"""Sets as a file holds them: by name, with their labels as text."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from cddgen.files.cells import numbered
from cddgen.records.layouts import Layout
from cddgen.records.sets import Sets


@dataclasses.dataclass(frozen=True, kw_only=True)
class Records:
    """`table` has a row for each set, with the label columns and any others that were read."""

    sets: Sets
    names: list[str]
    table: pd.DataFrame
    layout: Layout


def named_sets(rows: np.ndarray, items: Iterable[object], count: int) -> tuple[Sets, list[str]]:
    """Builds `count` sets from (row, name) pairs. An empty name is no item."""
    ids, names = numbered(items)
    if names[:1] == [""]:
        rows, ids, names = rows[ids > 0], ids[ids > 0] - 1, names[1:]
    return Sets.from_pairs(rows, ids, count, len(names)), names


def listed_sets(lists: Sequence[Sequence[object]]) -> tuple[Sets, list[str]]:
    rows = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    return named_sets(rows, (item for items in lists for item in items), len(lists))
