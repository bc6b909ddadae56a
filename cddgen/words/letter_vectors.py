"""Fixed random vectors of a word's letters. Words that look alike get like vectors."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from cddgen.words.ngrams import mixed, shape_hashes
from cddgen.words.tables import Vectors, unit

# These are part of the saved format. The shapes are letters, pairs, pairs with a gap, and triples.
SHAPES = ((0,), (0, 1), (0, 2), (0, 1, 2))
SALTS = np.arange(4, dtype=np.uint64)
DIMENSIONS = 64 * len(SALTS)
TILE = 4096


def letter_vectors(words: Sequence[str]) -> Float[np.ndarray, "words spelling"]:
    """Sums a random sign vector, the bits of its hash, for each short piece of a word."""
    rows, hashes = shape_hashes(words, SHAPES)
    salted = mixed(mixed(hashes[:, None] + SALTS[None]))
    bits = np.unpackbits(salted.astype("<u8").view(np.uint8), axis=1)
    sizes = np.bincount(rows, minlength=len(words))
    ones = np.add.reduceat(bits, sizes.cumsum() - sizes, dtype=np.int16)
    return unit((2 * ones - sizes[:, None]).astype(np.float32))


def typical(words: Sequence[str]) -> Float[np.ndarray, " spelling"]:
    """What the words' letter vectors have in common."""
    tiles = (words[first : first + TILE] for first in range(0, len(words), TILE))
    return np.sum([letter_vectors(tile).sum(axis=0) for tile in tiles], axis=0) / (len(words) + 1)


def appended(
    vectors: Vectors, words: Sequence[str], common: Float[np.ndarray, " spelling"], weight: float
) -> Float[np.ndarray, "rows wider"]:
    """Each vector followed by its word's letter vector less `common`, at unit length."""
    wider = np.pad(vectors, ((0, 0), (0, DIMENSIONS)))
    for first in range(0, len(words), TILE):
        tile = slice(first, first + TILE)
        wider[tile, -DIMENSIONS:] = weight * unit(letter_vectors(words[tile]) - common)
    return unit(wider, out=wider)
