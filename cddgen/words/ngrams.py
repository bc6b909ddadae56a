"""Character n-grams as 64-bit hashes, computed for many words at once."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import UInt64

from cddgen.records.sets import Sets
from cddgen.words.characters import code_points

# The hashes are part of the saved format: these constants must never change.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
SHIFT = np.uint64(29)
Hashes = UInt64[np.ndarray, " _hashes"]


def mixed(hashes: UInt64[np.ndarray, "*shape"]) -> UInt64[np.ndarray, "*shape"]:
    hashes = hashes * MULTIPLIER
    return hashes ^ (hashes >> SHIFT)


def shape_hashes(
    words: Sequence[str], shapes: Sequence[Sequence[int]]
) -> tuple[np.ndarray, Hashes]:
    """A shape lists the offsets of an n-gram's characters. Returns rows, in order, and hashes."""
    points = code_points(words)
    left = points.sizes[points.rows] - points.places  # Characters from here to the word's end.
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
    if not len(hashes):
        return np.zeros(1, np.uint64)  # A table needs one row, even if nothing uses it.
    kept = np.clip(np.sum(counts >= fewest), 1, most)
    return np.sort(hashes[np.argsort(-counts, kind="stable")[:kept]])


def ngram_ids(words: Sequence[str], lengths: Sequence[int], known: Hashes) -> Sets:
    """The places in `known` of each word's n-grams, repeats included. Others are left out."""
    rows, hashes = ngram_hashes(words, lengths)
    places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    found = known[places] == hashes
    sizes = np.bincount(rows[found], minlength=len(words))
    return Sets.from_sizes(places[found], sizes, len(known))
