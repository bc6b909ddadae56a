"""Reads profiles, flat or nested, and picks out fields by path."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import as_text, find_name, folded, tidy
from cddgen.files.json_files import JSON_TYPES, json_values
from cddgen.files.passthrough import Table, table_parts
from cddgen.files.text import file_type, read_text
from cddgen.records import lists

DEEPEST = 50
NESTED = (dict, list, tuple, np.ndarray)
STEP = re.compile(r"[^.\[\]*]+")
Profiles: TypeAlias = Table | Sequence[dict]


def flat(profile: object, prefix: str = "", depth: int = 0) -> dict[str, object]:
    """Objects within objects become dotted names. Lists stay whole."""
    if not isinstance(profile, dict):
        raise UserError(f"A profile must be an object, not {profile!r:.60}.")
    if depth > DEEPEST:
        raise UserError(f"A profile is nested more than {DEEPEST} deep.")
    cells: dict[str, object] = {}
    for name, value in profile.items():
        nested = isinstance(value, dict) and value
        cells |= (
            flat(value, f"{prefix}{name}.", depth + 1) if nested else {f"{prefix}{name}": value}
        )
    return cells


def lone_profiles(path: Path, title: str, encoding: str | None) -> list | None:
    """A JSON file of one profile, as JSON Resume has it, or a folder of such files."""
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file_type(file) == ".json")
        if not files:
            raise UserError(f"{path} holds no .json files.")
        return [value for file in files for value in json_values(file, read_text(file, encoding))]
    if file_type(path) in JSON_TYPES:
        values = json_values(path, read_text(path, encoding))
        if len(values) == 1 and isinstance(values[0], dict):
            steps = STEP.findall(title)
            found = list(followed(values[0], steps))
            column = len(steps) == 1 and any(isinstance(value, NESTED) for value in found)
            return values if found and not column else None
    return None


def read_profiles(source: Profiles, wanted: Sequence[str], encoding: str | None) -> pd.DataFrame:
    """`wanted` starts with the title's path."""
    if isinstance(source, str | Path) and (own := lone_profiles(Path(source), wanted[0], encoding)):
        source = own
    if isinstance(source, Sequence) and not isinstance(source, str):
        table = pd.DataFrame([flat(profile) for profile in source], dtype=object)
    else:
        parts = table_parts(source, wanted, encoding)
        table = pd.concat(parts, ignore_index=not isinstance(source, pd.DataFrame))
    if table.empty:
        raise UserError("There are no profiles.")
    columns = []
    for name, column in table.items():
        if column.dtype == object and any(isinstance(cell, dict) for cell in column):
            cells = [flat({name: cell}) if cell is not None else {} for cell in column]
            inner = pd.DataFrame(cells, index=table.index, dtype=object)
            columns.append(inner.dropna(axis=1, how="all"))
        else:
            columns.append(column.to_frame())
    return pd.concat(columns, axis=1)


def followed(value: object, steps: Sequence[str]) -> Iterator[object]:
    """A name leads into every member of a list, and a number into one."""
    if not steps:
        yield value
    elif isinstance(value, dict):
        for name, inner in value.items():
            if folded(name) == folded(steps[0]):
                yield from followed(inner, steps[1:])
    elif isinstance(value, NESTED):
        place = int(steps[0]) if steps[0].isdigit() else None
        for member in value if place is None else value[place : place + 1]:
            yield from followed(member, steps[place is not None :])


def leaves(value: object, depth: int = 0) -> Iterator[str]:
    if depth > DEEPEST:
        raise UserError(f"A profile is nested more than {DEEPEST} deep.")
    if isinstance(value, dict):
        # In JSON Resume, a skill is a name, a level and keywords.
        named = [inner for name, inner in value.items() if name in ("name", "keywords")]
        value = named or list(value.values())
    if isinstance(value, NESTED):
        for member in value:
            yield from leaves(member, depth + 1)
    elif text := as_text(value).strip():
        spelt = text[0] == "[" and lists.bracketed(text)
        yield from leaves(spelt, depth + 1) if spelt else [text]


def field(table: pd.DataFrame, path: str) -> list[list[str]]:
    """The texts that each profile has at a column's name, or at a path into a column."""
    names, steps = list(map(str, table.columns)), STEP.findall(path)
    heads = [(path, steps[:0])] + [
        (".".join(steps[:n]), steps[n:]) for n in range(len(steps), 0, -1)
    ]
    known = set(map(folded, names))
    head, rest = next((pair for pair in heads if folded(pair[0]) in known), heads[0])
    cells = table.iloc[:, find_name("field", head, names)].tolist()
    found = [list(followed(cell, rest)) for cell in cells]
    if rest and not any(found):
        raise UserError(f"No profile has anything at {path!r}: nothing in {head!r} has that name.")
    return [list(leaves(values)) for values in found]


def texts_by_profile(table: pd.DataFrame, paths: Sequence[str]) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(len(table))]
    for path in paths:
        for texts, more in zip(found, field(table, path), strict=True):
            texts += more
    return found


def first_texts(table: pd.DataFrame, paths: Sequence[str]) -> list[str]:
    return [tidy(texts[0]) if texts else "" for texts in texts_by_profile(table, paths)]


def joined_texts(table: pd.DataFrame, paths: Sequence[str]) -> list[str]:
    return ["\n".join(texts) for texts in texts_by_profile(table, paths)]


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Nested values as JSON text, which every file type can hold."""

    def text(cell: object) -> object:
        if not isinstance(cell, NESTED):
            return cell if isinstance(cell, str) else as_text(cell)
        return json.dumps(
            cell, ensure_ascii=False, default=lambda value: np.asarray(value).tolist()
        )

    parts = (c.map(text).astype(str) if c.dtype == object else c for _, c in table.items())
    return pd.concat(parts, axis=1)
