"""Ranks occupations with a trained classifier, in NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.titles.classifier import confidence
from cddgen.titles.classifier.features import Features
from cddgen.titles.classifier.reading import Reading, TitleReader
from cddgen.titles.classifier.scoring import Best, Scorer
from cddgen.titles.classifier.vocabulary import Vocabulary
from cddgen.titles.parsing import ParsedTitle, TitleParser
from cddgen.titles.ranking import Ranking

type Vectors = Float[np.ndarray, "titles dimensions"]

UNCROWDED_OCCUPATIONS = 1000
LEAST_KNOWN_SHARE = 0.25
CLOSENESS_POWER = 4  # Only a cosine near 1 says that the title is the main name.


class Query(NamedTuple):
    readings: list[Reading]
    vectors: Vectors


class ClassifierRanker:
    def __init__(
        self,
        config: ConfigDict,
        parser: TitleParser,
        vocabulary: Vocabulary,
        strings: list[str],
        arrays: dict,
    ) -> None:
        self.config, self.arrays = config, arrays
        self.features = Features(config, strings, arrays["hashes"])
        self.reader = TitleReader(config, parser, vocabulary, self.features, arrays["letter_chain"])
        self.scorer = Scorer(config, arrays)
        self.weights = {name: float(weight) for name, weight in arrays["confidence"].items()}

    def read(self, titles: Sequence[str]) -> list[Reading]:
        return list(map(self.reader.read, titles))

    def embed(self, titles: Sequence[str]) -> Vectors:
        return self.query(titles).vectors

    def _embed(self, titles: Sequence[ParsedTitle]) -> Vectors:
        return self.features.embed(self.arrays["table"], titles, self.config.aside_weight)

    def query(self, titles: Sequence[str]) -> Query:
        readings = self.read(titles)
        return Query(readings, self._embed([reading.parsed for reading in readings]))

    def evidence(self, query: Query, best: Best) -> confidence.Evidence:
        """What bears on whether the first code is right."""
        _, known_shares, _, is_generic, is_foreign = zip(*query.readings, strict=True)
        mains = self.arrays["mains"][best.indices[:, 0]]
        main_cosines = (query.vectors * mains).sum(axis=1, dtype=float).clip(min=0)
        occupations, ones = len(self.scorer.prior), np.ones(len(mains))
        crowding = max(np.log(occupations / UNCROWDED_OCCUPATIONS), 0)
        return {
            "bias": ones,
            "lead": confidence.lead_of(confidence.shares_of(self.config, best.scores)),
            "nearest_name": best.name_cosines[:, 0].astype(float),
            "main_name": main_cosines**CLOSENESS_POWER,
            "known_share": np.array(known_shares),
            "generic": np.array(is_generic, float),
            "occupations": np.log(occupations) * ones,
            "names": np.log(self.scorer.offsets[-1] / occupations) * ones,
            "crowded_english": crowding * np.logical_not(is_foreign),
        }

    def _ranking(self, query: Query, depth: int, contexts: Vectors | None = None) -> Ranking:
        best = self.scorer.best(query.vectors, depth, contexts)
        evidence = self.evidence(query, best)
        shares = confidence.shares_of(self.config, best.scores)
        ceilings = np.where(evidence["generic"], self.config.generic_confidence, 1)
        chances = confidence.confidences(self.weights, evidence, shares, ceilings)
        ranking = Ranking(best.indices[:, :depth], chances[:, :depth])
        return ranking.uncoded_where(np.array([not own.is_job for own in query.readings]))

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        return self._ranking(self.query(titles), depth)

    def rank_in_context(
        self, titles: Sequence[str], contexts: Sequence[str], depth: int
    ) -> Ranking:
        """The less sure and the less known a title is, the more its context counts."""
        query = self.query(titles)
        doubts = 1 - self._ranking(query, 1).confidences
        known = np.maximum([[own.known_share] for own in query.readings], LEAST_KNOWN_SHARE)
        weights = (self.config.context_weight * doubts / known).astype(np.float32)
        hints = self._embed(list(map(self.reader.read_context, contexts)))
        return self._ranking(query, depth, weights * hints)
