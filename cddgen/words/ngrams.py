"""Character n-grams as 64-bit hashes, computed for many words at once."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, UInt64

from cddgen.records.sets import Sets
from cddgen.words.characters import code_points

# The hashes are part of the saved format: these constants must never change.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
SHIFT = np.uint64(29)
# Letters, pairs, pairs with a gap, and triples. Gaps keep part of a pair that a typo splits.
SPELLING_SHAPES = ((0,), (0, 1), (0, 2), (0, 1, 2))
SPELLING_SALTS = np.arange(4, dtype=np.uint64)  # Each gives 64 dimensions.
Hashes = UInt64[np.ndarray, " entries"]


def mixed(hashes: Hashes) -> Hashes:
    hashes = hashes * MULTIPLIER
    return hashes ^ (hashes >> SHIFT)


def shape_hashes(
    words: Sequence[str], shapes: Sequence[Sequence[int]]
) -> tuple[np.ndarray, Hashes]:
    """A shape lists the offsets of an n-gram's characters. Returns rows, in order, and hashes."""
    points = code_points(words)
    left = points.sizes[points.rows] - points.places
    padded = np.pad(points.ids, (0, max(map(max, shapes)))).astype(np.uint64)
    hashes = np.empty((len(left), len(shapes)), np.uint64)
    for column, shape in enumerate(shapes):
        running = np.ones(len(left), np.uint64)
        for offset in shape:
            running = mixed(mixed(running) + padded[offset : offset + len(left)])
        hashes[:, column] = running
    fits = left[:, None] > np.array([shape[-1] for shape in shapes])
    return np.repeat(points.rows, fits.sum(axis=1)), hashes[fits]


def ngram_hashes(words: Sequence[str], lengths: Sequence[int]) -> tuple[np.ndarray, Hashes]:
    return shape_hashes(words, [range(length) for length in lengths])


def commonest(words: Sequence[str], lengths: Sequence[int], most: int, fewest: int) -> Hashes:
    """The sorted hashes of at most `most` n-grams, each of which occurs `fewest` times or more."""
    hashes, counts = np.unique(ngram_hashes(words, lengths)[1], return_counts=True)
    best = np.argsort(-counts, kind="stable")[: np.clip(np.sum(counts >= fewest), 1, most)]
    return np.sort(hashes[best]) if len(best) else np.zeros(1, np.uint64)


def ngram_ids(words: Sequence[str], lengths: Sequence[int], known: Hashes) -> Sets:
    """The places in `known` of each word's n-grams, repeats included. Others are left out."""
    rows, hashes = ngram_hashes(words, lengths)
    places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    found = known[places] == hashes
    return Sets.from_sizes(
        places[found], np.bincount(rows[found], minlength=len(words)), len(known)
    )


def spelling_vectors(words: Sequence[str]) -> Float[np.ndarray, "words spelling"]:
    """Sums a random sign vector, the bits of its hash, for each short piece of a word."""
    rows, hashes = shape_hashes(words, SPELLING_SHAPES)
    bits = mixed(mixed(hashes[:, None] + SPELLING_SALTS[None])).astype("<u8").view(np.uint8)
    sizes = np.bincount(rows, minlength=len(words))
    ones = np.add.reduceat(np.unpackbits(bits, axis=1), sizes.cumsum() - sizes, dtype=np.int16)
    return (2 * ones - sizes[:, None]).astype(np.float32)
