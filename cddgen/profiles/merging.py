"""Merges the spellings of one name: plain variants, plurals and typos."""

import collections
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import key_of
from cddgen.profiles.settings import CleaningSettings
from cddgen.profiles.typos import WORD, differing_words, is_typo, mean_alike
from cddgen.text.typos import Edit, TypoIndex
from cddgen.words.model import Model as WordModel


class Merge(NamedTuple):
    to: str
    why: str


def merged_counts(
    counts: Mapping[str, int], merges: Mapping[str, Merge]
) -> collections.Counter[str]:
    totals = collections.Counter[str]()
    for name, count in counts.items():
        totals[merges[name].to if name in merges else name] += count
    return totals


def chained(first: Mapping[str, Merge], second: Mapping[str, Merge]) -> dict[str, Merge]:
    """The merges of `first`, and then those of `second`."""
    merges = dict(second)
    for name, merge in first.items():
        then = second.get(merge.to)
        merges[name] = Merge(then.to, f"{merge.why}, {then.why}") if then else merge
    return merges


def variant_merges(names: Iterable[str], lexicon: Lexicon) -> dict[str, Merge]:
    """Merges names that differ in spaces, punctuation, plurals or dialect into the earliest."""
    heads: dict[str, str] = {}
    found = {}
    for name in names:
        keys = (key_of(name), lexicon.loose_key(name))
        head = next((heads[key] for key in keys if key in heads), name)
        for key in keys:
            heads.setdefault(key, head)
        if head != name:
            found[name] = Merge(head, "spelling" if key_of(head) == key_of(name) else "word form")
    return found


class TypoFinder:
    """Finds the rare names that are typos of common ones. `prose` shows which words are real."""

    def __init__(
        self,
        counts: collections.Counter[str],
        prose: Iterable[str],
        word_model: WordModel | None,
        settings: CleaningSettings,
    ) -> None:
        self.counts, self.word_model, self.settings = counts, word_model, settings
        self.word_uses = collections.Counter[str]()
        for text in (*counts, *prose):
            self.word_uses.update(set(WORD.findall(text)))

    def merges(self, spelt_right: Container[str]) -> dict[str, Merge]:
        index, name_of = TypoIndex(), dict[str, str]()
        found = {}
        for name, count in self.counts.most_common():
            candidates = ((name_of[key], edit) for key, edit in index.one_edit_from(key_of(name)))
            meant = [common for common, edit in candidates if self._is_typo(name, common, edit)]
            if meant and name not in spelt_right:
                found[name] = Merge(meant[0], "typo")
            elif count >= self.settings.typo_ratio:
                index.add(key_of(name))
                name_of[key_of(name)] = name
        return found

    def _is_typo(self, rare: str, common: str, edit: Edit) -> bool:
        typed_word, meant_word = differing_words(rare, common)
        if not self._is_rare_enough(rare, common) or self._is_real_word(typed_word, meant_word):
            return False
        model, settings = self.word_model, self.settings
        believable = is_typo(rare, common, edit, settings)
        if model is None or not is_typo(rare, common, edit, settings, lenient=True):
            return believable
        if model.knows(typed_word):
            return believable and mean_alike(model, typed_word, meant_word, settings)
        return believable or (
            model.knows(meant_word) and mean_alike(model, typed_word, meant_word, settings)
        )

    def _is_rare_enough(self, rare: str, common: str) -> bool:
        is_frequent = self.counts[rare] > self.settings.frequent_typo_rows
        ratio = self.settings.frequent_typo_ratio if is_frequent else self.settings.typo_ratio
        return self.counts[rare] * ratio <= self.counts[common]

    def _is_real_word(self, typed_word: str, meant_word: str) -> bool:
        uses = self.word_uses[typed_word]
        is_outnumbered = self.word_uses[meant_word] >= self.settings.established_word_ratio * uses
        return uses >= self.settings.established_word_uses and not is_outnumbered


def spelling_merges(
    counts: Mapping[str, int],
    lexicon: Lexicon,
    settings: CleaningSettings,
    word_model: WordModel | None = None,
    prose: Iterable[str] = (),
    dictionary: Container[str] = (),
) -> dict[str, Merge]:
    """What each name that is not the commonest of its spellings is merged into."""
    names = sorted(counts, key=lambda name: (-counts[name], len(name), name))
    counts = {name: counts[name] for name in names}
    variants = variant_merges(names, lexicon)
    finder = TypoFinder(merged_counts(counts, variants), prose, word_model, settings)
    spelt_right = {name for name in names if name in dictionary or lexicon.knows(name)}
    return chained(variants, finder.merges(spelt_right))
