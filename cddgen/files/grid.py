"""Rows of cells, and which of them is the header."""

import dataclasses
import fnmatch
import functools
import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy

TOP_ROWS = 1000  # Whatever is worked out about a file is worked out from these.
HEADER_ROWS = 50


@dataclasses.dataclass(frozen=True)
class Grid:
    """A file's rows, before its header is known.

    Attributes:
        name: The file's, for messages.
        top: The first rows, as tidy text.
        rows: All rows, the first ones too. They can be read once.
        delimiter: That of a text file, whose cells are all text. Other cells have types.
    """

    name: str
    top: list[list[str]]
    rows: Iterator[list[Any]]
    delimiter: str | None = None

    @classmethod
    def of(cls, name: str, rows: Iterable[list[Any]], delimiter: str | None = None) -> "Grid":
        rows = iter(rows)
        first = list(itertools.islice(rows, TOP_ROWS))
        if all(map(is_blank, first)):
            raise UserError(f"{name} is empty.")
        top = [["" if cell in ("", None) else tidy(str(cell)) for cell in row] for row in first]
        return cls(name, top, itertools.chain(first, rows), delimiter)


class HeaderMatch(NamedTuple):
    """How well a row serves as the header that has certain names. The greater match is better."""

    names_found: int
    width: int
    has_row_under: bool


def is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].startswith(("# ", "% "))


def filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def without_padding(row: list[str]) -> list[str]:
    end = filled(row)
    if any(row[end:]):
        end = max(place for place, cell in enumerate(row) if cell) + 1
    return row[:end]


def named_columns(row: Sequence[str]) -> int:
    """pandas leaves its first column, the index, without a name."""
    return filled(row) + (any(row) and not row[0])


def matches(cell: str, name: str) -> bool:
    """Whether a header's cell has a name, in which `*` stands for any text."""
    pattern = folded(name).replace("[", "[[]").replace("?", "[?]")
    return bool(cell) and fnmatch.fnmatchcase(folded(cell), pattern)


def header_match(rows: Sequence[list[str]], wanted: Sequence[str]) -> tuple[HeaderMatch, int]:
    """The best match among the first rows, and its line. A title can hold a column's name too."""
    best, best_line = HeaderMatch(0, 0, False), 0
    names, patterns = set(map(folded, wanted)), [name for name in wanted if "*" in name]

    @functools.cache
    def is_wanted(cell: str) -> bool:
        return folded(cell) in names or any(matches(cell, pattern) for pattern in patterns)

    for line, row in enumerate(rows[:HEADER_ROWS]):
        found = sum(map(is_wanted, filter(None, row)))
        has_row_under = line + 1 < len(rows) and any(rows[line + 1])
        match = HeaderMatch(found, named_columns(row), has_row_under)
        if found and match > best:
            best, best_line = match, line
    return best, best_line


def first_full_line(rows: Sequence[list[str]]) -> int:
    """Where a table starts: titles and notes above it fill fewer cells than its rows do."""
    used = [row for row in rows if any(row) and not is_comment(row)]
    if not used:
        return 0
    body = used[len(used) // 3 :]
    usual_cells = statistics.median_low(map(filled, body))
    usual_width = statistics.median_low(len(without_padding(row)) for row in body)
    needed = max(usual_cells, usual_width // 2 + 1)
    full = (
        line
        for line, row in enumerate(rows)
        if named_columns(row) >= needed and not is_comment(row)
    )
    return next(full, rows.index(used[0]))


def header_line(rows: Sequence[list[str]], wanted: Sequence[str]) -> int:
    """The line with the `wanted` names, or else the first full one.

    The sniffers of `csv` and CleverCSV cannot serve: they look only at the first line, and tell
    it from the others by type, which fails where every cell is text.
    """
    match, line = header_match(rows, wanted)
    return line if match.names_found else first_full_line(rows)
