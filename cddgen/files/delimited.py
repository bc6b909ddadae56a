"""CSV and its kin: finds the dialect from the first lines, then reads each line once."""

import collections
import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cddgen.errors import UserError
from cddgen.files.formulas import unprotect
from cddgen.files.grid import Grid, header_line, header_match, is_comment
from cddgen.files.separators import likely_separators

DELIMITERS = (",", "\t", ";", "|")
# No text holds this delimiter, so each line is one cell. A lone column often has no quotes.
ONE_COLUMN = "\N{INFORMATION SEPARATOR ONE}"
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]')
QUOTED_NEIGHBOUR = re.compile(r'\A"[^"]*"([,;|\t])')
SNIFFED_LINES = 200
SNIFFED_CHARACTERS = 2**14
LONGEST_CELL = 2**24


def read_delimited(
    name: str,
    lines: Iterator[str],
    wanted: Sequence[str] = (),
    *,
    delimiter: str | None = None,
    separator: str | None = None,
    keep_spaces: bool = False,
) -> Grid:
    """The rows of a text file.

    Args:
        name: The file's, for messages.
        lines: Its lines, with their ends.
        wanted: Names that its header should hold.
        delimiter: What is between the cells, if that is known.
        separator: The delimiter to take if the lines hold it, and no header has a `wanted` name.
        keep_spaces: Spaces after a delimiter belong to the cell, unless the header has them too.
    """
    csv.field_size_limit(LONGEST_CELL)
    top = list(itertools.islice(lines, SNIFFED_LINES))
    if top and (hint := EXCEL_HINT.match(top[0])):
        delimiter, top = delimiter or hint[1], top[1:]
    if top and top[0].startswith("```"):
        raise UserError(f"{name} starts with a Markdown code fence. Delete the ``` lines.")
    if delimiter and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UserError(f"The delimiter of {name} must be one character, not {delimiter!r}.")

    sample = [line[:SNIFFED_CHARACTERS].replace("\0", "") for line in top]
    delimiter = delimiter or delimiter_by_names(sample, wanted)
    if not delimiter and separator and (separator == ONE_COLUMN or separator in "".join(sample)):
        delimiter = separator
    dialect: dict[str, Any] = {"delimiter": delimiter} if delimiter else sniffed_dialect(sample)
    dialect["skipinitialspace"] = not keep_spaces or has_spaced_header(sample, wanted, dialect)
    rows = parsed_rows(name, itertools.chain(top, lines), dialect)
    return Grid.of(name, rows, dialect["delimiter"])


def rough_rows(sample: Sequence[str], delimiter: str) -> list[list[str]]:
    return list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))


def delimiter_by_names(sample: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The delimiter that sets the most `wanted` names apart, which is better than any guess."""
    headers = {}
    for delimiter in DELIMITERS:
        rows = rough_rows(sample, delimiter)
        match, line = header_match(rows, wanted)
        if match.names_found:
            headers[delimiter] = (match.names_found, match.width, len(rows[line]))
    if not headers:
        return None
    best = max(headers, key=headers.__getitem__)
    *_, cells = headers[best]
    return best if cells > 1 else ONE_COLUMN


def makes_columns(sample: Sequence[str], delimiter: str) -> bool:
    """Whether the lines under any titles nearly all have one number of cells, two or more."""
    widths = [len(row) for row in rough_rows(sample, delimiter) if any(row)]
    widths = widths[len(widths) // 4 :]
    if not widths:
        return False
    ((usual, count),) = collections.Counter(widths).most_common(1)
    return usual > 1 and count >= 0.8 * len(widths)


def sniffed_dialect(sample: Sequence[str]) -> dict[str, Any]:
    """CleverCSV chooses among the delimiters that are plausible.

    Left to choose among all, it often takes the separator of a list column for the delimiter.
    """
    import clevercsv  # It is slow to import, and a header with known names does without it.

    sample = [line for line in sample if line.strip() and not is_comment([line])]
    texts = [line.strip("\r\n ") for line in sample]
    if sum(text[0] + text[-1] in ("[]", "{}") for text in texts) > len(texts) / 2:
        return {"delimiter": ONE_COLUMN}  # Each line is a list.
    plausible = [mark for mark in DELIMITERS if makes_columns(sample, mark)]
    if not plausible and sum(text[0] == '"' == text[-1] for text in texts) > len(texts) / 2:
        plausible = [mark for mark in DELIMITERS if f'"{mark}"' in "".join(texts)] or [ONE_COLUMN]
    plausible = plausible or likely_separators(texts) or [ONE_COLUMN]
    found = clevercsv.Detector().detect("".join(sample)[:SNIFFED_CHARACTERS], delimiters=plausible)
    if found is None or not found.delimiter:
        return {"delimiter": plausible[0]}
    has_single_quotes = found.quotechar == "'" and f"'{found.delimiter}'" in texts[0]
    return {"delimiter": found.delimiter, "quotechar": "'" if has_single_quotes else '"'}


def has_spaced_header(
    sample: Sequence[str], wanted: Sequence[str], dialect: dict[str, Any]
) -> bool:
    rows = list(csv.reader(sample, **dialect))
    names = rows[header_line(rows, wanted)][1:] if rows else []
    return any(name.startswith(" ") for name in names)


def parsed_rows(name: str, lines: Iterator[str], dialect: dict[str, Any]) -> Iterator[list[str]]:
    """A blank line gives no cells. A line of two quotes gives one empty cell."""
    taken: list[str] = []  # The lines of the row that is being read.
    given_back: collections.deque[str] = collections.deque()

    def feed() -> Iterable[str]:
        while line := (given_back.popleft() if given_back else next(lines, "")):
            taken.append(line)
            yield line

    # Unless strict, a stray quote would swallow the rows after it without a word.
    reader = csv.reader(feed(), strict=True, **dialect)
    number = 1
    while True:
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            row = oddly_quoted_row(taken[0], dialect)
            if not row:
                raise UserError(
                    f"Cannot read {name}: check the quotes on line {number} ({error})."
                ) from None
            given_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(feed(), strict=True, **dialect)
        if row == [""] and taken[0].isspace():
            row = []
        if len(taken) > 1 or "'" in taken[0]:
            row = [cell and unprotect(cell) for cell in row]
        number += len(taken)
        taken.clear()
        yield row


def oddly_quoted_row(line: str, dialect: dict[str, Any]) -> list[str]:
    """The cells of a line whose quotes break the rules of CSV, or none if they are unclear."""
    if dialect["delimiter"] == ONE_COLUMN and (joint := QUOTED_NEIGHBOUR.search(line)):
        # A lone list column, written as if each item were a cell.
        return [joint[1].join(next(csv.reader([line], delimiter=joint[1], skipinitialspace=True)))]
    delimiter = re.escape(dialect["delimiter"])
    unpadded = re.sub(rf'" +(?={delimiter}|\r?$)', '"', line)
    readings: list[tuple[str, dict[str, Any]]] = [(unpadded, {})]
    if '\\"' in line:  # As Spark and MySQL write.
        readings.append((line, {"escapechar": "\\", "doublequote": False}))
    # Files with tabs seldom have quoting. Elsewhere, a quote that is never closed is damage.
    if dialect["delimiter"] in ("\t", ONE_COLUMN) or line.count('"') % 2 == 0:
        readings.append((line, {"quoting": csv.QUOTE_NONE}))
    for text, changes in readings:
        try:
            return next(csv.reader([text], strict=True, **dialect, **changes))
        except csv.Error:
            continue
    return []
