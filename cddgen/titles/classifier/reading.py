"""From a raw title to its terms: typos are mended, places dropped, and non-jobs told apart."""

from typing import NamedTuple

import numpy as np
from ml_collections import ConfigDict

from cddgen.titles.classifier.asides import Asides
from cddgen.titles.classifier.features import Features
from cddgen.titles.classifier.gibberish import gibberish_log_odds
from cddgen.titles.classifier.non_jobs import NonJobs
from cddgen.titles.classifier.spelling import Speller
from cddgen.titles.classifier.vocabulary import Vocabulary
from cddgen.titles.parsing import (
    ParsedTitle,
    TitleParser,
    joined,
    pieces_of,
    title_text,
    without_accents,
)

# Shorter words are known by chance, or are a typo away from a known one.
SHORTEST_EVIDENT_WORD, SHORTEST_EVIDENT_TYPO = 4, 6


class Reading(NamedTuple):
    """A title's terms, and what else bears on its code.

    Attributes:
        known_share: The share of its letters that are in known terms.
        typed_known_share: The same before typos were mended.
    """

    parsed: ParsedTitle
    known_share: float
    typed_known_share: float
    is_job: bool
    is_generic: bool
    is_foreign: bool


class TitleReader:
    def __init__(
        self,
        config: ConfigDict,
        parser: TitleParser,
        vocabulary: Vocabulary,
        features: Features,
        letter_chain: np.ndarray,
    ) -> None:
        self.parser, self.vocabulary, self.features = parser, vocabulary, features
        self.letter_chain, self.gibberish_log_odds = letter_chain, config.gibberish_log_odds
        self.speller = Speller(config, vocabulary.counts, self._is_known, self._are_paired)
        self.generic_terms = frozenset(vocabulary.generic_terms)
        self.foreign_words = frozenset(vocabulary.foreign_words)
        self.asides = Asides(vocabulary.asides)
        self.non_jobs = NonJobs(vocabulary.non_job_weights, vocabulary.sure_jobs)
        # Most titles have only these, and need neither mending nor trimming.
        asides = self.asides.rarest_words(vocabulary.counts)
        common = filter(self.speller.is_common, vocabulary.counts)
        self._plain_words = {word for word in common if without_accents(word) not in asides}

    def _is_known(self, word: str) -> bool:
        terms = self.parser.word_terms(word)
        return word in self.vocabulary.counts or all(term in self.features.rows for term in terms)

    def _are_paired(self, first: str, second: str) -> bool:
        left, right = self.parser.word_terms(first), self.parser.word_terms(second)
        return bool(first and second and left and right) and (
            f"{left[-1]} {right[0]}" in self.features.rows
        )

    def read(self, title: str) -> Reading:
        pieces = pieces_of(title_text(title))
        typed = words = joined(pieces)
        is_plain = self._plain_words.issuperset(typed)
        if not is_plain:
            pieces = self.asides.dropped_from(list(map(self.speller.corrected, pieces)))
            words = joined(pieces)
        parsed = self.parser.parse_pieces(pieces)
        # Both the whole and its first piece must say that it is no job: "Nurse (on leave)" is one.
        is_non_job = self.non_jobs.holds(words) and self.non_jobs.holds(
            next(filter(None, pieces), [])
        )
        is_gibberish = not is_plain and self._is_gibberish(typed, parsed)
        return Reading(
            parsed=parsed,
            known_share=self.features.known_share(parsed.terms),
            typed_known_share=1.0 if is_plain else self._typed_known_share(typed),
            is_job=bool(parsed.main) and not (is_non_job or is_gibberish),
            is_generic=self.generic_terms.issuperset(parsed.terms),
            is_foreign=not self.foreign_words.isdisjoint(words),
        )

    def _typed_known_share(self, words: list[str]) -> float:
        return len("".join(filter(self.speller.is_known, words))) / max(len("".join(words)), 1)

    def read_context(self, text: str) -> ParsedTitle:
        """Its known terms, each once. Like qualifiers, they have no order."""
        terms = dict.fromkeys(self.parser.terms(text))
        return ParsedTitle([], [term for term in terms if term in self.features.rows])

    def _is_gibberish(self, words: list[str], parsed: ParsedTitle) -> bool:
        """Only the letters of an English keyboard are judged."""
        known = list(filter(self.speller.is_known, words))
        if len(known) == len(words) or max(map(len, known), default=0) >= SHORTEST_EVIDENT_WORD:
            return False
        mended = (len(term) for term in parsed.terms if term in self.features.rows)
        if max(mended, default=0) >= SHORTEST_EVIDENT_TYPO or not all(map(str.isascii, words)):
            return False
        return gibberish_log_odds(words, self.letter_chain) > self.gibberish_log_odds
