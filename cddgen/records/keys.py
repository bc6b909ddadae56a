"""Keys, and how to tell the cells among items that are none: ids, dates and counts.

Each test takes one cell from every row, and the other cells of those rows.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.files.cells import numbered

CODED = re.compile(r"[\d@]")
# One chance event proves nothing, so a test waits for this many.
ENOUGH = 5
Others = Sequence[Sequence[str]]


def key_numbers(table: pd.DataFrame, ids: Sequence[str]) -> Int[np.ndarray, " rows"]:
    """Numbers the keys that the `ids` columns make together, in the order of their first rows."""
    numbers = np.zeros(len(table), np.int64)
    for name in ids:
        places, values = numbered(table[name])
        numbers = pd.factorize(numbers * len(values) + places)[0]
    return numbers


def share(tests: Sequence[bool]) -> float:
    return sum(tests) / max(len(tests), 1)


def shape(text: str) -> str:
    """Such as "a-9", for both "C-104" and "K-7"."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))


def are_counts(cells: Sequence[str], others: Others) -> bool:
    """Each cell tells how many items its row has."""
    tells = [cell == str(len(items)) for cell, items in zip(cells, others, strict=True)]
    # On lines of one length, a numbered item can equal that length by chance.
    has_numbered_items = any(item.isdigit() for items in others for item in items)
    return share(tells) >= 0.9 and (len(set(cells)) > 1 or not has_numbered_items)


def keep_their_place(cells: Sequence[str], others: Others) -> bool:
    elsewhere = {item for items in others for item in items}
    return share([cell in elsewhere for cell in cells if cell]) <= 0.05


def items_move(others: Others) -> bool:
    """The cells next in line turn up at other places too, as items do."""
    later = {item for items in others for item in items[1:]}
    nexts = [items[0] for items in others if items]
    moving = [item for item in nexts if item in later]
    return len(set(moving)) >= ENOUGH and len(moving) >= len(nexts) / 2


def stand_apart(cells: Sequence[str], others: Others) -> bool:
    """The cells never turn up among items that otherwise mix, so they are something else."""
    return len(set(cells)) > 1 and keep_their_place(cells, others) and items_move(others)


def are_keys(cells: Sequence[str], others: Others) -> bool:
    filled = [cell for cell in cells if cell]
    nexts = [items[0] for items in others if items]
    if not filled or not nexts:
        return False
    repeats = len(nexts) - len(set(nexts))
    if len(set(filled)) == len(cells) and repeats >= max(ENOUGH, len(nexts) / 2):
        return True  # These never recur, though the cells beside them mostly do.
    if share([bool(CODED.search(cell)) for cell in filled]) < 0.9:
        return False
    if are_counts(nexts, [items[1:] for items in others if items]):
        return True  # The items begin after their count.
    shapes = set(map(shape, filled))
    look_alike = share([shape(item) in shapes for items in others for item in items]) >= 0.01
    return keep_their_place(cells, others) and (not look_alike or items_move(others))


def are_not_items(cells: Sequence[str], others: Others) -> bool:
    return are_counts(cells, others) or are_keys(cells, others)
