"""From a raw title to its terms: typos are mended, places dropped, and non-jobs told apart."""

import itertools
from typing import NamedTuple

import numpy as np
from ml_collections import ConfigDict

from cddgen.titles.classifier.asides import Asides
from cddgen.titles.classifier.features import Features
from cddgen.titles.classifier.gibberish import gibberish_log_odds
from cddgen.titles.classifier.non_jobs import non_job_log_odds
from cddgen.titles.classifier.spelling import Speller
from cddgen.titles.classifier.vocabulary import Vocabulary
from cddgen.titles.parsing import ParsedTitle, TitleParser, pieces_of, title_text

# Shorter words are known by chance, or are a typo away from a known one.
SHORTEST_EVIDENT_WORD, SHORTEST_EVIDENT_TYPO = 4, 6


class Reading(NamedTuple):
    """`known_share` is the share of the letters that are in known terms."""

    parsed: ParsedTitle
    known_share: float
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

    def _is_known(self, word: str) -> bool:
        terms = self.parser.word_terms(word)
        return word in self.vocabulary.counts or all(term in self.features.rows for term in terms)

    def _are_paired(self, first: str, second: str) -> bool:
        left, right = self.parser.word_terms(first), self.parser.word_terms(second)
        return bool(first and second and left and right) and (
            f"{left[-1]} {right[0]}" in self.features.rows
        )

    def read(self, title: str) -> Reading:
        text = title_text(title)
        typed = pieces_of(text)
        pieces = self.asides.dropped_from([self.speller.corrected(words) for words in typed])
        parsed = self.parser.parse_pieces(pieces)
        is_job = bool(parsed.main) and not self._is_non_job(pieces)
        is_job = is_job and not self._is_gibberish(typed, parsed)
        return Reading(
            parsed=parsed,
            known_share=self.features.known_share(parsed),
            is_job=is_job,
            is_generic=self.generic_terms.issuperset(parsed.terms),
            is_foreign=not all(map(self.foreign_words.isdisjoint, pieces)),
        )

    def read_context(self, text: str) -> ParsedTitle:
        """Its known terms, each once. Like qualifiers, they have no order."""
        terms = dict.fromkeys(self.parser.terms(text))
        return ParsedTitle([], [term for term in terms if term in self.features.rows])

    def _is_non_job(self, pieces: list[list[str]]) -> bool:
        """Both the whole and its first piece must say so: "Nurse (on leave)" is a nurse."""
        weights = self.vocabulary.non_job_weights
        words = list(itertools.chain.from_iterable(pieces))
        if non_job_log_odds(weights, words) <= 0 or " ".join(words) in self.vocabulary.sure_jobs:
            return False
        return non_job_log_odds(weights, next(filter(None, pieces))) > 0

    def _is_gibberish(self, pieces: list[list[str]], parsed: ParsedTitle) -> bool:
        """Only the letters of an English keyboard are judged."""
        words = list(itertools.chain.from_iterable(pieces))
        known = list(filter(self.speller.is_known, words))
        if len(known) == len(words) or max(map(len, known), default=0) >= SHORTEST_EVIDENT_WORD:
            return False
        mended = (len(term) for term in parsed.terms if term in self.features.rows)
        if max(mended, default=0) >= SHORTEST_EVIDENT_TYPO or not all(map(str.isascii, words)):
            return False
        return gibberish_log_odds(words, self.letter_chain) > self.gibberish_log_odds
