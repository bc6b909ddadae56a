"""One list that is spread over several columns, such as DX1, DX2 and DX3."""

import collections
import dataclasses
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.cells import folded, numbered, tidy
from cddgen.files.grid import TOP_ROWS, matches
from cddgen.files.tables import column_name
from cddgen.records import keys
from cddgen.records.layouts import Layout
from cddgen.records.records import Records, named_sets

NUMBERED = re.compile(r"(.*\D|)(\d{1,6})[\])]?")


def numbered_families(names: Sequence[str]) -> list[list[str]]:
    """The groups of names that count upwards from about 1, and are otherwise alike."""
    groups = collections.defaultdict(list)
    for name in names:
        if found := NUMBERED.fullmatch(name):
            groups[folded(found[1])].append((int(found[2]), name))
    families = []
    for members in groups.values():
        numbers = [number for number, _ in members]
        if len(members) > 1 and numbers == list(range(min(numbers[0], 2), numbers[-1] + 1)):
            families.append([name for _, name in members])
    return families


def item_columns(table: pd.DataFrame, items: str, others: Sequence[str]) -> list[str]:
    """The columns that `--items` names: one, several with commas between, or a pattern."""
    if folded(items) in map(folded, table.columns) or not re.search(r"[,*]", items):
        return [column_name(table, items)]
    chosen: list[str] = []
    for part in items.split(","):
        if "*" not in part:
            chosen.append(column_name(table, part))
            continue
        found = [name for name in table.columns if name not in others and matches(name, part)]
        if not found:
            raise unknown("column", part, table.columns)
        if len(set(found)) < len(found):
            raise UserError(f"Some of the columns that match {part!r} have the same name.")
        chosen += found
    return list(dict.fromkeys(chosen))


def without_keys(table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """A pattern such as "Item*" can also match "Item count". Numbered columns are meant."""
    numbered_columns = {name for family in numbered_families(columns) for name in family}
    top = table.head(TOP_ROWS)[list(columns)].map(tidy)

    def holds_items(name: str) -> bool:
        others = [other for other in numbered_columns or columns if other != name]
        rows = [[cell for cell in row if cell] for row in top[others].to_numpy().tolist()]
        return not keys.are_not_items(top[name].tolist(), rows)

    return [name for name in columns if name in numbered_columns or holds_items(name)]


def read_spread(table: pd.DataFrame, layout: Layout, columns: Sequence[str]) -> Records:
    """A column that has run out of items can say so with a marker, such as "NA" or "?"."""
    markers = {"", *map(folded, layout.missing)}
    rows, items = [], []
    for name in columns:
        places, texts = numbered(table[name])
        is_item = np.array([text.casefold() not in markers for text in texts], bool)[places]
        rows.append(np.flatnonzero(is_item))
        items.append(np.array(texts, object)[places[is_item]])
    sets, names = named_sets(np.concatenate(rows), np.concatenate(items), len(table))
    used = {*layout.columns, *columns}
    layout = dataclasses.replace(
        layout,
        kind="spread",
        columns=[name for name in table.columns if name in used],
        spread=list(columns),
    )
    return Records(sets=sets, names=names, table=table, layout=layout)
