"""What a model knows of its data: the layout, and the items and label values that it keeps."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.errors import UserError
from cddgen.files.cells import find_name
from cddgen.records.labels import UNKNOWN, Label, learn_label
from cddgen.records.layouts import Layout
from cddgen.records.records import Records
from cddgen.records.sets import Sets

MAX_ITEMS = 200_000
MAX_SET_SIZE = 5000


class Rows(NamedTuple):
    """Sets and their labels, as numbers."""

    sets: Sets
    labels: Int[np.ndarray, "rows columns"]

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        labels = np.concatenate([part.labels for part in parts])
        return cls(Sets.stack([part.sets for part in parts]), labels)

    def take(self, rows: Int[np.ndarray, " chosen"]) -> "Rows":
        return Rows(self.sets.take(rows), self.labels[rows])


@dataclasses.dataclass(frozen=True)
class Schema:
    """`items` runs from the most frequent down; `wide_order` has them as a wide table did."""

    layout: Layout
    items: Sequence[str]
    labels: Sequence[Label]
    wide_order: Sequence[str] = ()

    @classmethod
    def learn(cls, records: Records, floor: int, bins: int) -> Self:
        """Keeps what at least `floor` rows hold."""
        counts, wide = records.sets.counts, records.layout.kind == "wide"
        kept = [n for n, count in enumerate(counts) if count >= floor]
        if not kept:
            raise UserError(
                f"No item is held by {floor} rows or more, so all would be withheld. Check how "
                "the items are separated, or lower the floor with --set min_count=N."
                if len(records.sets.ids)
                else "The data holds no items."
            )
        if len(kept) > MAX_ITEMS:
            raise UserError(
                f"The data has {len(kept):,} items; the limit is {MAX_ITEMS:,}. "
                "Raise the floor with --set min_count=N."
            )
        if (size := records.sets.sizes.max()) > MAX_SET_SIZE:
            raise UserError(f"One set has {size:,} items; the limit is {MAX_SET_SIZE:,}.")
        by_count = sorted(kept, key=lambda n: (-counts[n], records.names[n]))
        columns = records.layout.labels
        return cls(
            records.layout,
            [records.names[n] for n in by_count],
            [learn_label(name, records.table[name], floor, bins) for name in columns],
            [records.names[n] for n in kept] if wide else [],
        )

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        labels = [Label(**label) for label in stored["labels"]]
        return cls(Layout(**stored["layout"]), stored["items"], labels, stored["wide_order"])

    @property
    def label_sizes(self) -> tuple[int, ...]:
        return tuple(len(label.values) for label in self.labels)

    @functools.cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.items)

    def item_ids(self, names: Sequence[str]) -> Int[np.ndarray, " names"]:
        """The id of each name, or UNKNOWN."""
        return self._index.get_indexer(pd.Index(names, dtype=str))

    def find_label(self, name: str) -> int:
        return find_name("label column", name, [label.name for label in self.labels])

    def encode(self, records: Records) -> Rows:
        """Drops the items that are not kept. A label that is absent or not kept is UNKNOWN."""
        labels = np.full((len(records.sets), len(self.labels)), UNKNOWN, np.int32)
        for name in records.layout.labels:
            column = self.find_label(name)
            labels[:, column] = self.labels[column].encode(records.table[name])
        ids = self.item_ids(records.names)
        return Rows(records.sets.renumber(ids, len(self.items)), labels)
