"""Taxonomies of occupations: O*NET's database, ESCO's CSV, and a user's own table."""

import dataclasses
import re
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table, texts, whole_table
from cddgen.titles import onet

MOST_OCCUPATIONS = 50_000
ESCO_CREDIT = "This uses the ESCO classification of the European Commission."
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
# What an occupation leaves out describes another one.
EXCLUSION = re.compile(r"exclud|illustrative", re.IGNORECASE)


class Entry(NamedTuple):
    """`kind` is main, common or other for a name, and description or task for a sentence."""

    code: str
    kind: str
    text: str


@dataclasses.dataclass(frozen=True)
class Occupations:
    """What a saved model keeps of a taxonomy.

    Attributes:
        scheme: `soc`, `isco` or `own`: how `groups` lead to broader ones.
        groups: The narrowest group of each code, or "".
    """

    codes: list[str]
    names: list[str]
    groups: list[str]
    scheme: str
    credit: str


class Taxonomy(NamedTuple):
    occupations: Occupations
    entries: list[Entry]


def sentences(codes: Iterable[str], descriptions: Iterable[str]) -> list[Entry]:
    return [
        Entry(code, "description", sentence)
        for code, text in zip(codes, descriptions, strict=True)
        for sentence in SENTENCE_END.split(text)
        if sentence.strip() and not EXCLUSION.match(sentence)
    ]


def assemble(entries: list[Entry], groups: dict[str, str], scheme: str, credit: str) -> Taxonomy:
    """A code's first main name is its own. Any later ones become common names."""
    names: dict[str, str] = {}
    kept = []
    for code, kind, text in ((tidy(code), kind, tidy(text)) for code, kind, text in entries):
        if text and not code:
            raise UserError(f"The taxonomy gives no code for {text!r:.60}.")
        if text:
            later = kind == "main" and names.setdefault(code, text) != text
            kept.append(Entry(code, "common" if later else kind, text))
    if not 2 <= len(names) <= MOST_OCCUPATIONS:
        raise UserError(
            f"A taxonomy needs 2 to {MOST_OCCUPATIONS:,} codes with a title, not {len(names):,}."
        )
    groups = {tidy(code): tidy(group) for code, group in groups.items() if tidy(group)}
    own_groups = [groups.get(code, "") for code in names]
    occupations = Occupations(list(names), list(names.values()), own_groups, scheme, credit)
    return Taxonomy(occupations, [entry for entry in dict.fromkeys(kept) if entry.code in names])


def from_onet(database: onet.Database) -> Taxonomy:
    def entries(file: str, column: str, kind: str) -> list[Entry]:
        pairs = database.column(file, column)
        # "Chief Financial Officer (CFO)" holds two names.
        split = re.compile(r" \(|\)$" if kind in ("common", "other") else "\n").split
        return [Entry(code, kind, part) for code, text in pairs for part in split(text)]

    main = entries(onet.OCCUPATIONS, "Title", "main")
    descriptions = dict(database.column(onet.OCCUPATIONS, "Description"))
    found = [
        *main,
        *entries("Sample of Reported Titles.txt", "Reported Job Title", "common"),
        *entries("Alternate Titles.txt", "Alternate Title", "other"),
        *entries("Alternate Titles.txt", "Short Title", "other"),
        *sentences(descriptions, descriptions.values()),
        *entries("Task Statements.txt", "Task", "task"),
    ]
    return assemble(found, {entry.code: entry.code[:7] for entry in main}, "soc", onet.CREDIT)


def from_table(table: pd.DataFrame) -> Taxonomy:
    present = set(map(folded, table.columns))

    def optional(column: str) -> list[str]:
        return texts(table, column) if folded(column) in present else [""] * len(table)

    is_esco = "concepturi" in present
    codes = texts(table, "conceptUri" if is_esco else "code")
    titles = texts(table, "preferredLabel" if is_esco else "title")
    found = [Entry(code, "main", title) for code, title in zip(codes, titles, strict=True)]
    for column in ("altLabels", "hiddenLabels"):
        cells = zip(codes, optional(column), strict=True)
        found += [Entry(code, "other", name) for code, cell in cells for name in cell.split("\n")]
    found += sentences(codes, optional("description"))
    if is_esco:  # A spreadsheet drops the leading zero of the armed forces' groups.
        groups = [group and tidy(group).zfill(4) for group in optional("iscoGroup")]
        return assemble(found, dict(zip(codes, groups, strict=True)), "isco", ESCO_CREDIT)
    grouped = {code: group for code, group in zip(codes, optional("group"), strict=True) if group}
    return assemble(found, grouped, "own", "")


def read_taxonomy(source: Table, encoding: str | None = None) -> Taxonomy:
    """`source` may also be the word "onet", which downloads that database."""
    if not isinstance(source, pd.DataFrame):
        path = onet.locate(source)
        if onet.is_database(path):
            return from_onet(onet.Database(path))
    wanted = ["code", "title", "conceptUri", "preferredLabel"]
    return from_table(whole_table(source, wanted, encoding))
