"""The ways in which an unclear table could be read. A refusal shows each, with its flags."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from cddgen.files.cells import as_text, folded, is_nested, numbered, values_of
from cddgen.files.grid import matches
from cddgen.records import keys, long, spread, wide
from cddgen.records.columns import holds_objects
from cddgen.records.inference import words_of
from cddgen.records.lists import holds_lists
from cddgen.records.options import ReadOptions

ID_WORDS = {"id", "key", "nbr", "no", "number", "tid", "transaction", "invoice", "order", "basket"}
ID_WORDS |= {"customer", "member", "patient", "person", "respondent", "user", "email"}


def proposals(top: pd.DataFrame, options: ReadOptions) -> list[ReadOptions]:
    """Each keeps the columns that the user has named."""
    named = set(map(folded, options.other_columns))
    names = top.columns.drop_duplicates(keep=False)
    free = [name for name in names if name and folded(name) not in named]
    table = top[[name for name in free if not holds_objects(top[name])]]
    options = options.but(layout=None)
    if options.items is None:
        columns = [*list_columns(table), *(families(table) if options.header else ())]
        found = [options.but(items=items) for items in columns]
        counted = [column.may_be_counts for column in wide.read_candidates(table, ()).values()]
        if keys.share(counted) > 0.5:
            found.append(options.but(layout="wide"))
        if found:
            return found
    table = table[[name for name in table if not is_nested(table[name])]]
    return list(long_readings(table, options))


def list_columns(table: pd.DataFrame) -> list[str]:
    """Those that plainly hold lists, or else those that may."""
    verdicts = {name: holds_lists(values_of(column)) for name, column in table.items()}
    plain = [name for name, verdict in verdicts.items() if verdict]
    return plain or [name for name, verdict in verdicts.items() if verdict is None]


def families(table: pd.DataFrame) -> Iterator[str]:
    """Each group of numbered columns, as a pattern where that matches no others."""
    for family in spread.numbered_families(list(table.columns)):
        pattern = re.sub(r"\d+(?=\D?\Z)", "*", family[0])
        is_exact = [name for name in table.columns if matches(name, pattern)] == family
        yield pattern if is_exact else ",".join(family)


def long_readings(table: pd.DataFrame, options: ReadOptions) -> Iterator[ReadOptions]:
    columns = [name for name in table.columns if folded(name) not in long.QUANTITY_NAMES]
    if options.items is not None:
        columns = [name for name in columns if folded(name) != folded(options.items)]
    ids = list(options.id_columns) or likely_key(table, columns)
    if not ids:
        return
    if options.items is not None:
        yield options.but(id=ids)
        return
    changing = [name for name in columns if name not in ids and not is_named_id(name)]
    changing.sort(key=lambda name: -runs(table[name]))
    for name in changing[:2]:
        if runs(table[name]) > len(table) / 2:
            yield options.but(items=name, id=ids)


def is_named_id(name: str) -> bool:
    words = words_of(name)
    return bool(words & ID_WORDS) and not words & {"item", "product", "code", "skill"}


def runs(column: pd.Series) -> int:
    """How many stretches of equal cells a column has."""
    return 1 + int(np.count_nonzero(np.diff(numbered(column)[0])))


def likely_key(table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """The fewest columns that tell the stretches of rows apart. Without stretches, an id's name."""
    named = [name for name in columns if is_named_id(name)]
    steady = [name for name in columns if 1 < runs(table[name]) < 0.8 * len(table)]
    if not steady or (named and not set(named) & set(steady) and len(columns) == 2):
        coded = [name for name in columns if keys.CODED.search(as_text(table[name].iloc[0]))]
        return (named or coded or list(columns))[:1]

    def rank(name: str) -> tuple[bool, int]:
        is_like_id = name in named or 2 * len(numbered(table[name])[1]) >= runs(table[name])
        return is_like_id, runs(table[name])

    steady.sort(key=rank, reverse=True)
    key, stretches = steady[:1], runs(table[steady[0]])
    for name in steady[1:]:
        count = keys.key_numbers(table, key).max() + 1
        if count < 0.9 * stretches and keys.key_numbers(table, [*key, name]).max() >= count:
            key.append(name)
    return key
