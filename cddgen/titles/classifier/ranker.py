"""Ranks occupations with a trained classifier, in NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.titles.classifier.features import Features
from cddgen.titles.parsing import ParsedTitle, TitleParser
from cddgen.titles.ranking import Ranking, best_by_tiles
from cddgen.top_k import top_k
from cddgen.words.tables import compressed


class Quantized(NamedTuple):
    """Vectors as small whole numbers and a scale for each.

    Their products are exact in any order of addition, so no score depends on the other titles.
    """

    values: Float[np.ndarray, "rows dimensions"]
    scales: Float[np.ndarray, " rows"]


def quantized(vectors: Float[np.ndarray, "rows dimensions"]) -> Quantized:
    table = compressed(vectors)
    return Quantized(table["values"].astype(np.float32), table["scales"])


class ClassifierRanker:
    """Scores an occupation by its class vector, its main name, its nearest name and two priors."""

    def __init__(
        self, config: ConfigDict, parser: TitleParser, strings: list[str], arrays: dict
    ) -> None:
        self.config, self.parser, self.arrays = config, parser, arrays
        self.features = Features(config, strings, arrays["hashes"])
        self.classes = quantized(arrays["classes"] + config.main_weight * arrays["mains"])
        priors = arrays["priors"]
        self.prior = (
            config.size_weight * priors["size"] + config.postings_weight * priors["postings"]
        )

    def parse(self, titles: Sequence[str]) -> list[ParsedTitle]:
        return [self.features.spelling_corrected(self.parser.parse(title)) for title in titles]

    def embed(self, titles: Sequence[str]) -> Float[np.ndarray, "titles dimensions"]:
        return self._embed(self.parse(titles))

    def _embed(self, titles: Sequence[ParsedTitle]) -> Float[np.ndarray, "titles dimensions"]:
        return self.features.embed(self.arrays["table"], titles, self.config.aside_weight)

    def _nearest_name_cosines(
        self, titles: Quantized, shortlists: Int[np.ndarray, "titles shortlist"]
    ) -> Float[np.ndarray, "titles shortlist"]:
        """Takes each occupation once, with all the titles that shortlisted it."""
        names, offsets = self.arrays["names"], self.arrays["name_offsets"]
        order = np.argsort(shortlists, axis=None)
        occupations, starts = np.unique(shortlists.ravel()[order], return_index=True)
        cosines = np.empty(shortlists.size, np.float32)
        for index, cells in zip(occupations.tolist(), np.split(order, starts[1:]), strict=True):
            own = slice(offsets[index], offsets[index + 1])
            title_rows = cells // shortlists.shape[1]
            products = names["values"][own].astype(np.float32) @ titles.values[title_rows].T
            cosines[cells] = (products * names["scales"][own, None]).max(axis=0)
        return cosines.reshape(shortlists.shape) * titles.scales[:, None]

    def best(
        self, titles: Sequence[ParsedTitle], depth: int
    ) -> tuple[Int[np.ndarray, "titles best"], Float[np.ndarray, "titles best"]]:
        """The indices and scores of the best `depth` occupations, or of the whole shortlist."""
        config, shortlist = self.config, self.config.shortlist
        vectors = quantized(self._embed(titles))

        def class_scores(tile: slice) -> Float[np.ndarray, "tile occupations"]:
            scores = vectors.values[tile] @ self.classes.values.T
            scores *= self.classes.scales
            scores *= vectors.scales[tile, None]
            scores += self.prior
            return scores

        indices, scores = best_by_tiles(class_scores, len(titles), max(depth, shortlist))
        # Names are searched only for the shortlist. The rest get its lowest cosine, and stay below.
        cosines = self._nearest_name_cosines(vectors, indices[:, :shortlist])
        scores[:, :shortlist] += config.nearest_weight * cosines
        scores[:, shortlist:] += config.nearest_weight * cosines.min(axis=1, keepdims=True)
        order, scores = top_k(scores, scores.shape[1])
        return np.take_along_axis(indices, order, axis=1), scores

    def _confidence_ceiling(self) -> float:
        """The finer a taxonomy, the less often people agree on a code, whatever the title."""
        config = self.config
        coarseness = min(config.uncrowded_occupations / len(self.prior), 1.0)
        return min(config.most_confidence * coarseness**config.crowding, 1.0)

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        """Confidence is a softmax in which "none of these" takes part. Unknown terms lower it."""
        config, parsed = self.config, self.parse(titles)
        indices, scores = self.best(parsed, depth)
        odds = np.exp((scores.astype(float) - config.no_match_score) / config.temperature)
        shares = odds / (1 + odds[:, : config.shortlist].sum(axis=1, keepdims=True))
        known = np.maximum([self.features.known_share(t) for t in parsed], config.min_known_share)
        confidences = self._confidence_ceiling() * known[:, None] * shares
        ranking = Ranking(indices[:, :depth], confidences[:, :depth])
        return ranking.uncoded_where(np.array([not title.main for title in parsed]))
