"""Learns from a file's own lists what each entry means, and which skills prose may name."""

from __future__ import annotations

import collections
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from cddgen.profiles.extraction import Extractor
from cddgen.profiles.merging import Merge, merges
from cddgen.profiles.names import key_of
from cddgen.profiles.splitting import Field
from cddgen.profiles.wordlists import FILLER

if TYPE_CHECKING:
    from cddgen import words

JOINER = ";"
COMPOUND = re.compile(r"/| (?:and/or|and|or|&|\+) ")
WHOLE = frozenset(
    map(key_of, ("tcp/ip", "ci/cd", "pl/sql", "t/sql", "i/o", "os/2", "z/os", "as/400"))
)
SHORTEST_PART = 3
# A name enters the dictionary with one list in this many, or with FIRM lists.
LISTS_PER_MENTION, FIRM = 200, 3
RARE, COMMON = 5, 25


def parts_of(name: str, counts: Mapping[str, int]) -> list[str]:
    """Splits "c/c++" into two skills, as each is commoner than the whole. `counts` are by key."""
    parts = [part.strip() for part in COMPOUND.split(name)]
    whole = counts.get(key_of(name), 0)
    if len(parts) == 1 or key_of(name) in WHOLE or not all(map(key_of, parts)):
        return [name]
    commoner = [counts.get(key_of(part), 0) >= whole for part in parts]
    fit = all(common or len(p) >= SHORTEST_PART for common, p in zip(commoner, parts, strict=True))
    if all(commoner) or (any(commoner) and fit and (whole < FIRM or len(parts) > 2)):
        return [part for part in parts if not FILLER.fullmatch(part)] or [name]
    return [name]


class Skills:
    """`edits` are the user's rows of the mapping. `given` are names from a dictionary."""

    def __init__(
        self,
        fields: Sequence[Field],
        edits: Mapping[str, str],
        given: Iterable[str] = (),
        word_model: words.Model | None = None,
    ) -> None:
        lists = [set(field.entries) for field in fields if field.entries]
        prose = {field.prose.casefold() for field in fields}
        self.counts = collections.Counter(name for names in lists for name in names)
        by_key, totals = collections.Counter[str](), collections.Counter[str]()
        for name, count in self.counts.items():
            by_key[key_of(name)] += count
        parts = {name: parts_of(name, by_key) for name in self.counts}
        for name, count in self.counts.items():
            totals.update(dict.fromkeys(parts[name], count))
        self.edits, self.merges = edits, merges(totals, word_model, prose)
        for name, own in parts.items():
            if own != [name]:
                whole = (self.merges[part].to if part in self.merges else part for part in own)
                self.merges[name] = Merge(JOINER.join(dict.fromkeys(whole)), "split")
        held = collections.Counter[str]()
        for name, count in totals.items():
            held.update(dict.fromkeys(self.meaning(name), count))
        floor = min(1 + len(lists) // LISTS_PER_MENTION, FIRM)
        trusted = frozenset(name for name in edits if name not in self.counts)
        # Where two spellings share a key, the later one wins.
        spellings = [*given, *(name for name, _ in reversed(totals.most_common())), *trusted]
        firm = {*given, *trusted}
        meanings = ((name, self.meaning(name)) for name in spellings)
        self.extractor = Extractor(
            {
                name: own[0]
                for name, own in meanings
                if len(own) == 1 and (name in firm or held[own[0]] >= floor)
            },
            trusted,
        )
        # A long, rare entry such as "oracle rac tuning" also gives the skills that it names.
        chosen = set(edits.values())
        rare = [name for name, count in held.items() if count < RARE and " " in name]
        inner = Extractor({n: n for n, count in held.items() if count >= COMMON})
        self.within = {name: inner.find(name) for name in rare if name not in chosen}

    def meaning(self, name: str) -> list[str]:
        """The user's edits apply to a name, and again to what it was merged into."""
        merged = self.merges[name].to if name in self.merges else name
        first = self.edits.get(name, merged).split(JOINER)
        second = (part if part == name else self.edits.get(part, part) for part in first)
        return [part for parts in second for part in parts.split(JOINER) if part]

    def listed(self, field: Field) -> list[str]:
        named = (skill for name in field.entries for skill in self.meaning(name))
        return [skill for name in named for skill in (name, *self.within.get(name, ()))]
