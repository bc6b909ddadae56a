"""What a model knows of its data: the layout, and a list of typed columns with the values kept."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.errors import UserError
from cddgen.files.cells import find_name, numbered
from cddgen.records.inference import LabelRules, learn_label
from cddgen.records.labels import MISSING, UNKNOWN, Category, Date, Label, Number
from cddgen.records.layouts import Layout
from cddgen.records.records import Records
from cddgen.records.sets import Sets

MAX_ITEMS = 200_000
MAX_SET_SIZE = 5000


class Rows(NamedTuple):
    """Sets and their labels, as numbers. Without `people`, each row is a person of its own."""

    sets: Sets
    labels: Int[np.ndarray, "rows columns"]
    people: Int[np.ndarray, " rows"] | None = None

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        """For drawn rows, which are nobody's."""
        labels = np.concatenate([part.labels for part in parts])
        return cls(Sets.stack([part.sets for part in parts]), labels)

    def take(self, rows: Int[np.ndarray, " chosen"]) -> "Rows":
        people = None if self.people is None else self.people[rows]
        return Rows(self.sets.take(rows), self.labels[rows], people)

    def person_numbers(self) -> Int[np.ndarray, " rows"]:
        """Whose each row is, numbered without gaps."""
        if self.people is None:
            return np.arange(len(self.sets))
        return np.unique(self.people, return_inverse=True)[1]


@dataclasses.dataclass(frozen=True, kw_only=True)
class ItemList:
    """A column with a set of items in each record.

    Attributes:
        values: The items that are kept, from the most frequent down.
        wide_order: The same items, in the order of a wide table's columns. Where items are
            named by place, a withheld one keeps its column, so that the others keep their places.
    """

    type: ClassVar[str] = "list"
    name: str
    values: Sequence[str]
    wide_order: Sequence[str] = ()

    @classmethod
    def learn(cls, records: Records, floor: int) -> "ItemList":
        counts, names = records.sets.counts, records.names
        people = records.people
        holders = counts if people is None else records.sets.merged(people).counts
        kept = np.flatnonzero(holders >= floor).tolist()
        if not len(records.sets.ids):
            raise UserError(" ".join(["The data holds no items.", *records.notes]))
        if not kept:
            who = "rows" if people is None else "people"
            problem = (
                f"No item is held by {floor} {who} or more, so all would be withheld. Check how "
                "the items are separated, or lower the floor with --set min_count=N."
            )
            raise UserError(" ".join([problem, *records.notes]))
        if len(kept) > MAX_ITEMS:
            raise UserError(
                f"The data has {len(kept):,} items; the limit is {MAX_ITEMS:,}. "
                "Raise the floor with --set min_count=N."
            )
        if (size := records.sets.sizes.max()) > MAX_SET_SIZE:
            raise UserError(f"One set has {size:,} items; the limit is {MAX_SET_SIZE:,}.")
        by_count = sorted(kept, key=lambda item: (-counts[item], names[item]))
        in_order = names if records.layout.by_place else [names[item] for item in kept]
        return cls(
            name=records.layout.items,
            values=[names[item] for item in by_count],
            wide_order=in_order if records.layout.kind == "wide" else [],
        )


type Column = ItemList | Label
COLUMN_TYPES: dict[str, type[Column]] = {
    column.type: column for column in (ItemList, Category, Number, Date)
}


@dataclasses.dataclass(frozen=True)
class Schema:
    """`layout` says how a file holds the `columns`, and they say what a model can generate."""

    layout: Layout
    columns: Sequence[Column]

    @classmethod
    def learn(cls, records: Records, floor: int, bins: int, **rules: bool) -> "Schema":
        """Keeps what at least `floor` people hold. `rules` are the other fields of `LabelRules`."""
        layout = records.layout
        label_rules = LabelRules(min_count=floor, label_bins=bins, **rules)
        items = ItemList.learn(records, floor)
        labels = [
            learn_label(name, once_a_person(records, name), label_rules, layout.types.get(name))
            for name in layout.labels
        ]
        return cls(layout, [items, *labels])

    def to_json(self) -> dict[str, Any]:
        columns = [{"type": column.type, **dataclasses.asdict(column)} for column in self.columns]
        return {"layout": dataclasses.asdict(self.layout), "columns": columns}

    @classmethod
    def from_json(cls, stored: dict[str, Any], version: int) -> "Schema":
        stored = from_version_1(stored) if version == 1 else stored
        columns = []
        for column in stored["columns"]:
            fields = dict(column)
            columns.append(COLUMN_TYPES[fields.pop("type")](**fields))
        return cls(Layout(**stored["layout"]), columns)

    @functools.cached_property
    def item_list(self) -> ItemList:
        (column,) = (column for column in self.columns if isinstance(column, ItemList))
        return column

    @property
    def items(self) -> Sequence[str]:
        return self.item_list.values

    @functools.cached_property
    def labels(self) -> list[Label]:
        return [column for column in self.columns if isinstance(column, Label)]

    @property
    def label_sizes(self) -> tuple[int, ...]:
        return tuple(len(label.values) for label in self.labels)

    def _item_keys(self, names: Sequence[str]) -> pd.Index:
        return pd.Index(self.layout.item_keys(names), dtype=str)

    @functools.cached_property
    def _item_index(self) -> pd.Index:
        return self._item_keys(self.items)

    def item_ids(self, names: Sequence[str]) -> Int[np.ndarray, " names"]:
        """The id of each name, or UNKNOWN."""
        return self._item_index.get_indexer(self._item_keys(names))

    def item_sets(self, lists: Sequence[Sequence[str]]) -> Sets:
        """Each list of names as a set of ids, without the names that are not kept."""
        sets, names = Sets.numbering(lists)
        return sets.renumber(self.item_ids(names), len(self.items))

    def find_label(self, name: str) -> int:
        return find_name("label column", name, [label.name for label in self.labels])

    def encode(self, records: Records) -> Rows:
        """Drops the items that are not kept. A label that is absent is UNKNOWN.

        So is a value that is not kept, unless the label pools those with its empty cells.
        """
        labels = np.full((len(records.sets), len(self.labels)), UNKNOWN, np.int32)
        for name in records.layout.labels:
            column = self.find_label(name)
            label = self.labels[column]
            places = label.encode(records.table[name])
            if label.pooled:
                places[places == UNKNOWN] = label.find(MISSING)
            labels[:, column] = places
        ids = self.item_ids(records.names)
        return Rows(records.sets.renumber(ids, len(self.items)), labels, records.people)


def once_a_person(records: Records, label: str) -> pd.Series:
    """A label's cells, without those that repeat a value for the same person."""
    cells = records.table[label]
    if records.people is None:
        return cells
    pairs = pd.DataFrame({"person": records.people, "value": numbered(cells)[0]})
    return cells[~pairs.duplicated().to_numpy()]


def from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """That format had one id, and items beside labels. It read every name as it was spelt."""
    layout = dict(stored["layout"])
    id_column = layout.pop("id")
    items = {"name": layout["items"], "values": stored["items"], "wide_order": stored["wide_order"]}
    labels = [
        {"type": "number", **label}
        if label["edges"] is not None
        else {"type": "category", "name": label["name"], "values": label["values"]}
        for label in stored["labels"]
    ]
    layout |= {
        "ids": [] if id_column is None else [id_column],
        "types": {label["name"]: label["type"] for label in labels},
        "keep_case": True,
        "missing": [],
    }
    return {"layout": layout, "columns": [{"type": "list", **items}, *labels]}
