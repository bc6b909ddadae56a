"""Merges the spellings of one name, by their keys, their counts and their edit distance."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from cddgen.profiles.names import key_of
from cddgen.profiles.slips import WORD, differing_words, is_slip, shortened
from cddgen.profiles.wordlists import NOT_PLURALS
from cddgen.words.tables import unit

if TYPE_CHECKING:
    from cddgen import words

# A slip is rarer than its name by RARER times, and by FAR_RARER if more than a FEW rows have it.
RARER, FAR_RARER, FEW = 3, 100, 10
# A word in this many names or sentences is a word, unless the likely one is far commoner.
ESTABLISHED, FAR_COMMONER = 3, 30
SHORTEST_PLURAL = 5
LIKE_MEANING = 0.6


class Merge(NamedTuple):
    to: str
    why: str


class Judge:
    """Decides whether a rare name is a misspelling of a common one."""

    def __init__(
        self, counts: Mapping[str, int], word_model: words.Model | None, prose: Iterable[str]
    ) -> None:
        self.counts, self.word_model = counts, word_model
        self.uses = collections.Counter(
            w for text in (*counts, *prose) for w in set(WORD.findall(text))
        )

    def same(self, rare: str, common: str) -> bool:
        count = self.counts[rare]
        if count * (RARER if count <= FEW else FAR_RARER) > self.counts[common]:
            return False
        odd, meant = differing_words(rare, common)
        if self.uses[odd] >= ESTABLISHED and self.uses[meant] < FAR_COMMONER * self.uses[odd]:
            return False
        model = self.word_model
        if model is None or not is_slip(rare, common, leeway=1):
            return is_slip(rare, common)
        if model.knows(odd):
            return is_slip(rare, common) and alike(model, odd, meant)
        return is_slip(rare, common) or (model.knows(meant) and alike(model, odd, meant))


def alike(model: words.Model, first: str, second: str) -> bool:
    a, b = unit(model.word_vectors([first, second]))
    return a @ b >= LIKE_MEANING


def merges(
    counts: Mapping[str, int], word_model: words.Model | None = None, prose: Iterable[str] = ()
) -> dict[str, Merge]:
    """What each name that is not its group's commonest is merged into."""
    by_key: dict[str, str] = {}
    found: dict[str, Merge] = {}
    totals: collections.Counter[str] = collections.Counter()
    for name in sorted(counts, key=lambda name: (-counts[name], len(name), name)):
        key = key_of(name)
        forms = [key, *other_numbers(name, key)]
        head = next((by_key[form] for form in forms if form in by_key), name)
        by_key.setdefault(key, head)
        totals[head] += counts[name]
        if head != name:
            found[name] = Merge(head, "spelling" if key_of(head) == key else "plural")
    judge, index = Judge(totals, word_model, prose), collections.defaultdict[str, list[str]](list)
    for name, count in totals.most_common():
        keys = list(shortened(key_of(name)))
        near = dict.fromkeys(other for key in keys for other in index.get(key, ()))
        if meant := [other for other in near if judge.same(name, other)]:
            found[name] = Merge(max(meant, key=totals.__getitem__), "typo")
        elif count >= RARER:
            for key in keys:
                index[key].append(name)
    return {name: found.get(merge.to, merge) for name, merge in found.items()}


def other_numbers(name: str, key: str) -> list[str]:
    """The key of the name's plural or singular, if it can have one."""
    plural, last = (
        (key, name.split()[-1]) if key.endswith("s") else (key + "s", name.split()[-1] + "s")
    )
    if len(last) < SHORTEST_PLURAL or plural in NOT_PLURALS or plural.endswith("ss"):
        return []
    return [key[:-1] if key == plural else plural]
