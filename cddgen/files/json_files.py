"""JSON and JSON Lines."""

import datetime
import decimal
import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import LIST_TYPES, column_of, folded
from cddgen.files.grid import Grid

JSON_TYPES = (".json", ".jsonl", ".ndjson")
LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[')
PATH_TAIL = re.compile(r"[.\[].*")  # "basics.label" leads into the member "basics".
NOT_SPACE = re.compile(r"\S")
# Text that was cut in the middle of an emoji has half of it, which no other format can hold.
ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)", re.IGNORECASE)
quoted = json.JSONEncoder(ensure_ascii=False).encode


def json_values(name: object, text: str) -> list:
    """The one value of a JSON file, or each value of a JSON Lines file."""
    text = ESCAPE.sub(lambda found: r"\ufffd" if found["half"] else found[0], text)
    decoder, values, end = json.JSONDecoder(), [], 0
    try:
        while start := NOT_SPACE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise UserError(f"Cannot read {name} as JSON: {error}.") from None
    return values


def is_list_of(value: object, kind: type | tuple[type, ...]) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, kind) for row in value)


def read_json(
    name: str, text: str, wanted: Sequence[str], *, one_a_line: bool
) -> Grid | pd.DataFrame:
    """Takes records or baskets, in an array or one a line, or an object that holds a table."""
    rows: Any = json_values(name, text)
    if len(rows) == 1 and (not one_a_line or is_list_of(rows[0], (dict, list))):
        rows = rows[0]
    if isinstance(rows, dict):
        rows = rows_in(rows, wanted)
    if is_list_of(rows, dict):
        names = dict.fromkeys(key for row in rows for key in row)
        return pd.DataFrame({key: column_of([row.get(key) for row in rows]) for key in names})
    if is_list_of(rows, list):
        return Grid.of(name, (row or [""] for row in rows))
    raise UserError(f"{name} holds no rows: expected JSON objects, or arrays of items.")


def rows_in(whole: dict[str, Any], wanted: Sequence[str]) -> list:
    """The rows of an object: itself, a member, any of pandas' orientations, or baskets by id."""
    members = list(whole.values())
    names = {folded(PATH_TAIL.sub("", name)) for name in wanted}
    has_wanted_column = not names.isdisjoint(map(folded, whole))
    is_uniform = is_list_of(members, list) or is_list_of(members, dict)
    wrapped = [member for member in members if is_list_of(member, dict)]
    # With one name, {"count": 2, "items": [{...}, {...}]} is a wrapper, not a record.
    is_wrapper = len(wrapped) == 1 and len(names) < 2
    if names and names <= set(map(folded, whole)) and not is_uniform and not is_wrapper:
        return [whole]
    if len(wrapped) == 1:
        return wrapped[0]
    if "columns" in whole and is_list_of(whole.get("data"), list):
        return [dict(zip(whole["columns"], row, strict=False)) for row in whole["data"]]
    if is_list_of(members, list):
        if len(set(map(len, members))) > 1:
            return [{"id": key, "items": items} for key, items in whole.items()]
        return [dict(zip(whole, row, strict=True)) for row in zip(*members, strict=True)]
    if is_list_of(members, dict):
        if not has_wanted_column and not names.isdisjoint(map(folded, members[0])):
            return members
        index = dict.fromkeys(key for column in members for key in column)
        return [{name: column.get(key) for name, column in whole.items()} for key in index]
    return []


def spelt(value: object) -> str:
    """A value as text, for a format that lacks its type."""
    if isinstance(value, str):
        return value
    if isinstance(value, (Mapping, *LIST_TYPES)):
        return to_json(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return value.hex() if isinstance(value, bytes) else str(value)


def to_json(value: object) -> str:
    """Valid JSON with every digit. `json.dumps` writes infinity as a word, and no decimals."""
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, np.generic):
        value = pd.Timestamp(value) if isinstance(value, np.datetime64) else value.item()
    if value is None or value is pd.NA or value is pd.NaT:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float | decimal.Decimal):
        if math.isfinite(value):
            return str(value)
        # Parsers read a number that is too large as infinity.
        return "null" if math.isnan(value) else "1e999" if value > 0 else "-1e999"
    if isinstance(value, Mapping):
        pairs = [f"{quoted(spelt(key))}: {to_json(member)}" for key, member in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, LIST_TYPES):
        return "[" + ", ".join(map(to_json, value)) + "]"
    return quoted(spelt(value))
