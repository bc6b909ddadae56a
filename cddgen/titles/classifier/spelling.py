"""Mends the typos in a title's words, by how common each word is and which words stand together."""

import collections
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ml_collections import ConfigDict
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cddgen.text.plurals import singular
from cddgen.text.typos import Edit, single_edit
from cddgen.titles.parsing import CACHED_WORDS

# How much likelier a reading becomes for each neighbour that the taxonomy puts beside it.
PAIR_ODDS = 100.0
# A reading as two words is as likely as the rarer of them, times this.
SPLIT_ODDS = 0.02
# An added or changed letter could have been any other, so each such typo is rarer.
EDIT_ODDS = {"swapped": 1.0, "dropped": 1.0, "doubled": 1.0, "added": 0.1, "changed": 0.05}
# A short word, or one with another first letter, is often another word. To be taken for a typo it
# needs a neighbour to bear that out, or odds of this share of all words.
DOUBTFUL_SHARE = 2e-5
# A known word this rare may be a typo too, if another is so many times likelier.
RARE_COUNT, AS_TYPED_ODDS = 5, 300.0


class Candidate(NamedTuple):
    """What a word may stand for."""

    words: tuple[str, ...]
    odds: float
    is_doubtful: bool


class Speller:
    """`counts` has the known words. `is_known` also takes their plurals and the like.

    `are_paired` says whether the taxonomy's names have one word right after another.
    """

    def __init__(
        self,
        config: ConfigDict,
        counts: Mapping[str, int],
        is_known: Callable[[str], bool],
        are_paired: Callable[[str, str], bool],
    ) -> None:
        self.counts, self.are_paired = counts, are_paired
        self.is_known = functools.lru_cache(CACHED_WORDS)(is_known)
        self.shortest, self.longest = min(config.corrected_lengths), max(config.corrected_lengths)
        self.shortest_part = config.shortest_split_term
        self.ample_odds = DOUBTFUL_SHARE * sum(counts.values())
        self._candidates = functools.lru_cache(CACHED_WORDS)(self._find_candidates)
        # One edit leaves a word's start or its end, and changes its length by one at most.
        self._by_start = collections.defaultdict[tuple[str, int], list[str]](list)
        self._by_end = collections.defaultdict[tuple[str, int], list[str]](list)
        for word in counts:
            self._by_start[word[0], len(word)].append(word)
            self._by_end[word[-2:], len(word)].append(word)

    def _one_edit_from(self, word: str) -> list[tuple[str, Edit]]:
        lengths = range(len(word) - 1, len(word) + 2)
        groups = [self._by_start.get((word[0], length)) for length in lengths]
        groups += [self._by_end.get((word[-2:], length)) for length in lengths]
        near = {
            meant
            for group in filter(None, groups)
            for meant, _, _ in process.extract(
                word, group, scorer=OSA.distance, score_cutoff=1, limit=None
            )
        }
        return [(meant, edit) for meant in sorted(near) if (edit := single_edit(word, meant))]

    def is_common(self, word: str) -> bool:
        return self.counts.get(word, 0) > RARE_COUNT

    def corrected(self, words: list[str]) -> list[str]:
        if all(map(self.is_common, words)):
            return words
        words = self._rejoined(words)
        corrected: list[str] = []
        for word, following in zip(words, [*words[1:], ""], strict=True):
            previous = corrected[-1] if corrected else ""
            corrected += (word,) if self.is_common(word) else self._meant(previous, word, following)
        return corrected

    def _rejoined(self, words: Sequence[str]) -> list[str]:
        """Mends a space that is out of place, as in "man ager" and "sale smanager"."""
        rejoined = [words[0]]
        for word in words[1:]:
            rejoined[-1:] = self._respaced(rejoined[-1], word)
        return rejoined

    def _respaced(self, first: str, second: str) -> tuple[str, ...]:
        if self.is_common(first) and self.is_common(second):
            return first, second
        if self.is_known(first) and self.is_known(second):
            return (first + second,) if self.is_common(first + second) else (first, second)
        if first + second in self.counts:
            return (first + second,)
        for pair in ((first[:-1], first[-1] + second), (first + second[0], second[1:])):
            if all(word in self.counts for word in pair):
                return pair
        # In "man ger", the space stands for a letter.
        if len(first + second) >= self.shortest:
            typed = f"{first} {second}"
            alike = self._by_start.get((first[0], len(typed)), ())
            if found := process.extractOne(typed, alike, scorer=OSA.distance, score_cutoff=1):
                return (found[0],)
        return first, second

    def _meant(self, previous: str, word: str, following: str) -> tuple[str, ...]:
        best: tuple[str, ...] = (word,)
        best_odds = 0.0
        if self.is_known(word):
            pairs = self.are_paired(previous, word) + self.are_paired(word, following)
            best_odds = self.counts.get(word, 1) * AS_TYPED_ODDS * PAIR_ODDS**pairs
        for words, odds, is_doubtful in self._candidates(word):
            pairs = self.are_paired(previous, words[0]) + self.are_paired(words[-1], following)
            pairs += len(words) > 1 and self.are_paired(*words)
            odds *= PAIR_ODDS**pairs
            if odds > best_odds and (pairs or not is_doubtful):
                best, best_odds = words, odds
        return best

    def _find_candidates(self, word: str) -> list[Candidate]:
        if not (word.isalpha() and 1 < len(word) <= self.longest):
            return []
        candidates = list(self._splits(word))
        # Only the singular of what was meant may be known.
        for meant, edit in self._one_edit_from(word) or self._one_edit_from(singular(word)):
            odds = self.counts[meant] * EDIT_ODDS[edit.kind]
            is_odd = len(word) < self.shortest or edit.place == 0
            is_ample = odds >= self.ample_odds and len(word) > self.shortest_part
            candidates.append(Candidate((meant,), odds, is_odd and not is_ample))
        return candidates

    def _splits(self, word: str) -> Iterator[Candidate]:
        """Two words run together, or with a letter for the space between them."""
        for cut in range(1, len(word)):
            if (first := word[:cut]) not in self.counts:
                continue
            for second in (word[cut:], word[cut + 1 :]):
                if second in self.counts:
                    odds = SPLIT_ODDS * min(self.counts[first], self.counts[second])
                    is_short = min(cut, len(second)) <= self.shortest_part
                    yield Candidate((first, second), odds, is_short)
