"""Reads one basket a line."""

import itertools
import logging
from collections.abc import Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.formats import Delimited, Grid
from cddgen.files.tables import is_blank, top_rows
from cddgen.records import lists
from cddgen.records.layouts import Layout
from cddgen.records.records import Records, listed_sets

LONGEST_PREAMBLE = 8
FEWEST_IDS = 20
log = logging.getLogger("cddgen")


def basket_way(grid: Grid) -> str:
    """The delimiter between items, or the fullest sheet."""
    if not isinstance(grid, Delimited):
        return max(top_rows(grid), key=lambda sheet: len(grid.sheets[sheet]))
    if len(grid.ways) == 1:
        return grid.ways[0]
    top = [line[:-1] for line in itertools.islice(grid.lines(), lists.INSPECTED_CELLS)]
    lines = [line for line in top if line.strip()]
    if not any(mark in line for line in lines for mark in grid.ways):
        return " " if lists.separator_of(lines) == " " else ","
    return lists.separator_of(lines)[0]


def basket_lines(grid: Grid, way: str, leading: int = 0) -> list[list[str]]:
    """The lines under any title, without padding. The `leading` cells may be empty."""
    top_rows(grid)  # Refuses an empty file.
    rows = [
        []
        if is_blank(row) and row != [""]
        else [*row[:leading], *filter(None, row[leading:])] or row
        for row in grid.rows(way)
    ]
    rows = list(itertools.dropwhile(lambda row: "".join(row[:1]).startswith("# "), rows))
    gap = next((n for n, row in enumerate(rows[:LONGEST_PREAMBLE]) if n and not row), 0)
    if gap and len(rows) > 4 * gap and not recurs(rows[:gap], rows[gap:]):
        log.info("Skipped the title above row %d of %s.", gap + 1, grid.name)
        rows = rows[gap:]
    return [row for row in rows if row]


def recurs(top: list[list[str]], rest: list[list[str]]) -> bool:
    cells = {cell.strip() for row in top for cell in row}
    return any(cell.strip() in cells for cell in itertools.chain.from_iterable(rest))


def looks_like_baskets(rows: list[list[str]]) -> bool:
    """A header would be the widest row, and its names would not come back as values."""
    widths = {len(row) for row in rows}
    return len(widths) > 1 and (len(rows[0]) < max(widths) or recurs(rows[:1], rows[1:]))


def has_numbered_header(rows: list[list[str]]) -> bool:
    """Such as "Item 1, Item 2", over rows whose own cells recur."""
    names = [cell.strip() for cell in rows[0][1:]]
    numbered = bool(names) and all(name[:1].isalpha() and name[-1:].isdigit() for name in names)
    widest = len(rows[0]) == max(map(len, rows))
    return numbered and widest and not recurs(rows[:1], rows[1:]) and recurs(rows[1:2], rows[2:])


def starts_with_ids(rows: list[list[str]]) -> bool:
    firsts = {row[0].strip() for row in rows}
    if len(rows) < FEWEST_IDS or len(firsts) < len(rows) or not all(map(str.isdigit, firsts)):
        return False
    return sum(cell.strip() in firsts for row in rows for cell in row[1:]) < len(rows) / 20


def read_baskets(grid: Grid, id: str | None = None, labels: Sequence[str] = ()) -> Records:
    """An id and labels come first on a line, and are named by position: "1", "2" and so on."""
    named = [*labels, *([] if id is None else [id])]
    leading = [str(n + 1) for n in range(len(named))]
    if sorted(named) != sorted(leading):
        raise UserError(
            "Baskets have no header. Name an id or labels at the start of each line by position, "
            f"as in --id 1 --label 2, not {named}."
        )
    way = basket_way(grid)
    rows = basket_lines(grid, way, len(leading))
    if has_numbered_header(rows):
        log.info("Skipped the header of %s.", grid.name)
        rows = rows[1:]
    if not leading and starts_with_ids(rows):
        log.info("Read the first cell of each line as an id.")
        id, leading = "1", ["1"]
    cells = [(row + [""] * len(leading))[: len(leading)] for row in rows]
    baskets = [row[len(leading) :] for row in rows]
    table = pd.DataFrame(cells, columns=leading, dtype=object)
    table["items"] = [lists.USUAL.join(basket) for basket in baskets]
    layout = Layout(
        kind="baskets",
        columns=[*leading, "items"],
        items="items",
        id=id,
        labels=list(labels),
        separator=way if isinstance(grid, Delimited) else ",",
        header=False,
    )
    sets, names = listed_sets(baskets)
    return Records(sets=sets, names=names, table=table, layout=layout)
