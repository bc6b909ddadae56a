"""Reads 0/1 columns."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import numbered
from cddgen.records.lists import LIST_TYPES
from cddgen.records.sets import Sets

YES = re.compile(r"\+?1([.,]0*)?(e[+-]?0+)?|true|yes|y|t|x", re.IGNORECASE).fullmatch
NO = re.compile(r"[+-]?0([.,]0*)?(e[+-]?0+)?|false|no|n|f|", re.IGNORECASE).fullmatch


class Flags(NamedTuple):
    sets: Sets
    names: list[str]
    spelling: tuple[object, object]


def flag_share(column: pd.Series) -> float:
    """The share of the filled cells that say yes or no."""
    if column.dtype == object and isinstance(column.iloc[0], (dict, *LIST_TYPES)):
        return 0.0
    codes, values = numbered(column)
    counts = dict(zip(values, np.bincount(codes), strict=True))
    counts.pop("", None)
    flagged = sum(count for value, count in counts.items() if YES(value) or NO(value))
    return flagged / sum(counts.values()) if counts else 1.0


def flag_columns(table: pd.DataFrame, others: Collection[str]) -> list[int]:
    """The places of the columns that mostly say yes or no."""
    top = table.head(1000)
    candidates = [n for n, name in enumerate(table.columns) if name and name not in others]
    return [n for n in candidates if flag_share(top.iloc[:, n]) > 0.5]


def read_flags(table: pd.DataFrame, places: list[int]) -> Flags:
    names, holders = [table.columns[n] for n in places], []
    spelt = {False: "0", True: "1"}
    for place, name in zip(places, names, strict=True):
        if names.count(name) > 1:
            raise UserError(f"More than one column is named {name!r}.")
        codes, values = numbered(table.iloc[:, place])
        for code, value in enumerate(values):
            if not (YES(value) or NO(value)):
                row = np.argmax(codes == code) + 1
                raise UserError(f"Column {name!r} holds {value!r} in data row {row}, not 0 or 1.")
            spelt[bool(YES(value))] = value if value or spelt[False] == "0" else spelt[False]
        holders.append(np.flatnonzero(np.array([bool(YES(v)) for v in values])[codes]))
    ids = np.repeat(np.arange(len(names)), [len(rows) for rows in holders])
    sets = Sets.from_pairs(np.concatenate(holders), ids, len(table), len(names))
    typed = {"1": (0, 1), "1.0": (0, 1), "True": (False, True)}
    return Flags(sets, names, typed.get(spelt[True], (spelt[False], spelt[True])))
