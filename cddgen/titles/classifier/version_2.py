"""How the classifiers of format versions 1 and 2 answer. They give every title a code."""

import functools
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.text.plurals import singular
from cddgen.text.typos import TypoIndex
from cddgen.titles.classifier.features import Features
from cddgen.titles.classifier.scoring import Scorer
from cddgen.titles.parsing import CACHED_WORDS, ParsedTitle, TitleParser
from cddgen.titles.ranking import Ranking


class Version2Ranker:
    def __init__(
        self, config: ConfigDict, parser: TitleParser, strings: list[str], arrays: dict
    ) -> None:
        self.config, self.parser, self.table = config, parser, arrays["table"]
        self.features = Features(config, strings, arrays["hashes"])
        self.scorer = Scorer(config, arrays)
        self._corrected_term = functools.lru_cache(CACHED_WORDS)(self._correct)
        self._typo_index = functools.cache(self._index_terms)

    def _index_terms(self, initial: str) -> TypoIndex:
        """Another first letter makes another word, so each letter is indexed when first needed."""
        strings = self.features.strings
        return TypoIndex(term for term in strings if term[:1] == initial and term.isalpha())

    def _correct(self, term: str) -> list[str]:
        """The commonest known term that is one typo away, or two known terms run together."""
        if term in self.features.rows or not term.isalpha():
            return [term]
        lengths = self.config.corrected_lengths
        if not min(lengths) <= len(term) <= max(lengths):
            return [term]
        for meant, edit in self._typo_index(term[0]).one_edit_from(term):
            if edit.lacking in ascii_lowercase:
                return [meant]
        shortest = self.config.shortest_split_term
        for cut in range(shortest, len(term) - shortest + 1):
            halves = [singular(term[:cut]), term[cut:]]
            if all(half in self.features.rows for half in halves):
                return halves
        return [term]

    def spelling_corrected(self, title: ParsedTitle) -> ParsedTitle:
        def corrected(terms: list[str]) -> list[str]:
            return [known for term in terms for known in self._corrected_term(term)]

        return ParsedTitle(corrected(title.main), corrected(title.qualifiers))

    def parse(self, titles: Sequence[str]) -> list[ParsedTitle]:
        return [self.spelling_corrected(self.parser.parse(title)) for title in titles]

    def embed(self, titles: Sequence[str]) -> Float[np.ndarray, "titles dimensions"]:
        return self.features.embed(self.table, self.parse(titles), self.config.aside_weight)

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        """Confidence is a softmax in which "none of these" takes part. Unknown terms lower it."""
        config, parsed = self.config, self.parse(titles)
        vectors = self.features.embed(self.table, parsed, config.aside_weight)
        indices, scores, _ = self.scorer.best(vectors, depth)
        odds = np.exp((scores.astype(float) - config.no_match_score) / config.temperature)
        shares = odds / (1 + odds[:, : config.shortlist].sum(axis=1, keepdims=True))
        known = np.maximum(
            [self.features.known_share(t.terms) for t in parsed], config.min_known_share
        )
        # The finer a taxonomy, the less often people agree on a code, whatever the title.
        coarseness = min(config.uncrowded_occupations / len(self.scorer.prior), 1.0)
        ceiling = min(config.most_confidence * coarseness**config.crowding, 1.0)
        ranking = Ranking(indices[:, :depth], (ceiling * known[:, None] * shares)[:, :depth])
        return ranking.uncoded_where(np.array([not title.main for title in parsed]))
