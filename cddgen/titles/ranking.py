"""Ranks occupations for titles, in NumPy, with the default's arrays."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.titles.features import Features
from cddgen.titles.wording import Wording
from cddgen.words.tables import Vectors, compressed

SHORTLIST = 16
TILE = 1024
LEAST_KNOWN = 0.1
UNCROWDED = 1000
PRIORS = ("size", "postings")


class Ranking(NamedTuple):
    """The best occupations for each title, best first."""

    places: Int[np.ndarray, "titles depth"]
    confidences: Float[np.ndarray, "titles depth"]


class Ranker(Protocol):
    def rank(self, titles: Sequence[str], depth: int) -> Ranking: ...


class Bytes(NamedTuple):
    """Products of whole numbers this small are exact, so no score depends on the other titles."""

    values: Vectors
    scales: Float[np.ndarray, " rows"]

    @classmethod
    def of(cls, table: dict) -> "Bytes":
        return cls(table["values"].astype(np.float32), table["scales"])

    def part(self, rows: slice | np.ndarray) -> "Bytes":
        return Bytes(self.values[rows], self.scales[rows])


def best_first(scores: Float[np.ndarray, "titles codes"], depth: int) -> Ranking:
    """The places and the scores of each row's largest entries."""
    depth = min(depth, scores.shape[1])
    places = np.argpartition(scores, -depth, axis=1)[:, -depth:]
    return ordered(places, np.take_along_axis(scores, places, axis=1))


def ordered(places: np.ndarray, scores: np.ndarray) -> Ranking:
    order = np.lexsort((places, -scores))
    return Ranking(*(np.take_along_axis(each, order, axis=1) for each in (places, scores)))


class Classifying:
    """A score adds the cosines with an occupation's class vector, main name and nearest name, and
    some priors. Names are searched only for a shortlist.
    """

    def __init__(self, config: ConfigDict, strings: list[str], arrays: dict) -> None:
        self.config, self.arrays = config, arrays
        self.features = Features(strings, arrays["hashes"], config.ngram_lengths)
        self.classes = Bytes.of(
            compressed(arrays["classes"] + config.main_weight * arrays["mains"])
        )
        priors = (config[f"{name}_weight"] * arrays["priors"][name] for name in PRIORS)
        self.prior = np.sum(list(priors), axis=0, dtype=np.float32)

    def nearest_names(
        self, titles: Bytes, places: Int[np.ndarray, "titles shortlist"]
    ) -> np.ndarray:
        names, offsets = self.arrays["names"], self.arrays["name_offsets"]
        cosines, order = np.empty(places.size, np.float32), np.argsort(places, axis=None)
        listed, starts = np.unique(places.ravel()[order], return_index=True)
        for place, asked in zip(listed.tolist(), np.split(order, starts[1:]), strict=True):
            own = slice(offsets[place], offsets[place + 1])
            products = names["values"][own].astype("f") @ titles.values[asked // places.shape[1]].T
            cosines[asked] = (products * names["scales"][own, None]).max(axis=0)
        return cosines.reshape(places.shape) * titles.scales[:, None]

    def embed(self, titles: Sequence[str]) -> Vectors:
        return self._embed(list(map(self.features.read, titles)))

    def _embed(self, titles: Sequence[Wording]) -> Vectors:
        return self.features.embed(self.arrays["table"], titles, self.config.aside_weight)

    def scores(self, titles: Sequence[Wording], depth: int) -> Ranking:
        config, asked, parts = self.config, Bytes.of(compressed(self._embed(titles))), []
        for first in range(0, len(titles), TILE):
            tile = asked.part(slice(first, first + TILE))
            products = tile.values @ self.classes.values.T
            products *= self.classes.scales
            products *= tile.scales[:, None]
            products += self.prior
            parts.append(best_first(products, max(depth, SHORTLIST)))
        places, scores = map(np.vstack, zip(*parts, strict=True))
        nearest = self.nearest_names(asked, places[:, :SHORTLIST])
        scores[:, :SHORTLIST] += config.nearest_weight * nearest
        scores[:, SHORTLIST:] += config.nearest_weight * nearest.min(axis=1, keepdims=True)
        return ordered(places, scores)

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        """Confidence is a softmax in which "none of these" takes part. Unknown terms lower it."""
        config, wordings = self.config, list(map(self.features.read, titles))
        places, scores = self.scores(wordings, depth)
        odds = np.exp((scores.astype(float) - config.no_match_score) / config.temperature)
        shares = odds / (1 + odds[:, :SHORTLIST].sum(axis=1, keepdims=True))
        known = np.array(list(map(self.features.known_share, wordings))).clip(LEAST_KNOWN)
        # The finer a taxonomy, the less often people agree on a code, whatever the title.
        most = config.most_confidence * min(UNCROWDED / self.prior.size, 1) ** config.crowding
        return Ranking(places[:, :depth], min(most, 1) * known[:, None] * shares[:, :depth])
