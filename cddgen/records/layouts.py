"""How a table held its sets, so that others can be read and written in the same way."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from cddgen.records import brackets, lists
from cddgen.records.options import MISSING_MARKERS


@dataclasses.dataclass(frozen=True, kw_only=True)
class Layout:
    """It names no item, so it needs no withholding.

    Attributes:
        kind: A `list` column, a list `spread` over columns, a `long` table of one row per item,
            `wide` columns of one item each, or `baskets`, one a line. A `table` has several
            lists, or none.
        columns: The id, label and item columns in the table's order.
        items: The column of items. In a wide table it is "", and stands in `columns` where the
            items begin. A spread list has none.
        spread: The columns that a list is spread over.
        ids: The columns that together make a set's key.
        person: The columns that tell whose record it is. A sample has them only if they are ids.
        quantity: The column of a long table that says how many. Zero means absent.
        parts: In a `table`, each list's own layout, by its name.
        inferred: The labels that `--all-columns` added.
        ignored: What would be taken for items but is not: columns of a wide table, or places
            on a basket's line.
        separator: What is between the items of a cell or a line, or a style from `lists`.
        by_place: A wide table or a matrix had no names, so its items are named by place.
        flags: How a wide table spells no and yes.
        numeric: The label columns that were typed as numbers.
        timestamps: Those that were typed as times.
        types: The types that the user settled, by label.
        keep_case: Letter case tells items apart.
        missing: What stands for no answer, and is no item.
    """

    kind: str
    columns: Sequence[str]
    items: str
    spread: Sequence[str] = ()
    ids: Sequence[str] = ()
    person: Sequence[str] = ()
    labels: Sequence[str] = ()
    quantity: str | None = None
    parts: Mapping[str, "Layout"] = dataclasses.field(default_factory=dict)
    inferred: Sequence[str] = ()
    ignored: Sequence[str] = ()
    separator: str = lists.USUAL
    header: bool = True
    by_place: bool = False
    flags: Sequence[object] = (0, 1)
    numeric: Sequence[str] = ()
    timestamps: Sequence[str] = ()
    types: Mapping[str, str] = dataclasses.field(default_factory=dict)
    keep_case: bool = False
    missing: Sequence[str] = MISSING_MARKERS

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Layout":
        parts = {name: cls.from_json(own) for name, own in stored.get("parts", {}).items()}
        return cls(**{**stored, "parts": parts})

    @property
    def list_layouts(self) -> list["Layout"]:
        return list(self.parts.values()) if self.kind == "table" else [self]

    @property
    def named(self) -> list[str]:
        """Every column that has a part to play, whether or not a sample has it."""
        return [*self.columns, *self.person, *([self.quantity] if self.quantity else [])]

    def item_keys(self, names: Sequence[str]) -> Sequence[str]:
        """Names with one key are one item."""
        return names if self.keep_case else [name.casefold() for name in names]

    def as_text(self, names: Sequence[str]) -> "Layout":
        """The nearest layout for a file whose cells cannot hold real lists."""
        if self.kind == "table":
            parts = {name: own.as_text(names) for name, own in self.parts.items()}
            return dataclasses.replace(self, parts=parts)
        if self.kind != "list" or self.separator != lists.NATIVE:
            return self
        clash = any(lists.USUAL in name for name in names)
        return dataclasses.replace(self, separator=brackets.JSON if clash else lists.USUAL)
