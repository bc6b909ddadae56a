"""One basket a line, with no header."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import NUMBER, as_text
from cddgen.files.delimited import DELIMITERS, ONE_COLUMN
from cddgen.files.grid import (
    TOP_ROWS,
    Grid,
    filled,
    first_full_line,
    is_blank,
    is_comment,
    without_padding,
)
from cddgen.files.separators import FREELY_MIXED, likely_separators, mixing
from cddgen.records import keys, lists, spread
from cddgen.records.layouts import Layout
from cddgen.records.options import EVERY_COLUMN, ITEMS, ReadOptions, Unclear, as_tuple
from cddgen.records.records import Records, listed_sets
from cddgen.records.tabular import read_columns

LONGEST_TITLE = 8
MOST_OTHER_CELLS = 8  # At each end of a line.
LIST_MARKS = re.compile(r"""[,;|\[\]{}"']""")
Cells = list[list[str]]


def recurring(lines: Cells) -> list[bool]:
    """Whether each line shares a name with another. A title or a header does not."""
    names = [
        {name.strip() for name in LIST_MARKS.split(",".join(line).casefold())} - {""}
        for line in lines
    ]
    counts = collections.Counter(itertools.chain.from_iterable(names))
    return [any(counts[name] > 1 for name in own) for own in names]


def has_header(top: Cells) -> bool:
    """The first full line is as wide as any, and its names do not come back as values."""
    line = first_full_line(top)
    widths = [len(without_padding(row)) for row in top]
    if widths[line] < max(widths[line:]):
        return False
    is_from_pandas = top[line][:3] == ["", "0", "1"]
    once = top[: line + 1] + [row for row in top[line + 1 :] if row != top[line]]
    return is_from_pandas or not any(recurring(once)[: line + 1])


def looks_like_baskets(top: Cells) -> bool:
    """Lines of different lengths, whose cells are not kept in columns."""
    first = first_full_line(top)
    pairs = enumerate(zip(top, recurring(top), strict=True))
    lines = [without_padding(row) for n, (row, recurs) in pairs if recurs or n >= first]
    lines = [line for line in lines if line]
    if has_header(top) or len(set(map(len, lines))) < 2:
        return False
    if keys.share(["" in line for line in lines]) > 0.1:
        return False  # Gaps keep the cells of a table in their columns.
    too_few_to_tell = sum(recurring(lines)) < 2 * keys.ENOUGH
    return too_few_to_tell or mixing(lines) >= FREELY_MIXED


