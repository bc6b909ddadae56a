"""The default's vectors: a meaning, from n-grams where a word is unseen, and then a spelling."""

from collections.abc import Sequence

import numpy as np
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


def with_spelling(vectors: Vectors, words: Sequence[str], weight: float) -> Vectors:
    tiles = (words[first : first + TILE] for first in range(0, len(words), TILE))
    spelt = np.vstack([weight * unit(spelling_vectors(tile)) for tile in tiles])
    return unit(np.hstack([vectors, spelt]))


def guess(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Vectors:
    return with_spelling(meanings(config, arrays, words), words, config.unseen_spelling_weight)
