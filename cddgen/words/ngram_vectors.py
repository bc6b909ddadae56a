"""The default's vectors: a meaning, from n-grams where a word is unseen, and then a spelling."""

from collections.abc import Iterator, Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.words.ngrams import ngram_ids, spelling_vectors
from cddgen.words.tables import Vectors, row_sums, unit

TILE = 4096


def meanings(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Vectors:
    """G. It is shorter than a unit where the n-grams disagree."""
    vectors = np.empty((len(words), config.dimensions), np.float32)
    for first in range(0, len(words), TILE):
        bags = ngram_ids(words[first : first + TILE], config.ngram_lengths, arrays["hashes"])
        scale = np.maximum(bags.sizes, 1).astype(np.float32)[:, None] ** -0.5
        vectors[first : first + TILE] = row_sums(arrays["table"], bags) * scale
    return vectors


def spellings(words: Sequence[str]) -> Iterator[Vectors]:
    return (unit(spelling_vectors(words[n : n + TILE])) for n in range(0, len(words), TILE))


def with_spelling(
    vectors: Vectors, words: Sequence[str], typical: Float[np.ndarray, " spelling"], weight: float
) -> Iterator[Vectors]:
    """A tile at a time. What is `typical` of all the words' spellings is taken out."""
    for tile, spelt in enumerate(spellings(words)):
        own = vectors[tile * TILE : (tile + 1) * TILE]
        yield unit(np.hstack([own, weight * unit(spelt - typical)]))


def embed(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Vectors:
    meant, weight = meanings(config, arrays, words), config.unseen_spelling_weight
    return np.vstack(list(with_spelling(meant, words, arrays["typical_spelling"], weight)))