def title_lines(top: Cells, *, on_rarity: bool) -> int:
    """How many lines at the top are comments, a title or a header.

    `on_rarity`, it is enough that they share no cell with the others, where nearly all do.
    """
    comments = len(list(itertools.takewhile(is_comment, top)))
    lines = top[comments:]
    recurs = recurring(lines)
    strange = len(list(itertools.takewhile(lambda found: not found, recurs[:LONGEST_TITLE])))
    usual = [found for line, found in zip(lines, recurs, strict=True) if any(line)]
    widest = max(map(filled, lines), default=0)
    are_short_or_full = all(filled(line) <= 3 or filled(line) == widest for line in lines[:strange])
    if on_rarity and keys.share(usual) >= 0.95 and are_short_or_full:
        return comments + strange
    for count in range(min(strange, len(lines) // 4 + 1), 0, -1):
        last = lines[count - 1]
        is_header = count < len(lines) and recurs[count] and is_numbered_header(last, lines)
        if is_header or (count > 1 and not any(last)):
            return comments + count
    return comments


def is_numbered_header(line: list[str], lines: Cells) -> bool:
    is_widest = len(without_padding(line)) == max(len(without_padding(row)) for row in lines)
    return is_widest and any(family[0][0].isalpha() for family in spread.numbered_families(line))


def leading_places(options: ReadOptions) -> list[str]:
    """An id and labels come first on a line, and are named by place: "1", "2" and so on."""
    places = [str(place + 1) for place in range(len(options.other_columns))]
    if options.quantity or sorted(options.other_columns) != sorted(places):
        raise Unclear(
            "Baskets have no header. Name an id or labels at the start of each line by their "
            f"places, as in --id 1 --label 2, not {list(options.other_columns)}."
        )
    return places


def read_baskets(grid: Grid, options: ReadOptions) -> Records:
    """With `--items '*'`, every cell that is not named is an item, whatever it looks like."""
    trusting = options.items == EVERY_COLUMN
    skipped = title_lines(grid.top, on_rarity=not trusting)
    lines = Lines.read(grid, skipped, options)
    if not lines.baskets:
        raise UserError(f"{grid.name} has no rows.")
    if skipped:
        lines.notes.append(f"Skipped what is above row {skipped + 1} as a title.")
    if not trusting:
        require_items(lines.baskets[:TOP_ROWS], grid.delimiter, options)
        lines.set_aside_other_cells()
        if keys.stand_apart(*firsts_and_rest(lines.baskets)):
            if has_header(grid.top):
                raise Unclear("This is a table with a header, and not all its cells are items.")
            raise unclear_cell(options, len(lines.leading))

    table = pd.DataFrame(lines.leading, index=pd.RangeIndex(len(lines.baskets)), dtype=str)
    joined = [lists.USUAL.join(basket) for basket in lines.baskets]
    has_one_cell = all(len(basket) <= 1 for basket in lines.baskets)
    if grid.delimiter == ONE_COLUMN or (has_one_cell and not trusting):
        # This is a table without a header, whose last column holds lists or single items.
        place = str(len(lines.leading) + 1)
        options = options.but(
            items=place,
            id=lines.ids,
            header=False,
            layout=None if lines.ids else "list",
            separator=None if options.separator == grid.delimiter else options.separator,
        )
        return read_columns(table.assign(**{place: joined}), options).noting(*lines.notes)
    named = [place for place in lines.leading if place in (*lines.ids, *options.label_columns)]
    mark = options.separator and lists.mark_of(options.separator)
    if mark and grid.delimiter not in (None, mark):
        raise UserError(f"The items are separated by {grid.delimiter!r}, and not by {mark!r}.")
    layout = Layout(
        kind="baskets",
        columns=[*named, ITEMS],
        items=ITEMS,
        ids=lines.ids,
        person=as_tuple(options.person),
        labels=options.label_columns,
        ignored=lines.ignored,
        separator=grid.delimiter or ",",
        header=False,
    )
    sets, names = listed_sets(lines.baskets)
    table = table.assign(**{ITEMS: joined})
    return Records(sets=sets, names=names, table=table, layout=layout, notes=lines.notes)


@dataclasses.dataclass
class Lines:
    """Each line's items, and by place the `leading` cells that stand before them."""

    baskets: Cells
    leading: dict[str, list[str]]
    ids: list[str]
    ignored: list[str] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)

    @classmethod
    def read(cls, grid: Grid, skipped: int, options: ReadOptions) -> "Lines":
        leading: dict[str, list[str]] = {place: [] for place in leading_places(options)}
        baskets = []
        for row in itertools.islice(grid.rows, skipped, None):
            if is_blank(row) and row != [""]:
                continue
            cells = row if grid.delimiter else [as_text(cell) for cell in row]
            for place, column in enumerate(leading.values()):
                column.append(cells[place] if place < len(cells) else "")
            items = map(str.strip, filter(None, cells[len(leading) :]))
            baskets.append([item for item in items if item])
        baskets = without_marked_padding(baskets, options.missing)
        # On a line, a person's key keeps its place as an id.
        ids = [place for place in leading if place not in options.label_columns]
        return cls(baskets, leading, ids)

    def set_aside_other_cells(self) -> None:
        """Takes ids, dates and counts out of the baskets, from either end of the lines."""
        for _ in range(MOST_OTHER_CELLS):
            if not keys.are_not_items(*firsts_and_rest(self.baskets)):
                break
            place = str(len(self.leading) + 1)
            if self.leading or keys.are_counts(*firsts_and_rest(self.baskets)):
                self.ignored.append(f"cell {place}")
            else:
                self.ids.append(place)
                self.notes.append("Read the first cell of each line as an id.")
            self.leading[place] = ["".join(basket[:1]) for basket in self.baskets]
            self.baskets = [basket[1:] for basket in self.baskets]
        if alternate_with_counts(self.baskets):
            pairs = (zip(basket[::2], basket[1::2], strict=True) for basket in self.baskets)
            self.baskets = [[item for item, count in own if float(count)] for own in pairs]
            self.ignored.append("the count after each item")
        for from_end in range(1, MOST_OTHER_CELLS + 1):
            backwards = [basket[::-1] for basket in self.baskets[:TOP_ROWS]]
            if not keys.are_not_items(*firsts_and_rest(backwards)):
                break
            self.baskets = [basket[:-1] for basket in self.baskets]
            self.ignored.append(f"cell {from_end} from the end")
        if self.ignored:
            self.notes.append(f"Left out of each line: {', '.join(self.ignored)}.")


def firsts_and_rest(baskets: Cells) -> tuple[list[str], Cells]:
    top = [basket for basket in baskets[:TOP_ROWS] if basket]
    return [basket[0] for basket in top], [basket[1:] for basket in top]


def alternate_with_counts(baskets: Cells) -> bool:
    """As in "bread,2,jam,1"."""
    counts = (count for basket in baskets for count in basket[1::2])
    items = (item for basket in baskets for item in basket[::2])
    return (
        all(len(basket) % 2 == 0 for basket in baskets)
        and all(map(NUMBER.fullmatch, counts))
        and not all(map(NUMBER.fullmatch, items))
    )


def without_marked_padding(baskets: Cells, markers: Sequence[str]) -> Cells:
    """R and pandas can fill short lines up with "NA" or "nan"."""
    if len(set(map(len, baskets))) != 1 or len(baskets[0]) < 2:
        return baskets
    lasts = {basket[-1] for basket in baskets}
    padding = {cell for cell in lasts if cell.casefold() in map(str.casefold, markers)}
    if any(
        a in padding and b not in padding for own in baskets for a, b in itertools.pairwise(own)
    ):
        return baskets
    return [[item for item in basket if item not in padding] for basket in baskets]


def require_items(baskets: Cells, delimiter: str | None, options: ReadOptions) -> None:
    """Refuses lines that are the rows of a matrix, or that another separator splits as well."""
    numbers = [[cell for cell in basket if NUMBER.fullmatch(cell)] for basket in baskets]
    repeats = [len(set(own)) < len(own) for own in numbers]
    if len(set(map(len, baskets))) == 1 and keys.share(repeats) > 0.5:
        choices = [options.but(layout="wide"), options.but(layout="baskets", items=EVERY_COLUMN)]
        raise Unclear("The lines repeat their numbers, as counts do and items do not.", choices)
    is_told = options.separator or options.delimiter
    if delimiter in DELIMITERS and not is_told and any(len(basket) > 2 for basket in baskets):
        marks = likely_separators([delimiter.join(basket) for basket in baskets])
        if len(marks) > 1:
            choices = [options.but(layout="baskets", separator=mark) for mark in marks]
            raise Unclear(f"Both {' and '.join(map(repr, marks))} may separate items.", choices)


def unclear_cell(options: ReadOptions, leading: int) -> Unclear:
    place = str(leading + 1)
    ids = [str(n + 1) for n in range(leading) if str(n + 1) not in options.label_columns]
    options = options.but(layout="baskets", id=ids)
    choices = [
        options.but(id=[*ids, place]),
        options.but(labels=[*options.label_columns, place]),
        options.but(items=EVERY_COLUMN),
    ]
    reason = (
        f"Cell {place} of each line never turns up among the items: it may be an id or a label."
    )
    return Unclear(reason, choices)
