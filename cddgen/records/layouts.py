"""The four ways to lay sets out in a table, and how to write sets in each."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from cddgen.files.cells import FORMULA
from cddgen.records import lists
from cddgen.records.sets import Sets

KINDS = ("list", "long", "wide", "baskets")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Layout:
    """How a table held its sets. It names no item, so it needs no withholding.

    Attributes:
        kind: A `list` column, a `long` table of one row per item, `wide` 0/1 columns, or
            `baskets`, one a line.
        columns: The id, label and item columns in the table's order. In a wide table, `items`
            stands where the 0/1 columns begin.
        separator: What is between the items of a cell or a line, or a style from `lists`.
        flags: How a wide table spells no and yes.
        numeric: The label columns that were typed as numbers.
    """

    kind: str
    columns: Sequence[str]
    items: str
    id: str | None = None
    labels: Sequence[str] = ()
    separator: str = lists.USUAL
    header: bool = True
    flags: Sequence[object] = (0, 1)
    numeric: Sequence[str] = ()

    def as_text(self, names: Sequence[str]) -> "Layout":
        """The nearest layout for a file whose cells cannot hold real lists."""
        if self.kind != "list" or self.separator != lists.NATIVE:
            return self
        clash = any(lists.USUAL in name for name in names)
        return dataclasses.replace(self, separator=lists.JSON if clash else lists.USUAL)


class Tabulator:
    """Turns sets of ids into tables of one layout."""

    def __init__(self, layout: Layout, names: Sequence[str], order: Sequence[str] = ()) -> None:
        """`order` is that of a wide table's columns. Elsewhere a row's items are sorted."""
        # A name that looks like a formula goes last, where it seldom starts a cell.
        order = order or sorted(names, key=lambda name: (bool(re.match(FORMULA, name)), name))
        self.layout, self.order = layout, list(order)
        self.places = pd.Index(self.order).get_indexer(pd.Index(names))
        self.names = pa.array([*self.order, ""], pa.large_string())

    def typed(self, label: str, values: Sequence[str]) -> pd.Series:
        """A label's values, as numbers if the table that was read held numbers."""
        texts = pd.Series(values, dtype=str)
        return pd.to_numeric(texts) if label in self.layout.numeric else texts

    def table(self, sets: Sets, labels: Mapping[str, pd.Series], first_id: int) -> pd.DataFrame:
        layout, sets = self.layout, sets.renumber(self.places, len(self.order))
        table = pd.DataFrame(dict(labels), index=pd.RangeIndex(len(sets)))
        if layout.id is not None:
            table[layout.id] = first_id + np.arange(len(sets))
        if layout.kind == "wide":
            at = list(layout.columns).index(layout.items)
            flags = np.array(layout.flags, np.int8 if type(layout.flags[1]) is int else None)
            wide = pd.DataFrame(flags[sets.dense().view(np.int8)], columns=self.order)
            before, after = list(layout.columns[:at]), list(layout.columns[at + 1 :])
            return pd.concat([table[before], wide, table[after]], axis=1)
        if layout.kind == "long":
            # An empty set keeps one row, with no item.
            empty = sets.offsets[:-1][sets.sizes == 0]
            table = table.take(np.repeat(np.arange(len(sets)), np.maximum(sets.sizes, 1)))
            table = table.reset_index(drop=True)
            table[layout.items] = self.names.take(
                np.insert(sets.ids, empty, sets.width)
            ).to_pandas()
        else:
            cells = pa.LargeListArray.from_arrays(sets.offsets, self.names.take(sets.ids))
            style = lists.NATIVE if layout.kind == "baskets" else layout.separator
            table[layout.items] = lists.join_lists(cells, style)
        return table[list(layout.columns)]
