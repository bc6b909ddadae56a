"""Sets as a file holds them: by name, with their labels as text."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence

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
        sets: The items of all the lists, side by side.
        list_sizes: In a `table` layout, how many of `names` each list has.
        table: A row for each set, with the label columns and any others that were read.
        people: Whose record each is, numbered from 0. None where each is a person of its own.
        varying: The columns of a long table that differ within a set. `table` has the first row's.
        notes: What the reader decided that the user should know.
    """

    sets: Sets
    names: list[str]
    table: pd.DataFrame
    layout: Layout
    list_sizes: Sequence[int] = ()
    people: Int[np.ndarray, " rows"] | None = None
    varying: Sequence[str] = ()
    notes: Sequence[str] = ()

    def noting(self, *notes: str) -> "Records":
        return dataclasses.replace(self, notes=[*self.notes, *notes])

    def take(self, rows: Int[np.ndarray, " chosen"]) -> "Records":
        people = None if self.people is None else pd.factorize(self.people[rows])[0]
        table = self.table.iloc[rows].reset_index(drop=True)
        return dataclasses.replace(self, sets=self.sets.take(rows), table=table, people=people)

    def lists(self) -> list[tuple[str, "Records"]]:
        """Each list's name, and the records with that list alone. A lone list has no name."""
        if self.layout.kind != "table":
            return [("", self)]
        names, lists = iter(self.names), []
        parts = zip(self.layout.parts.items(), self.sets.parts(self.list_sizes), strict=True)
        for (name, layout), sets in parts:
            prefix = qualified(name, "")
            own = [item.removeprefix(prefix) for item in itertools.islice(names, sets.width)]
            alone = Records(sets=sets, names=own, table=self.table, layout=layout)
            lists.append((name, dataclasses.replace(alone, people=self.people)))
        return lists

    def with_lists(self, lists: Mapping[str, "Records"]) -> "Records":
        """The reverse of `lists`."""
        parts = [own.sets for own in lists.values()]
        layouts = {name: own.layout for name, own in lists.items()}
        return dataclasses.replace(
            self,
            sets=functools.reduce(Sets.beside, parts, Sets.empty(len(self.table))),
            names=[qualified(name, item) for name, own in lists.items() for item in own.names],
            list_sizes=[sets.width for sets in parts],
            layout=dataclasses.replace(self.layout, kind="table", parts=layouts),
        ).noting(*(f"{name}: {note}" for name, own in lists.items() for note in own.notes))

    def shown(self) -> list[str]:
        """The first records, a line each."""
        rows = np.arange(min(SHOWN_RECORDS, len(self.sets)))
        lines = [
            [f"{name}={tidy(self.table[name].iloc[row])!r}" for name in self.layout.labels]
            for row in rows
        ]
        for name, own in self.lists():
            for line, items in zip(lines, own.sets.take(rows).named(own.names), strict=True):
                more = len(items) - SHOWN_ITEMS
                line.append((qualified(name, "") if name else "") + str(items[:SHOWN_ITEMS]))
                line += [f"and {more:,} more"] if more > 0 else []
        return [" ".join(line)[:SHOWN_CHARACTERS] for line in lines]


def qualified(column: str, item: str) -> str:
    """An item's name among those of several lists."""
    return f"{column}={item}"


def named_sets(
    rows: np.ndarray, items: Iterable[object], count: int, quantities: np.ndarray | None = None
) -> tuple[Sets, list[str]]:
    """Builds `count` sets from (row, name) pairs. An empty name is no item."""
    ids, names = numbered(items)
    if names[:1] == [""]:
        quantities = None if quantities is None else quantities[ids > 0]
        rows, ids, names = rows[ids > 0], ids[ids > 0] - 1, names[1:]
    return Sets.from_pairs(rows, ids, count, len(names), quantities), names


def listed_sets(lists: Sequence[Sequence[object]]) -> tuple[Sets, list[str]]:
    rows = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    return named_sets(rows, (item for items in lists for item in items), len(lists))
