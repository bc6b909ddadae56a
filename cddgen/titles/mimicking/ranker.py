"""Ranks occupations by the Euclidean distance between a title's vector and their names'."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.text.tokens import spelling
from cddgen.titles.ranking import Ranking, best_by_tiles

WordVectors = Callable[[list[str]], np.ndarray]


def title_vectors(
    word_vectors: WordVectors, titles: Sequence[str]
) -> Float[np.ndarray, "titles dimensions"]:
    """A whole title is one word, spaces and all."""
    return word_vectors([spelling(title) for title in titles])


def character_network(config: ConfigDict, arrays: dict) -> WordVectors:
    from cddgen.words import network_vectors  # The classifier starts sooner without JAX.

    return lambda strings: network_vectors.embed(config, arrays, strings)


@dataclasses.dataclass(frozen=True)
class NearestCategoryRanker:
    """`word_vectors` takes any string. `categories` are its vectors of the occupations' names."""

    config: ConfigDict
    word_vectors: WordVectors
    categories: Float[np.ndarray, "occupations dimensions"]

    def embed(self, titles: Sequence[str]) -> Float[np.ndarray, "titles dimensions"]:
        return title_vectors(self.word_vectors, titles)

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        config, spellings = self.config, [spelling(title) for title in titles]
        vectors = self.word_vectors(spellings).astype(float)
        categories = self.categories.astype(float)
        title_norms, category_norms = (vectors**2).sum(axis=1), (categories**2).sum(axis=1)

        def negative_squared_distances(tile: slice) -> Float[np.ndarray, "tile occupations"]:
            squares = title_norms[tile, None] - 2 * vectors[tile] @ categories.T + category_norms
            return -np.maximum(squares, 0)

        most = max(depth, config.shortlist)
        indices, scores = best_by_tiles(negative_squared_distances, len(titles), most)
        # The paper gives no confidence. This softmax is on a scale set by the distances themselves.
        typical = -scores[:, : config.shortlist].mean(axis=1, keepdims=True)
        odds = np.exp((scores - scores[:, :1]) / (config.relative_temperature * typical + 1e-12))
        shares = odds / odds[:, : config.shortlist].sum(axis=1, keepdims=True)
        ranking = Ranking(indices[:, :depth], shares[:, :depth])
        return ranking.uncoded_where(np.array([not words for words in spellings]))
