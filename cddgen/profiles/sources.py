"""Reads profiles as a table whose cells keep their values, however they are nested."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import column_of, values_of
from cddgen.files.json_files import json_values
from cddgen.files.passthrough import Table, table_parts
from cddgen.files.text import file_type, read_text
from cddgen.profiles.fields import DEEPEST, LISTS, STEP, followed

# An object with more members than this is data, such as a rating for each skill, and no record.
MOST_MEMBER_COLUMNS = 200
type Profiles = Table | Sequence[dict]


def read_profiles(
    source: Profiles, wanted: Sequence[str], encoding: str | None, sheet: str | None
) -> pd.DataFrame:
    """`wanted` starts with a title's path."""
    if isinstance(source, str | os.PathLike):
        source = lone_profiles(Path(source), wanted[0], encoding) or source
    if isinstance(source, str | os.PathLike | pd.DataFrame):
        parts = table_parts(source, wanted, encoding, sheet)
        table = pd.concat(parts, ignore_index=not isinstance(source, pd.DataFrame))
    elif sheet is not None:
        raise UserError("--sheet is for workbooks, and these profiles are not in one.")
    else:
        table = table_of(source)
    if table.empty:
        raise UserError("There are no profiles.")
    return table


def lone_profiles(path: Path, title: str, encoding: str | None) -> list | None:
    """A JSON file of one profile, as JSON Resume has it, or a folder of such files."""
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file_type(file) == ".json")
        if not files:
            raise UserError(f"{path} holds no .json files.")
        return [value for file in files for value in json_values(file, read_text(file, encoding))]
    if file_type(path) != ".json" or not path.is_file():
        return None
    text, steps = read_text(path, encoding), STEP.findall(title)
    values = json_values(path, text) if text.lstrip().startswith("{") else []
    titles = list(followed(values[0], steps)) if len(values) == 1 else []
    is_column = len(steps) == 1 and any(isinstance(own, (dict, *LISTS)) for own in titles)
    return values if titles and not is_column else None


def table_of(profiles: Sequence) -> pd.DataFrame:
    for profile in profiles:
        if not isinstance(profile, dict):
            raise UserError(f"A profile must be an object, not {profile!r:.60}.")
    names = dict.fromkeys(name for profile in profiles for name in profile)
    return pd.DataFrame({name: column_of([own.get(name) for own in profiles]) for name in names})


def members(name: str, value: dict, depth: int = 0) -> Iterator[tuple[str, object]]:
    for key, inner in value.items():
        if isinstance(inner, dict) and depth < DEEPEST:
            yield from members(f"{name}.{key}", inner, depth + 1)
        else:
            yield f"{name}.{key}", inner


def with_member_columns(table: pd.DataFrame) -> pd.DataFrame:
    """After a column of objects comes a column for each member, such as `basics.location.region`.

    Any of them can then be a label of a generator.
    """
    columns = []
    for name, column in table.items():
        columns.append(column.to_frame())
        cells = values_of(column) if column.dtype.kind == "O" and column.dtype != "str" else []
        if not all(isinstance(cell, dict | None) for cell in cells):
            continue
        rows = [dict(members(str(name), cell or {})) for cell in cells]
        if 0 < len({key for row in rows for key in row}) <= MOST_MEMBER_COLUMNS:
            inner = table_of(rows).set_axis(table.index)
            columns.append(inner.drop(columns=table.columns, errors="ignore"))
    return pd.concat(columns, axis=1)
