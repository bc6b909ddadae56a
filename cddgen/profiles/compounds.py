"""Entries that may be several skills, such as "c/c++" or "html and css"."""

import collections
import re
from collections.abc import Container, Mapping

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import key_of
from cddgen.profiles.qualifiers import Trimmer
from cddgen.profiles.settings import CleaningSettings

BETWEEN_PARTS = re.compile(r"(/| (?:and/or|and|or|&|\+) )")


def parts_of(name: str, lexicon: Lexicon) -> list[str]:
    """Cuts at every slash and conjunction, except within a known name: "java and pl/sql"."""
    first, *rest = BETWEEN_PARTS.split(name)
    parts, trimmer = [first], Trimmer(lexicon)
    for mark, part in zip(rest[::2], rest[1::2], strict=True):
        joined = (parts[-1] + mark + part).strip()
        if key_of(part) and key_of(parts[-1]) and lexicon.knows(trimmer.trim(joined).to):
            parts[-1] = joined
        else:
            parts.append(part)
    return [part.strip() for part in parts]


class Compounds:
    """Decides by `counts`, the rows that hold each entry, whether an entry is its parts.

    A product, or a name in the user's `dictionary`, is a skill however rare it is.
    """

    def __init__(
        self,
        counts: Mapping[str, int],
        dictionary: Container[str],
        lexicon: Lexicon,
        settings: CleaningSettings,
    ) -> None:
        self.dictionary, self.lexicon, self.settings = dictionary, lexicon, settings
        self.rows = collections.Counter[str]()
        for name, count in counts.items():
            self.rows[key_of(name)] += count

    def split(self, name: str) -> list[str]:
        parts = parts_of(name, self.lexicon)
        is_whole = name in self.dictionary or self.lexicon.knows(name)
        if len(parts) == 1 or is_whole or not all(map(key_of, parts)):
            return [name]
        parts = [self._completed(part, parts[-1]) for part in parts]
        whole_rows = self.rows[key_of(name)]
        rarer = [
            part
            for part in parts
            if self.rows[key_of(part)] < whole_rows and not self._is_sure(part)
        ]
        if rarer:
            is_established = (
                len(parts) == 2 and whole_rows >= self.settings.established_compound_rows
            )
            has_fragment = min(map(len, rarer)) < self.settings.shortest_part
            if len(rarer) == len(parts) or is_established or has_fragment:
                return [name]
        return [part for part in parts if not self.lexicon.is_filler(part)] or [name]

    def _is_sure(self, part: str) -> bool:
        return part in self.dictionary or self.lexicon.is_product(part)

    def _completed(self, part: str, last: str) -> str:
        """In "unit and integration testing", the first part is "unit testing"."""
        if " " in part or " " not in last[-self.settings.longest_entry_characters :]:
            return part
        longer = f"{part} {last.rpartition(' ')[2]}"
        return longer if self.rows[key_of(longer)] > self.rows[key_of(part)] else part
