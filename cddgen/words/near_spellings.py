"""Finds the vocabulary's words that are spelt nearly like a string, for many strings at once.

Two words are near if they agree once each has its doubled letters made single and has lost at most
one letter. That covers every single typo and many pairs of typos.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from cddgen.records.sets import Sets
from cddgen.words.characters import CODE_POINTS, END, START, code_points
from cddgen.words.ngrams import Hashes, mixed

SHORTEST_TO_CUT = 4  # With a letter gone, a shorter word is near too many others.
MOST_WORDS_A_KEY = 16  # This bounds the work for one string, in any vocabulary.


class Pairs(NamedTuple):
    """Strings and the words that are near them, by number, sorted by string and then by word."""

    strings: Int[np.ndarray, " pairs"]
    words: Int[np.ndarray, " pairs"]


def running_sums(values: Hashes, words: Sets) -> tuple[Hashes, Hashes]:
    """For each character, the sum of the values before it in its word, and of those after it."""
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(values)])
    starts, ends = words.offsets[words.rows], words.offsets[words.rows + 1]
    return sums[:-1] - sums[starts], sums[ends] - sums[1:]


def deletion_keys(words: Sequence[str]) -> tuple[Int[np.ndarray, " entries"], Hashes]:
    """The hash of each word, whole and less each letter, with the word's number.

    A hash is a sum over letters and their places. Past a deletion, each place is one lower.
    """
    points = code_points(words)
    is_long = points.sizes - len(START + END) >= SHORTEST_TO_CUT
    points = points.keep(np.diff(points.ids, prepend=-1) != 0)
    rows, places = points.rows, points.places

    def letter_hashes(at: np.ndarray) -> Hashes:
        return mixed(mixed((at * CODE_POINTS + points.ids).astype(np.uint64)))

    before, _ = running_sums(letter_hashes(places), points)
    _, after = running_sums(letter_hashes(places - 1), points)
    is_letter = (places > 0) & (places < points.sizes[rows] - 1)
    is_cut = is_letter & is_long[rows]
    is_end = places == points.sizes[rows] - 1
    whole = before + letter_hashes(places)
    return rows[is_cut | is_end], np.where(is_end, whole, before + after)[is_cut | is_end]


class SpellingIndex:
    """The vocabulary's words by key. Where a key has too many, the earliest are kept."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        rows, keys = deletion_keys(vocabulary)
        # The low bits of an entry hold the word's row, so that one plain sort orders both.
        self._row_mask = np.uint64(2 ** len(vocabulary).bit_length() - 1)
        self._entries = np.sort(keys & ~self._row_mask | rows.astype(np.uint64))
        self._size = len(vocabulary)

    def near(self, strings: Sequence[str]) -> Pairs:
        owners, keys = deletion_keys(strings)
        starts = np.searchsorted(self._entries, keys & ~self._row_mask)
        ends = np.searchsorted(self._entries, keys | self._row_mask, side="right")
        sizes = np.minimum(ends - starts, MOST_WORDS_A_KEY)
        matches = Sets.from_sizes(np.repeat(starts, sizes), sizes, len(self._entries))
        words = (self._entries[matches.ids + matches.places] & self._row_mask).astype(int)
        distinct = Sets.from_pairs(owners[matches.rows], words, len(strings), self._size)
        return Pairs(distinct.rows, distinct.ids)
