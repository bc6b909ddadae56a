"""Reads profiles as a table whose cells keep their values, however they are nested."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import as_text
from cddgen.files.formats import JSON_TYPES, json_values
from cddgen.files.passthrough import Table, table_parts
from cddgen.files.text import file_type, read_text
from cddgen.profiles.fields import DEEPEST, LISTS, STEP, followed

Profiles: TypeAlias = Table | Sequence[dict]


def read_profiles(source: Profiles, wanted: Sequence[str], encoding: str | None) -> pd.DataFrame:
    """`wanted` starts with a title's path."""
    if isinstance(source, str | os.PathLike):
        source = lone_profiles(Path(source), wanted[0], encoding) or source
    if isinstance(source, str | os.PathLike | pd.DataFrame):
        parts = table_parts(source, wanted, encoding)
        table = pd.concat(parts, ignore_index=not isinstance(source, pd.DataFrame))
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
    if file_type(path) not in JSON_TYPES:
        return None
    values, steps = json_values(path, read_text(path, encoding)), STEP.findall(title)
    if len(values) > 1 or not isinstance(values[0], dict):
        return None
    titles = list(followed(values[0], steps))
    is_column = len(steps) == 1 and any(isinstance(own, (dict, *LISTS)) for own in titles)
    return values if titles and not is_column else None


def table_of(profiles: Sequence[object]) -> pd.DataFrame:
    rows = []
    for profile in profiles:
        if not isinstance(profile, dict):
            raise UserError(f"A profile must be an object, not {profile!r:.60}.")
        rows.append(profile)
    names = dict.fromkeys(name for row in rows for name in row)
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=object) for name in names}
    )


def flattened(table: pd.DataFrame, depth: int = 0) -> pd.DataFrame:
    """A column of objects becomes a column for each member, such as `basics.location.region`."""
    columns = []
    for name, column in table.items():
        cells = column.tolist() if column.dtype == object and depth < DEEPEST else []
        objects = [cell for cell in cells if isinstance(cell, dict)]
        if any(objects) and len(objects) == column.count():
            inner = table_of([cell if isinstance(cell, dict) else {} for cell in cells])
            inner = inner.add_prefix(f"{name}.").set_axis(table.index)
            columns.append(flattened(inner, depth + 1))
        else:
            columns.append(column.to_frame())
    return pd.concat(columns, axis=1)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Nested values as JSON text, which every file type can hold."""

    def text(cell: object) -> object:
        if not isinstance(cell, (dict, *LISTS)):
            return cell if isinstance(cell, str) else as_text(cell)
        return json.dumps(
            cell, ensure_ascii=False, default=lambda value: np.asarray(value).tolist()
        )

    parts = (c.map(text).astype(str) if c.dtype == object else c for _, c in table.items())
    return pd.concat(parts, axis=1)
