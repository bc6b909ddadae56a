"""What the user says about a file of sets. Whatever is left out is worked out from the file."""

import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from cddgen.errors import UserError, unknown

LAYOUTS = ("list", "long", "wide", "baskets")
TYPES = ("category", "number", "date", "list")
ITEMS = "items"  # A column of this name needs no --items.
EVERY_COLUMN = "*"
MISSING_MARKERS = ("NA", "N/A", "null", "NaN", "#N/A", "<NA>", "\\N", "?")


class ReadArguments(TypedDict, total=False):
    """The keywords that `fit` and `evaluate` pass on to `ReadOptions`."""

    items: str | Sequence[str] | None
    all_columns: bool
    id: str | Sequence[str] | None
    person: str | None
    labels: str | Sequence[str]
    quantity: str | None
    types: Mapping[str, str] | None
    names: Sequence[str] | None
    layout: str | None
    separator: str | None
    header: bool
    delimiter: str | None
    encoding: str | None
    sheet: str | None
    keep_case: bool


def as_tuple(names: str | Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(() if names is None else names)


@dataclasses.dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """`cddgen.fit` explains each of these, but for the last two, which are config fields.

    Of several `items`, the first stays there and the others move to `more_items`.
    """

    items: Any = None
    more_items: Sequence[str] = ()
    all_columns: bool = False
    id: str | Sequence[str] | None = ()
    person: str | Sequence[str] | None = None
    labels: str | Sequence[str] = ()
    quantity: str | None = None
    types: Mapping[str, str] | None = None
    names: Any = None
    layout: str | None = None
    separator: str | None = None
    header: bool = True
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    keep_case: bool = False
    missing: Sequence[str] = MISSING_MARKERS
    infer_people: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.items, list | tuple):
            first, *more = dict.fromkeys(self.items) or [None]
            object.__setattr__(self, "items", first)
            object.__setattr__(self, "more_items", tuple(more))
        if self.all_columns and self.layout == "baskets":
            raise UserError("--all-columns is for a table. Baskets have no columns.")
        if self.layout not in (None, *LAYOUTS):
            raise unknown("layout", self.layout, LAYOUTS)
        if self.separator == "":
            raise UserError("The separator cannot be empty.")
        for kind in (self.types or {}).values():
            if kind not in TYPES:
                raise unknown("type", kind, TYPES)

    @property
    def item_columns(self) -> tuple[str, ...]:
        return (*as_tuple(self.items), *self.more_items)

    @property
    def id_columns(self) -> tuple[str, ...]:
        return as_tuple(self.id)

    @property
    def label_columns(self) -> tuple[str, ...]:
        return as_tuple(self.labels)

    @property
    def other_columns(self) -> tuple[str, ...]:
        """The named columns that hold no items."""
        groups = (self.id, self.person, self.labels, self.quantity)
        return tuple(dict.fromkeys(name for group in groups for name in as_tuple(group)))

    @property
    def describes_layout(self) -> bool:
        """False if these options only say how to open the file."""
        given = (self.items, self.layout, self.separator, self.delimiter, self.types)
        changed = self.keep_case or self.all_columns or not self.header or self.names is not None
        return changed or any(given) or bool(self.other_columns)

    def but(self, **changes: Any) -> "ReadOptions":
        return dataclasses.replace(self, **changes)

    def as_flags(self) -> str:
        """The options that tell the layout, as they are typed."""
        flags = {
            "--layout": self.layout,
            "--items": self.item_columns,
            "--id": self.id,
            "--person": self.person,
            "--label": self.labels,
            "--quantity": self.quantity,
            "--separator": {"\t": "tab", "\n": "\\n"}.get(self.separator or "", self.separator),
        }
        words = [] if self.header else ["--no-header"]
        words += ["--all-columns"] if self.all_columns else []
        for flag, values in flags.items():
            for value in as_tuple(values):
                words += [flag, value]
        return shlex.join(words)


class Unclear(UserError):
    """The layout is not clear. Each of `choices` would settle it in one way."""

    def __init__(self, reason: str, choices: Sequence[ReadOptions] = ()) -> None:
        super().__init__(reason)
        self.choices = choices
