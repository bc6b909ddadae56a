"""Merges the different names of one skill: aliases, and a product with and without its maker."""

import collections
import re
from collections.abc import Mapping
from typing import NamedTuple

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import Merge
from cddgen.profiles.names import key_of

BETWEEN_WORDS = re.compile(r"[ /-]+")


class Concept(NamedTuple):
    """The key that all names of one skill share, and why a name has it."""

    key: str
    why: str


def initials_of(name: str, lexicon: Lexicon) -> set[str]:
    """With and without minor words: "dod" and "dd" for "department of defense"."""
    words = [word for word in BETWEEN_WORDS.split(name) if word]
    major = [word for word in words if word not in lexicon.minor_words and word != "&"]
    if len(major) < 2:
        return set()
    return {key_of("".join(word[0] for word in own)) for own in (words, major)}


def with_aliases(skill_of: Mapping[str, str], lexicon: Lexicon) -> dict[str, str]:
    """The skill of every sure alias of the given names. Of two names, the later wins."""
    found: dict[str, str] = {}
    for name, skill in skill_of.items():
        concept = lexicon.aliases.get(lexicon.loose_key(name), "")
        found |= dict.fromkeys(lexicon.names_of.get(concept, ()), skill)
    return found


class Synonyms:
    """Gives any name its concept. `counts` are the rows that hold each name of the data."""

    def __init__(self, counts: Mapping[str, int], lexicon: Lexicon) -> None:
        self.counts, self.lexicon = counts, lexicon
        # By what follows a name's first word, the rows that have each first word.
        self.first_words = collections.defaultdict[str, collections.Counter](collections.Counter)
        for name, count in counts.items():
            first, _, rest = name.partition(" ")
            if rest:
                self.first_words[key_of(rest)][lexicon.vendors.get(first, first)] += count

    def concept(self, name: str) -> Concept:
        key, aliases = self.lexicon.loose_key(name), self.lexicon.aliases
        if self.lexicon.knows(name):
            return Concept(aliases.get(key, key), "alias")
        if product := self._without_maker(name):
            key = self.lexicon.loose_key(product)
            return Concept(aliases.get(key, key), "vendor")
        # "hr operations" is "human resources operations".
        words = [self.lexicon.loose_key(word) for word in name.split()]
        if any(word in aliases for word in words):
            key = "".join(aliases.get(word, word) for word in words)
        return Concept(aliases.get(key, key), "alias")

    def _without_maker(self, name: str) -> str:
        """As "kafka" for "apache kafka". But "aws security" is one of many kinds of security."""
        maker, _, product = name.partition(" ")
        lexicon = self.lexicon
        if maker not in lexicon.vendors or all(map(lexicon.says_little, product.split())):
            return ""
        # "adobe analytics" names a field, and "aws docker" two skills.
        if lexicon.knows(product) and (lexicon.knows(maker) or not lexicon.is_product(product)):
            return ""
        rows = self.first_words.get(key_of(product), collections.Counter())
        own_rows = rows[lexicon.vendors[maker]]
        return product if max(own_rows, 1) >= rows.total() - own_rows else ""

    def merges(self, decided: Mapping[str, Concept]) -> dict[str, Merge]:
        """Merges each concept's names into the commonest. `decided` overrides a name's concept."""
        concepts = {name: decided.get(name) or self.concept(name) for name in self.counts}

        def rank(name: str) -> tuple[bool, int, bool, int, str]:
            is_vague, is_abbreviation = name in self.lexicon.vague, name in decided
            return is_vague, -self.counts[name], is_abbreviation, len(name), name

        heads: dict[str, str] = {}
        merges = {}
        for name in sorted(concepts, key=rank):
            head = heads.setdefault(concepts[name].key, name)
            if head != name:
                reasons = (concepts[name].why, concepts[head].why)
                merges[name] = Merge(
                    head, next((why for why in reasons if why != "alias"), "alias")
                )
        return merges
