"""Picks the texts out of profiles, flat or nested, by a column's name or a path into it."""

import ast
import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import LIST_TYPES, as_text, find_name, folded, tidy, values_of
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.recency import latest_first
from cddgen.records.brackets import bracketed

DEEPEST = 50
LISTS = (list, tuple, np.ndarray)
STEP = re.compile(r"[^.\[\]*]+")
# In JSON Resume, a skill is a name, a level and keywords. Other formats use the rest.
NAMING_KEYS = ("name", "keywords", "skill", "skills", "language", "title", "label")
DETAIL_KEYS = ("id", "url", "level", "rating", "score", "weight", "category", "type")

Members = Callable[[Mapping], list]


def followed(value: object, steps: Sequence[str]) -> Iterator[object]:
    """A name leads into every member of a list, the latest first, and a number into one."""
    if not steps:
        yield value
    elif isinstance(value, dict):
        for name, inner in value.items():
            if folded(name) == folded(steps[0]):
                yield from followed(inner, steps[1:])
    elif isinstance(value, LISTS) and steps[0].isdecimal():
        for member in value[int(steps[0]) :][:1]:
            yield from followed(member, steps[1:])
    elif isinstance(value, LISTS):
        for member in latest_first(list(value)):
            if not isinstance(member, LISTS):
                yield from followed(member, steps)


def values_at(table: pd.DataFrame, path: str) -> list[list[object]]:
    """What each profile has there. The longest start of the path that names a column is taken."""
    names, steps = list(map(str, table.columns)), STEP.findall(path)
    readings = [(path, []), *((".".join(steps[:n]), steps[n:]) for n in range(len(steps), 0, -1))]
    known = set(map(folded, names))
    column, rest = next((pair for pair in readings if folded(pair[0]) in known), readings[0])
    cells = values_of(table.iloc[:, find_name("field", column, names)])
    found = [list(followed(unpacked(cell), rest)) for cell in cells]
    if rest and not any(found):
        raise UserError(
            f"No profile has anything at {path!r}: nothing in {column!r} has that name."
        )
    return found


def unpacked(value: object) -> object:
    """Text that spells a list or an object, as a CSV file holds them, becomes that."""
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    for parse in (json.loads, python_objects, bracketed):
        # What none of them reads is still text, which can be split or searched.
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(parsed := parse(value.strip()), dict | list):
                return parsed
    return value


def python_objects(text: str) -> object:
    """Lists alone are left to `bracketed`: Python would join NumPy's ['a' 'b'] into one name."""
    return ast.literal_eval(text) if "': " in text else None


def texts_in(value: object, members: Members, depth: int = 0) -> Iterator[str]:
    """`members` says which parts of an object to read."""
    if depth > DEEPEST:
        raise UserError(f"A profile is nested more than {DEEPEST} deep.")
    value = unpacked(value)
    if isinstance(value, (dict, *LIST_TYPES)):
        for member in members(value) if isinstance(value, dict) else value:
            yield from texts_in(member, members, depth + 1)
    elif text := as_text(value).strip():
        yield text


def texts_at(table: pd.DataFrame, paths: Sequence[str], members: Members) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(len(table))]
    for path in paths:
        for texts, values in zip(found, values_at(table, path), strict=True):
            texts += texts_in(values, members)
    return found


def named_members(value: Mapping) -> list:
    named = [inner for key, inner in value.items() if folded(key) in NAMING_KEYS]
    return named or [inner for key, inner in value.items() if folded(key) not in DETAIL_KEYS]


def first_titles(table: pd.DataFrame, paths: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The first title of each profile that has a value, which "N/A" has not."""
    firsts = []
    for texts in texts_at(table, paths, named_members):
        titles = (text for text in texts if not lexicon.is_no_title(text))
        firsts.append(tidy(next(titles, texts[0] if texts else "")))
    return firsts


def skill_cells(table: pd.DataFrame, paths: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Each profile's skills as one text, with a line for each that the file held apart."""

    def is_rating(value: object) -> bool:
        return isinstance(value, int | float | None) or (
            isinstance(value, str) and lexicon.is_filler(folded(value))
        )

    def members(value: Mapping) -> list:
        """In {"Python": "expert", "SQL": 3}, the keys are the skills."""
        is_named = any(folded(key) in NAMING_KEYS + DETAIL_KEYS for key in value)
        if is_named or not all(map(is_rating, value.values())):
            return named_members(value)
        return [skill for skill, rating in value.items() if rating]

    return ["\n".join(texts) for texts in texts_at(table, paths, members)]


def prose_cells(table: pd.DataFrame, paths: Sequence[str]) -> list[str]:
    return ["\n".join(texts) for texts in texts_at(table, paths, lambda value: [*value.values()])]
