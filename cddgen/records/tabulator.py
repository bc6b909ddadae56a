"""Turns sets of ids back into tables of the layout that was read."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from jaxtyping import Float

from cddgen.files.formulas import FORMULA
from cddgen.records import lists
from cddgen.records.layouts import Layout
from cddgen.records.schema import ItemList, Schema
from cddgen.records.sets import Sets


class Tabulator:
    def __init__(self, layout: Layout, schema: Schema) -> None:
        self.layout, self.schema = layout, schema
        pairs = zip(layout.list_layouts, schema.item_lists, strict=True)
        self.lists = [
            ListTabulator(own, column, has_whole_numbers(schema)) for own, column in pairs
        ]

    def table(self, sets: Sets, labels: Mapping[str, pd.Series], first_id: int) -> pd.DataFrame:
        layout = self.layout
        table = pd.DataFrame(dict(labels), index=pd.RangeIndex(len(sets)))
        for name in layout.ids:
            if name not in labels:
                table[name] = first_id + np.arange(len(sets))
        if layout.kind != "table":
            return self.lists[0].table(sets, table)

        blocks = {name: table[[name]] for name in table.columns}
        parts = zip(layout.parts, self.lists, sets.parts(self.schema.list_sizes), strict=True)
        for name, own, part in parts:
            block = own.table(part, table[[]])
            is_wide = own.layout.kind == "wide"
            blocks |= {name: block} if is_wide else {column: block[[column]] for column in block}
        return pd.concat([blocks[name] for name in layout.columns], axis=1)


def has_whole_numbers(schema: Schema) -> bool:
    progressions = schema.quantities.number.progressions if schema.quantities else ()
    return all(
        first % 1 == step % 1 == 0 and abs(first) < 2**53 for first, step, *_ in progressions
    )


class ListTabulator:
    """Adds one list to a table of ids and labels."""

    def __init__(self, layout: Layout, column: ItemList, whole_numbers: bool) -> None:
        # A name that looks like a formula goes last, where it seldom starts a cell.
        in_order = sorted(column.values, key=lambda name: (bool(FORMULA.match(name)), name))
        self.layout, self.order = layout, list(column.wide_order or in_order)
        self.places = pd.Index(self.order).get_indexer(pd.Index(column.values))
        self.no_item, self.whole_numbers = len(self.order), whole_numbers
        self.names = pa.array([*self.order, ""], pa.large_string())

    def table(self, sets: Sets, table: pd.DataFrame) -> pd.DataFrame:
        layout = self.layout
        sets = sets.renumber(self.places, len(self.order))
        if layout.kind == "wide":
            return self._wide(table, sets)
        if layout.kind == "long":
            table = self._long(table, sets)
        elif layout.kind == "spread":
            table = self._spread(table, sets)
        else:
            cells = pa.LargeListArray.from_arrays(sets.offsets, self.names.take(sets.ids))
            style = lists.NATIVE if layout.kind == "baskets" else layout.separator
            table = table.assign(**{layout.items: lists.joined(cells, style)})
        lacks_quantities = {layout.quantity} - set(table.columns)
        return table[[name for name in layout.columns if name not in lacks_quantities]]

    def _typed(self, quantities: Float[np.ndarray, " entries"]) -> pd.Series:
        return pd.Series(quantities).astype("Int64" if self.whole_numbers else "float64")

    def _wide(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        columns, flags = list(self.layout.columns), self.layout.flags
        if sets.quantities is None:
            spelt = np.array(flags, np.int8 if type(flags[1]) is int else None)
            wide = pd.DataFrame(spelt[sets.dense().view(np.int8)], columns=self.order)
        else:
            counts = np.zeros((len(sets), sets.width), int if self.whole_numbers else float)
            counts[sets.rows, sets.ids] = sets.quantities
            wide = pd.DataFrame(counts, columns=self.order)
        at = columns.index(self.layout.items)
        return pd.concat([table[columns[:at]], wide, table[columns[at + 1 :]]], axis=1)

    def _long(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        """An empty set keeps one row, with no item."""
        empty = sets.offsets[:-1][sets.sizes == 0]
        rows = np.repeat(np.arange(len(sets)), np.maximum(sets.sizes, 1))
        table = table.take(rows).reset_index(drop=True)
        ids = np.insert(sets.ids, empty, self.no_item)
        table[self.layout.items] = self.names.take(ids).to_pandas()
        if sets.quantities is not None:
            table[self.layout.quantity] = self._typed(np.insert(sets.quantities, empty, np.nan))
        return table

    def _spread(self, table: pd.DataFrame, sets: Sets) -> pd.DataFrame:
        ids = np.full((len(self.layout.spread), len(sets)), self.no_item)
        ids[sets.places, sets.rows] = sets.ids
        columns = {
            name: self.names.take(own).to_pandas()
            for name, own in zip(self.layout.spread, ids, strict=True)
        }
        return pd.concat([table, pd.DataFrame(columns)], axis=1)
