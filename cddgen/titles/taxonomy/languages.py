"""One taxonomy in several languages, and the words that English rules must leave alone."""

import collections
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from cddgen.errors import UserError
from cddgen.text.tokens import tokenize
from cddgen.titles.parsing import without_accents
from cddgen.titles.taxonomy.taxonomy import Taxonomy

# With fewer names than this, nothing shows that they are not English.
FEWEST_NAMES = 50
LEAST_ENGLISH_SHARE = 0.05
# Dutch "op" is no operator, and French "or" is gold. Longer words of our lists are loans.
LONGEST_FALSE_FRIEND = 3
# Accents are needed where they alone tell apart this share of the words, as in Vietnamese.
ACCENTS_NEEDED_SHARE = 0.1
# Releases differ by a few codes. Taxonomies that share less than this are not the same one.
LEAST_SHARED_CODES = 0.5


class Language(NamedTuple):
    """The words of a taxonomy's names."""

    words: set[str]
    is_english: bool


def language_of(taxonomy: Taxonomy, english: frozenset[str]) -> Language:
    names = [tokenize(entry.text) for entry in taxonomy.entries if entry.is_name]
    english_names = sum(not english.isdisjoint(name) for name in names)
    is_english = len(names) < FEWEST_NAMES or english_names >= LEAST_ENGLISH_SHARE * len(names)
    return Language({word for name in names for word in name}, is_english)


def foreign_words(languages: Sequence[Language]) -> frozenset[str]:
    english = set().union(*(own.words for own in languages if own.is_english))
    return frozenset().union(*(own.words - english for own in languages))


def own_words(language: Language) -> frozenset[str]:
    """The words to take as they stand."""
    if language.is_english:
        return frozenset()
    words = language.words
    short = {word for word in words if len(word) <= LONGEST_FALSE_FRIEND and word.isascii()}
    forms = collections.Counter(map(without_accents, words))
    alike = {word for word in words if forms[without_accents(word)] > 1}
    return frozenset(short | alike if len(alike) >= ACCENTS_NEEDED_SHARE * len(words) else short)


def merged(translations: Sequence[Taxonomy]) -> Taxonomy:
    """The first that has a code gives its group, and the name that is shown."""
    first = translations[0].occupations
    known: dict[str, tuple[str, str]] = {}
    for number, own in enumerate((own.occupations for own in translations), 1):
        strangers = [code for code in own.codes if code not in known]
        shared = len(own.codes) - len(strangers)
        if shared < LEAST_SHARED_CODES * min(len(own.codes), len(known)):
            raise UserError(
                f"Taxonomy {number} has other codes than the first, such as {strangers[0]!r}. "
                "Give --taxonomy once for each language of one taxonomy."
            )
        for code, name, group in zip(own.codes, own.names, own.groups, strict=True):
            known.setdefault(code, (name, group))
    occupations = dataclasses.replace(
        first,
        codes=list(known),
        names=[name for name, _ in known.values()],
        groups=[group for _, group in known.values()],
    )
    entries = (entry for own in translations for entry in own.entries)
    return Taxonomy(occupations, list(dict.fromkeys(entries)))
