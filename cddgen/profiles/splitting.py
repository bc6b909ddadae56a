"""Splits a skills field into the entries of a list, and what is prose."""

import re
from typing import NamedTuple

from cddgen.profiles.names import skill_name
from cddgen.profiles.wordlists import FILLER, PROSE

BETWEEN = re.compile(
    r'[,;|\n\r\t\u2022\u00b7\u25aa*"()\[\]{}:\uff0c\u3001]|\s[-\u2013\u2014]+\s|\.\s'
)
LONGEST_ENTRY_WORDS = 4
LONGEST_ENTRY = 60


class Field(NamedTuple):
    entries: list[str]
    prose: str


def is_prose(name: str) -> bool:
    parts = [part.strip() for part in name.split("/")]
    long = any(p.count(" ") >= LONGEST_ENTRY_WORDS or len(p) > LONGEST_ENTRY for p in parts)
    return long or (" " in name and bool(PROSE.search(name)))


def split_field(text: str, own: frozenset[str] = frozenset()) -> Field:
    """In a field that is mostly prose, short pieces are parts of sentences too.

    The names in `own` are entries, whatever they look like.
    """
    entries, sentences, prose_words = [], [], 0
    for piece in BETWEEN.split(text):
        name = skill_name(piece)
        if name in own:
            entries.append(name)
        elif FILLER.fullmatch(name):
            continue
        elif is_prose(name):
            sentences.append(piece)
            prose_words += name.count(" ") + 1
        else:
            entries.append(name)
    if prose_words > sum(name.count(" ") + 2 for name in entries):
        return Field([name for name in entries if name in own], text)
    return Field(entries, ";".join(sentences))
