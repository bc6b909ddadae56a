"""What a model knows of its data: the layout, and a list of typed columns with the values kept."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.files.cells import find_name
from cddgen.records.derived import Clock, Derived, Facts, Gap, Level, ListSize
from cddgen.records.inference import LabelRules, learn_label
from cddgen.records.labels import HOUR, MISSING, UNKNOWN, Category, Date, Label, Number
from cddgen.records.layouts import Layout
from cddgen.records.quantities import Quantities
from cddgen.records.records import Records, qualified
from cddgen.records.rules import Bans, Never, Order, Rule, Within, is_binding
from cddgen.records.sets import Sets
from cddgen.records.styles import DateStyle, NumberStyle

MAX_ITEMS = 200_000
MAX_SET_SIZE = 5000


class Rows(NamedTuple):
    """Sets and their labels, as ids.

    Attributes:
        labels: A column for each head of the schema.
        people: Whose each row is. Without them, each row is a person of its own.
        numbers: The number or date that each label holds, and NaN for any other value.
    """

    sets: Sets
    labels: Int[np.ndarray, "rows columns"]
    people: Int[np.ndarray, " rows"] | None = None
    numbers: Float[np.ndarray, "rows labels"] | None = None

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        """For drawn rows, which are nobody's."""
        labels = np.concatenate([part.labels for part in parts])
        known = [part.numbers for part in parts if part.numbers is not None]
        numbers = np.concatenate(known) if known else None
        return cls(Sets.stack([part.sets for part in parts]), labels, None, numbers)

    def take(self, rows: Int[np.ndarray, " chosen"]) -> "Rows":
        people = None if self.people is None else self.people[rows]
        numbers = None if self.numbers is None else self.numbers[rows]
        return Rows(self.sets.take(rows), self.labels[rows], people, numbers)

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
    def learn(cls, name: str, records: Records, floor: int) -> "ItemList":
        """`records` has this list alone. It needs a `name` only as one of several."""
        where = f" of {name!r}" if name else ""
        counts, names = records.sets.counts, records.names
        people = records.people
        holders = counts if people is None else records.sets.merged(people).counts
        kept = np.flatnonzero(holders >= floor).tolist()
        if not len(records.sets.ids):
            raise UserError(" ".join([f"The data holds no items{where}.", *records.notes]))
        if not kept:
            who = "rows" if people is None else "people"
            problem = (
                f"No item{where} is held by {floor} {who} or more, so all would be withheld. "
                "Check how the items are separated, or lower the floor with --set min_count=N."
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
            name=name or records.layout.items,
            values=[names[item] for item in by_count],
            wide_order=in_order if records.layout.kind == "wide" else [],
        )


type Column = ItemList | Label
STORED_TYPES: dict[str, type] = {
    kind.type: kind
    for kind in (
        *(ItemList, Category, Number, Date, NumberStyle, DateStyle, Quantities),
        *(ListSize, Clock, Gap, Level, Order, Within, Never),
    )
}


