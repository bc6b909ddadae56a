"""Turns sets of ids back into tables of the layout that was read."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from cddgen.files.formulas import FORMULA
from cddgen.records import lists
from cddgen.records.layouts import Layout
from cddgen.records.sets import Sets


class Tabulator:
    def __init__(self, layout: Layout, names: Sequence[str], order: Sequence[str] = ()) -> None:
        """`order` is that of a wide table's columns. Elsewhere a row's items are sorted."""
        # A name that looks like a formula goes last, where it seldom starts a cell.
        order = order or sorted(names, key=lambda name: (bool(FORMULA.match(name)), name))
        self.layout, self.order = layout, list(order)
        self.places = pd.Index(self.order).get_indexer(pd.Index(names))
        self.no_item = len(self.order)
        self.names = pa.array([*self.order, ""], pa.large_string())

    def typed(self, label: str, values: Sequence[str]) -> pd.Series:
        """A label's values, as numbers if the table that was read held numbers."""
        texts = pd.Series(values, dtype=str)
        if label not in self.layout.numeric:
            return texts
        if "" in values:  # As floats, the code 189 would be written as 189.0.
            return pd.to_numeric(texts.mask(texts == ""), dtype_backend="numpy_nullable")
        return pd.to_numeric(texts)

    def table(self, sets: Sets, labels: Mapping[str, pd.Series], first_id: int) -> pd.DataFrame:
        layout = self.layout
        sets = sets.renumber(self.places, len(self.order))
        table = pd.DataFrame(dict(labels), index=pd.RangeIndex(len(sets)))
        for name in layout.ids:
            if name not in labels:
                table[name] = first_id + np.arange(len(sets))
        if layout.kind == "wide":
            return self._wide(table, sets)
        if layout.kind == "long":
            table = self._long(table, sets)
        elif layout.kind == "spread":
            table = self._spread(table, sets)
        else:
            cells = pa.LargeListArray.from_arrays(sets.offsets, self.names.take(sets.ids))
            style = lists.NATIVE if layout.kind == "baskets" else layout.separator
            table[layout.items] = lists.joined(cells, style)
        return table[list(layout.columns)]

    def _wide(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        columns, flags = list(self.layout.columns), self.layout.flags
        spelt = np.array(flags, np.int8 if type(flags[1]) is int else None)
        wide = pd.DataFrame(spelt[sets.dense().view(np.int8)], columns=self.order)
        at = columns.index(self.layout.items)
        return pd.concat([table[columns[:at]], wide, table[columns[at + 1 :]]], axis=1)

    def _long(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        """An empty set keeps one row, with no item."""
        ids = np.insert(sets.ids, sets.offsets[:-1][sets.sizes == 0], self.no_item)
        rows = np.repeat(np.arange(len(sets)), np.maximum(sets.sizes, 1))
        table = table.take(rows).reset_index(drop=True)
        table[self.layout.items] = self.names.take(ids).to_pandas()
        return table

    def _spread(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        ids = np.full((len(self.layout.spread), len(sets)), self.no_item)
        ids[sets.places, sets.rows] = sets.ids
        columns = {
            name: self.names.take(own).to_pandas()
            for name, own in zip(self.layout.spread, ids, strict=True)
        }
        return pd.concat([table, pd.DataFrame(columns)], axis=1)
