"""Scores occupations against titles' vectors, in NumPy."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.titles.ranking import best_by_tiles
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


class Best(NamedTuple):
    """Each title's best occupations, best first, and its cosine with the nearest name of each."""

    indices: Int[np.ndarray, "titles best"]
    scores: Float[np.ndarray, "titles best"]
    name_cosines: Float[np.ndarray, "titles best"]


class Scorer:
    """Scores an occupation by its class vector, its main name, its nearest name and two priors."""

    def __init__(self, config: ConfigDict, arrays: dict) -> None:
        self.config, self.names, self.offsets = config, arrays["names"], arrays["name_offsets"]
        self.classes = quantized(arrays["classes"] + config.main_weight * arrays["mains"])
        priors = arrays["priors"]
        self.prior = (
            config.size_weight * priors["size"] + config.postings_weight * priors["postings"]
        )

    def _nearest_name_cosines(
        self, titles: Quantized, shortlists: Int[np.ndarray, "titles shortlist"]
    ) -> Float[np.ndarray, "titles shortlist"]:
        """Takes each occupation once, with all the titles that shortlisted it."""
        names, offsets = self.names, self.offsets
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
        self,
        titles: Float[np.ndarray, "titles dimensions"],
        depth: int,
        contexts: Float[np.ndarray, "titles dimensions"] | None = None,
    ) -> Best:
        """The best `depth` occupations, or the whole shortlist if that is longer.

        `contexts` add to the titles' vectors, except in the search for the nearest name.
        """
        config, shortlist, vectors = self.config, self.config.shortlist, quantized(titles)
        queries = vectors if contexts is None else quantized(titles + contexts)

        def class_scores(tile: slice) -> Float[np.ndarray, "tile occupations"]:
            scores = queries.values[tile] @ self.classes.values.T
            scores *= self.classes.scales
            scores *= queries.scales[tile, None]
            scores += self.prior
            return scores

        indices, scores = best_by_tiles(class_scores, len(titles), max(depth, shortlist))
        # Names are searched only for the shortlist. The rest get its lowest cosine, and stay below.
        cosines = np.empty_like(scores)
        cosines[:, :shortlist] = self._nearest_name_cosines(vectors, indices[:, :shortlist])
        cosines[:, shortlist:] = cosines[:, :shortlist].min(axis=1, keepdims=True)
        order, scores = top_k(scores + config.nearest_weight * cosines, scores.shape[1])
        return Best(
            indices=np.take_along_axis(indices, order, axis=1),
            scores=scores,
            name_cosines=np.take_along_axis(cosines, order, axis=1),
        )
