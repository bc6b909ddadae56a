"""Ranks occupations with a trained classifier, in NumPy."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from ml_collections import ConfigDict

from cddgen.titles.classifier import confidence
from cddgen.titles.classifier.features import Features
from cddgen.titles.classifier.reading import Reading, TitleReader
from cddgen.titles.classifier.scoring import Best, Scorer
from cddgen.titles.classifier.vocabulary import Vocabulary
from cddgen.titles.parsing import ParsedTitle, TitleParser
from cddgen.titles.ranking import Ranking
from cddgen.titles.teacher.answering import Teacher

type Vectors = Float[np.ndarray, "titles dimensions"]

UNCROWDED_OCCUPATIONS = 1000
LEAST_KNOWN_SHARE = 0.25
MENDED_SHARE = 0.9
CLOSENESS_POWER = 4  # Only a cosine near 1 says that the title is the main name.


class Query(NamedTuple):
    """Titles as they are scored. `is_encoded` marks those that the encoder itself has read."""

    readings: list[Reading]
    vectors: Vectors
    is_job: Bool[np.ndarray, " titles"]
    is_encoded: Bool[np.ndarray, " titles"]


def needs_encoder(config: ConfigDict, reading: Reading) -> bool:
    """Foreign words look like typos, so mending counts only if it leaves hardly any unknown."""
    share = 1 if reading.known_share >= MENDED_SHARE else reading.typed_known_share
    return share < config.mimicked_known_share


class ClassifierRanker:
    def __init__(
        self,
        config: ConfigDict,
        parser: TitleParser,
        vocabulary: Vocabulary,
        strings: list[str],
        arrays: dict,
        teacher: Teacher | None = None,
    ) -> None:
        self.config, self.arrays, self.teacher = config, arrays, teacher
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
        parsed = [reading.parsed for reading in readings]
        is_job = np.array([reading.is_job for reading in readings])
        if not self.teacher:
            return Query(readings, self._embed(parsed), is_job, np.zeros_like(is_job))

        # The table mimics the teacher only on words that it knows. Other titles need the encoder.
        config = self.config
        is_encoded = is_job & np.array([needs_encoder(config, own) for own in readings])
        taught = self.features.embed(self.teacher.arrays["table"], parsed, config.aside_weight)
        if is_encoded.any():
            opinion = self.teacher.read(list(itertools.compress(titles, is_encoded)))
            taught[is_encoded] = opinion.vectors
            is_job[is_encoded] = opinion.non_job_log_odds <= config.encoder_non_job_log_odds
        shares = np.where(is_encoded, config.encoder_share, config.teacher_share)[:, None]
        vectors = np.hstack([(1 - shares) * self._embed(parsed), shares * taught], dtype=np.float32)
        return Query(readings, vectors, is_job, is_encoded)

    def evidence(self, query: Query, best: Best) -> confidence.Evidence:
        """What bears on whether the first code is right."""
        readings = query.readings
        mains = self.arrays["mains"][best.indices[:, 0]]
        main_cosines = np.einsum("td,td->t", query.vectors, mains).astype(float).clip(min=0)
        occupations, ones = len(self.scorer.prior), np.ones(len(mains))
        names = np.log(self.scorer.offsets[-1] / occupations)
        crowding = max(np.log(occupations / UNCROWDED_OCCUPATIONS), 0)
        # People agreed least on English titles in a fine taxonomy, whatever the other evidence.
        crowded_english = crowding * np.array([not own.is_foreign for own in readings])
        lead = confidence.lead_of(confidence.shares_of(self.config, best.scores))
        return {
            "bias": ones,
            "lead": lead,
            "nearest_name": best.name_cosines[:, 0].astype(float),
            "main_name": main_cosines**CLOSENESS_POWER,
            "known_share": np.array([own.known_share for own in readings]),
            "generic": np.array([own.is_generic for own in readings], float),
            "unknown_word": np.array([own.typed_known_share < 1 for own in readings], float),
            "encoded": query.is_encoded.astype(float),
            "occupations": np.log(occupations) * ones,
            "names": names * ones,
            "names_lead": names * lead,
            "crowded_english": crowded_english,
            "crowded_lead": crowded_english * lead,
            "encoded_lead": query.is_encoded * lead,
        }

    def _ranking(self, query: Query, depth: int, contexts: Vectors | None = None) -> Ranking:
        best = self.scorer.best(query.vectors, depth, contexts)
        evidence = self.evidence(query, best)
        shares = confidence.shares_of(self.config, best.scores)
        ceilings = np.where(evidence["generic"], self.config.generic_confidence, 1)
        chances = confidence.confidences(self.weights, evidence, shares, ceilings)
        ranking = Ranking(best.indices[:, :depth], chances[:, :depth])
        return ranking.uncoded_where(~query.is_job)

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
        if self.teacher:  # It has learnt only from titles, so it has no say on a context.
            hints = np.pad(hints, ((0, 0), (0, query.vectors.shape[1] - hints.shape[1])))
        return self._ranking(query, depth, weights * hints)
