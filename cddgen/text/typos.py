"""Finds the known strings that are a typo away from a given one.

An edit adds, drops or changes a character, or swaps two neighbours. Whether an edit is believed to
be a typo is for the caller to say, since that differs between a job title and a skill.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

# The index takes the square of a string's length, so longer strings are left out.
LONGEST_INDEXED = 60


class Edit(NamedTuple):
    """How a typed string differs from the one that was meant.

    Attributes:
        kind: What happened to a character. `doubled` covers a letter typed once for twice, too.
        place: The index of the first character that differs.
        lacking: The character of the meant string that was not typed, if there is one.
    """

    kind: Literal["swapped", "changed", "doubled", "added", "dropped"]
    place: int
    lacking: str


def single_edit(typed: str, meant: str) -> Edit | None:
    """The edit between two strings, or None unless they are exactly one edit apart."""
    if OSA.distance(typed, meant, score_cutoff=1) != 1:
        return None
    place = Prefix.similarity(typed, meant)
    if len(typed) == len(meant):
        if typed[place + 1 :] == meant[place + 1 :]:
            return Edit("changed", place, meant[place])
        return Edit("swapped", place, "")
    was_added = len(typed) > len(meant)
    longer = typed if was_added else meant
    lacking = "" if was_added else meant[place]
    if place > 0 and longer[place] == longer[place - 1]:
        return Edit("doubled", place, lacking)
    return Edit("added" if was_added else "dropped", place, lacking)


def with_deletions(string: str) -> set[str]:
    """The string, and the string less each character. Strings one edit apart share one of these."""
    if len(string) > LONGEST_INDEXED:
        return set()
    return {string, *(string[:n] + string[n + 1 :] for n in range(len(string)))}


class TypoIndex:
    """Known strings, to be given with the likeliest first: answers keep that order."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._known: list[str] = []
        self._by_deletion: dict[str, list[int]] = {}
        for string in known:
            self.add(string)

    def add(self, string: str) -> None:
        for deletion in with_deletions(string):
            self._by_deletion.setdefault(deletion, []).append(len(self._known))
        self._known.append(string)

    def one_edit_from(self, typed: str) -> list[tuple[str, Edit]]:
        """The known strings exactly one edit away, with that edit. Nothing is scanned."""
        ranks: set[int] = set()
        for deletion in with_deletions(typed):
            ranks.update(self._by_deletion.get(deletion, ()))
        candidates = (self._known[rank] for rank in sorted(ranks))
        return [(meant, edit) for meant in candidates if (edit := single_edit(typed, meant))]

    def two_edits_from(self, typed: str) -> list[str]:
        """The known strings exactly two edits away. This scans them all."""
        near = process.extract(typed, self._known, scorer=OSA.distance, score_cutoff=2, limit=None)
        return [meant for meant, distance, _ in near if distance == 2]
