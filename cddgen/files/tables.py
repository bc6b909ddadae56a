"""The one table reader: finds the delimiter or sheet, and the header, of a user's file."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import find_name, folded, tidy
from cddgen.files.formats import Delimited, Grid

SEARCHED_ROWS = 50


class Header(NamedTuple):
    way: str
    line: int
    names: list[str]


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def top_rows(grid: Grid) -> dict[str, list[list[str]]]:
    """The first rows under each delimiter, as far as it can read them, or of each sheet."""
    tops: dict[str, list[list[str]]] = {way: [] for way in grid.ways}
    failures = []
    for way, rows in tops.items():
        try:
            rows.extend(itertools.islice(grid.rows(way), SEARCHED_ROWS))
        except UserError as error:
            failures.append(error)
    tops = {way: rows for way, rows in tops.items() if not all(map(is_blank, rows))}
    if not tops:
        raise failures[0] if failures else UserError(f"{grid.name} is empty.")
    return tops


def named_header(grid: Grid, wanted: Sequence[str]) -> Header | None:
    """The first row that holds the most of the `wanted` names, if any row holds one."""
    keys, best, most = {folded(name) for name in wanted}, None, 0
    for way, rows in top_rows(grid).items():
        for line, row in enumerate(rows):
            found = len(keys & {folded(cell) for cell in row if cell})
            # A title can be a column's name too; then the header under it is wider.
            widens = best and best.way == way and len(best.names) == 1 < filled(row)
            if found > most or (found == most and widens and line - best.line <= 2):
                best, most = Header(way, line, row), found
    return best


def likely_header(grid: Grid) -> Header:
    """The first row as full as the rows under it, split in the way that is most regular."""
    tops = top_rows(grid)

    def regularity(way: str) -> tuple[float, int]:
        widths = [len(row) for row in tops[way] if not is_blank(row)]
        usual = statistics.mode(widths)
        return (usual > 1) * widths.count(usual) / len(widths), usual

    way = max(tops, key=regularity)
    usual = statistics.median_low(filled(row) for row in tops[way] if not is_blank(row))
    # pandas leaves the name of its index column empty.
    full = (n for n, r in enumerate(tops[way]) if filled(r) and filled(r) + (not r[0]) >= usual)
    line = next(full)
    return Header(way, line, tops[way][line])


def read_table(
    source: Grid | pd.DataFrame,
    wanted: Sequence[str] = (),
    *,
    header: bool = True,
    may_be_empty: bool = False,
) -> pd.DataFrame:
    """Returns the table under the header that has the `wanted` columns, without its empty rows.

    Cells from text or Excel stay text. Without a header, columns are named "1", "2" and so on.
    """
    if isinstance(source, pd.DataFrame):
        name = "The table"
        table = source.reset_index(drop=not any(source.index.names))
        table = table.set_axis([tidy(column) for column in table.columns], axis=1)
    else:
        name = source.name
        found = (named_header(source, wanted) if header else None) or likely_header(source)
        if not header:
            found = Header(found.way, -1, [str(n + 1) for n in range(len(found.names))])
        table = table_under(source, found)
    if table.empty and not may_be_empty:
        raise UserError(f"{name} has no rows.")
    return table


def rows_under(grid: Grid, header: Header, *, keep_gaps: bool = False) -> Iterator[list[str]]:
    """Rows as wide as the header. With `keep_gaps`, a lone column's blank lines are empty cells."""
    width, gaps = len(header.names), list[list[str]]()
    for line, row in itertools.islice(enumerate(grid.rows(header.way), 1), header.line + 1, None):
        if len(row) > width and not is_blank(row[width:]):
            if width > 1 or not isinstance(grid, Delimited):
                raise UserError(
                    f"Row {line} of {grid.name} has {len(row)} cells, but there are {width} "
                    f"columns. Put quotes around any cell that holds {header.way!r}."
                )
            row = [header.way.join(row)]  # A lone list column needs no quotes.
        if not is_blank(row) or (width == 1 and row == [""]):
            yield from gaps
            gaps.clear()
            yield row if len(row) == width else (row + [""] * width)[:width]
        elif keep_gaps and width == 1:
            gaps.append(row[:1] or [""])


def table_under(grid: Grid, header: Header) -> pd.DataFrame:
    names = [tidy(name) for name in header.names]
    table = pd.DataFrame(list(rows_under(grid, header)), columns=names, dtype=object)
    used = [bool(name) or not is_blank(table.iloc[:, n].tolist()) for n, name in enumerate(names)]
    return table.loc[:, used]


def column_name(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of `name`."""
    return table.columns[find_name("column", name, list(table.columns))]
