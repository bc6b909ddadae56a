"""The mapping file: every merge, for a person to read, edit and pass back."""

import itertools
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import file_digest, replacing
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table, texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.files.text import OPENERS
from cddgen.profiles.names import JOINER, skill_name

COLUMNS = ["kind", "from", "to", "rows", "why"]
log = logging.getLogger("cddgen")


class MappingRow(NamedTuple):
    kind: str
    old: str
    new: str
    rows: int
    why: str


def in_order(rows: Iterable[MappingRow]) -> list[MappingRow]:
    """What was merged into one name stands together, the commonest first."""
    return sorted(rows, key=lambda row: (row.new, -row.rows, row.old))


class Edits(NamedTuple):
    """A skill is looked up by its name and a title in lower case. An empty `to` drops it."""

    skill: dict[str, str]
    title: dict[str, str]


def read_mapping(source: Table | None, encoding: str | None = None) -> Edits:
    edits = Edits({}, {})
    if source is None:
        return edits
    table = whole_table(source, COLUMNS, encoding, may_be_empty=True)
    has_kinds = "kind" in map(folded, table.columns)
    kinds = map(folded, texts(table, "kind")) if has_kinds else ["skill"] * len(table)
    for kind, old, new in zip(kinds, texts(table, "from"), texts(table, "to"), strict=True):
        if kind not in Edits._fields:
            raise unknown("kind in the mapping", kind, Edits._fields)
        if kind == "skill":
            to = JOINER.join(filter(None, map(tidy, new.split(JOINER))))
            earlier = edits.skill.setdefault(skill_name(old), to)
        else:
            to = tidy(new)
            earlier = edits.title.setdefault(folded(old), to)
        if earlier != to:
            raise UserError(f"The mapping turns {old!r} into both {earlier!r} and {to!r}.")
    return edits


def mapping_beside(out: Path) -> Path:
    plain = out.with_suffix("") if out.suffix.lower() in OPENERS else out
    return plain.with_suffix(".mapping.csv")


def write_mapping(mapping: pd.DataFrame, path: Path) -> None:
    """A different file in that place may hold edits, so it is kept under a numbered name."""
    with replacing(path) as draft:
        write_tables([mapping], draft)
        if path.is_file() and file_digest(path) != file_digest(draft):
            names = (path.with_suffix(f".{n}{path.suffix}") for n in itertools.count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            log.info("The earlier mapping is kept as %s.", kept)