@dataclasses.dataclass(frozen=True)
class Schema:
    """`layout` says how a file holds the `columns`, and they say what a model can generate.

    A model has a head for each label, and then one for each of `derived`. The lists' items are
    numbered one list after another.
    """

    layout: Layout
    columns: Sequence[Column]
    derived: Sequence[Derived] = ()
    quantities: Quantities | None = None
    rules: Sequence[Rule] = ()

    @classmethod
    def learn(cls, records: Records, floor: int, bins: int, **rules: Any) -> "Schema":
        """The columns, with what `floor` people hold. `rules` are other fields of `LabelRules`."""
        layout = records.layout
        label_rules = LabelRules(min_count=floor, label_bins=bins, **rules)
        lists = [ItemList.learn(name, own, floor) for name, own in records.lists()]
        labels = [
            learn_label(
                name, records.table[name], label_rules, layout.types.get(name), records.people
            )
            for name in layout.labels
        ]
        return cls(layout, [*lists, *(with_values(own, layout, floor) for own in labels)])

    def to_json(self) -> dict[str, Any]:
        parts = {name: as_json(getattr(self, name)) for name in STORED_PARTS}
        return {"layout": dataclasses.asdict(self.layout), **parts}

    @classmethod
    def from_json(cls, stored: dict[str, Any], version: int) -> "Schema":
        stored = from_version_1(stored) if version == 1 else stored
        stored = from_version_2(stored) if version <= 2 else stored
        parts = {name: restored(stored[name]) for name in STORED_PARTS}
        return cls(Layout.from_json(stored["layout"]), **parts)

    @functools.cached_property
    def item_lists(self) -> list[ItemList]:
        return [column for column in self.columns if isinstance(column, ItemList)]

    @property
    def item_list(self) -> ItemList:
        (column,) = self.item_lists
        return column

    @property
    def list_sizes(self) -> tuple[int, ...]:
        return tuple(len(column.values) for column in self.item_lists)

    @functools.cached_property
    def items(self) -> Sequence[str]:
        """With several lists, each name is "COLUMN=item"."""
        if len(self.item_lists) == 1:
            return self.item_list.values
        return [qualified(own.name, item) for own in self.item_lists for item in own.values]

    @functools.cached_property
    def labels(self) -> list[Label]:
        return [column for column in self.columns if isinstance(column, Label)]

    def number(self, column: int) -> Number:
        label = self.labels[column]
        assert isinstance(label, Number)
        return label

    @property
    def label_sizes(self) -> tuple[int, ...]:
        """How many values each head has."""
        return (*(len(own.values) for own in self.labels), *(own.size for own in self.derived))

    @property
    def ordered_sizes(self) -> tuple[int, ...]:
        """How many of each head's values, from the first, stand in an order."""
        return (*(own.bins for own in self.labels), *(own.size for own in self.derived))

    def heads_of[Kind](self, kind: type[Kind]) -> list[tuple[int, Kind]]:
        heads = enumerate(self.derived, len(self.labels))
        return [(head, own) for head, own in heads if isinstance(own, kind)]

    def levels(self, labels: Int[np.ndarray, "rows heads"]) -> Int[np.ndarray, " rows"]:
        """Without a head for it, all rows have one level."""
        heads = [head for head, _ in self.heads_of(Level)]
        return labels[:, heads].sum(axis=1)

    @functools.cached_property
    def bans(self) -> Bans:
        return Bans(self.rules, self.label_sizes)

    @functools.cached_property
    def binding_bans(self) -> Bans:
        return Bans(list(filter(is_binding, self.rules)), self.label_sizes)

    @functools.cached_property
    def _item_ids(self) -> dict[str, int]:
        """A name without its list's stands for the first list that has it."""
        bare = [item for column in self.item_lists for item in column.values]
        ids = dict(reversed(list(zip(self.layout.item_keys(bare), range(len(bare)), strict=True))))
        return ids | {key: item for item, key in enumerate(self.layout.item_keys(self.items))}

    def item_ids(self, names: Sequence[str]) -> Int[np.ndarray, " names"]:
        """The id of each name, or UNKNOWN."""
        keys = self.layout.item_keys(names)
        return np.array([self._item_ids.get(key, UNKNOWN) for key in keys], int)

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
        labels = np.full((len(records.sets), len(self.label_sizes)), UNKNOWN, np.int32)
        numbers = np.full((len(labels), len(self.labels)), np.nan)
        for name in records.layout.labels:
            column = self.find_label(name)
            label = self.labels[column]
            places = label.encode(records.table[name])
            if label.pooled:
                places[places == UNKNOWN] = label.find(MISSING)
            labels[:, column] = places
            if isinstance(label, Number):
                numbers[:, column] = label.numbers_in(records.table[name])
        sets = records.sets.renumber(self.item_ids(records.names), len(self.items))
        facts = Facts(sets, self.list_sizes, numbers)
        for head, derived in enumerate(self.derived, len(self.labels)):
            labels[:, head] = derived.encode(facts)
        return Rows(sets, labels, records.people, numbers)


STORED_PARTS = ("columns", "derived", "quantities", "rules")


def with_values(label: Label, layout: Layout, floor: int) -> Label:
    """A column that nobody asked for by name may be withheld whole."""
    if label.values:
        return label
    if label.name in layout.inferred:
        return Category(name=label.name, values=[MISSING], pooled=True)
    raise UserError(
        f"No value of the label {label.name!r} is held by {floor} people or more. "
        "Leave that label out, lower the floor with --set min_count=N, "
        "or settle its type with --type."
    )


def as_json(part: Any) -> Any:
    if dataclasses.is_dataclass(part):
        fields = {own.name: as_json(getattr(part, own.name)) for own in dataclasses.fields(part)}
        return {"type": part.type, **fields}  # type: ignore[union-attr]
    return list(map(as_json, part)) if isinstance(part, list | tuple) else part


def restored(stored: Any) -> Any:
    if isinstance(stored, dict):
        fields = {name: restored(value) for name, value in stored.items()}
        return STORED_TYPES[fields.pop("type")](**fields)
    return list(map(restored, stored)) if isinstance(stored, list) else stored


def from_version_2(stored: dict[str, Any]) -> dict[str, Any]:
    """That format had only columns, and counted dates in hours."""
    columns = [
        column | {"edges": [edge * HOUR for edge in column["edges"]]}
        if column["type"] == "date" and column["edges"]
        else column
        for column in stored["columns"]
    ]
    return stored | {"columns": columns, "derived": [], "quantities": None, "rules": []}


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
