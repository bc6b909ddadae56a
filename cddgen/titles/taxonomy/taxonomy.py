"""A taxonomy, whatever its source: occupations, and the texts that tell of each."""

import dataclasses
import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cddgen.errors import UserError
from cddgen.files.cells import tidy

MOST_OCCUPATIONS = 50_000
SENTENCE_KINDS = ("description", "task", "software")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
# What an occupation leaves out describes another one.
EXCLUSION = re.compile(r"exclud|illustrative", re.IGNORECASE)
log = logging.getLogger("cddgen")


class Entry(NamedTuple):
    """A text about one occupation.

    Attributes:
        kind: For a name: `main`, `common`, `other` or `correction`. For a sentence: `description`,
            `task` or `software`.
    """

    code: str
    kind: str
    text: str

    @property
    def is_name(self) -> bool:
        return self.kind not in SENTENCE_KINDS


@dataclasses.dataclass(frozen=True)
class Occupations:
    """What a saved model keeps of a taxonomy.

    Attributes:
        groups: The narrowest group of each code, or "".
        scheme: `soc`, `isco` or `own`: how `groups` lead to broader ones.
    """

    codes: list[str]
    names: list[str]
    groups: list[str]
    scheme: str
    credit: str

    def indices(self) -> dict[str, int]:
        return {code: index for index, code in enumerate(self.codes)}


class Taxonomy(NamedTuple):
    """`foreign_words` are those that only its names in other languages than English use."""

    occupations: Occupations
    entries: list[Entry]
    foreign_words: frozenset[str] = frozenset()

    def with_corrections(self, corrections: Mapping[str, str]) -> "Taxonomy":
        added = [Entry(code, "correction", title) for title, code in corrections.items() if code]
        return self._replace(entries=self.entries + added)

    def summary(self) -> str:
        names = sum(entry.is_name for entry in self.entries)
        return (
            f"{len(self.occupations.codes):,} occupations, with {names:,} names "
            f"and {len(self.entries) - names:,} sentences"
        )


def trimmed(text: str) -> str:
    """Unlike `tidy` it keeps zero-width spaces. ESCO has some, which saved runs' digests cover."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def description_entries(code: str, description: str) -> list[Entry]:
    return [
        Entry(code, "description", sentence)
        for sentence in SENTENCE_END.split(description)
        if not EXCLUSION.match(sentence)
    ]


def assemble(
    entries: Iterable[Entry], groups: Mapping[str, str], scheme: str, credit: str = ""
) -> Taxonomy:
    """A code's first main name is its own, and later ones become common names.

    Empty texts and repeated entries are dropped.
    """
    names: dict[str, str] = {}
    kept, codes = [], set()
    for entry in entries:
        code, kind, text = tidy(entry.code), entry.kind, trimmed(entry.text)
        codes.add(code)
        if not text:
            continue
        if not code:
            raise UserError(f"The taxonomy gives no code for {text!r:.60}.")
        if kind == "main" and names.setdefault(code, text) != text:
            kind = "common"
        kept.append(Entry(code, kind, text))
    if not 2 <= len(names) <= MOST_OCCUPATIONS:
        raise UserError(
            f"A taxonomy needs 2 to {MOST_OCCUPATIONS:,} codes with a title, not {len(names):,}."
        )
    if untitled := sorted(codes - names.keys() - {""}):
        log.warning(
            f"Left out the codes with no title: {len(untitled):,}, such as {untitled[0]!r}."
        )
    group_of = {tidy(code): tidy(group) for code, group in groups.items()}
    occupations = Occupations(
        codes=list(names),
        names=list(names.values()),
        groups=[group_of.get(code, "") for code in names],
        scheme=scheme,
        credit=credit,
    )
    return Taxonomy(occupations, [entry for entry in dict.fromkeys(kept) if entry.code in names])
