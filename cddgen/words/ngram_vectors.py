"""The default's vector for an unseen word: its n-grams', drawn towards words spelt like it."""

import functools
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from cddgen.records.sets import Sets
from cddgen.words import letter_vectors
from cddgen.words.characters import LONGEST
from cddgen.words.near_spellings import Pairs, SpellingIndex
from cddgen.words.ngrams import ngram_ids
from cddgen.words.tables import Vectors, row_sums, unit

TILE = 4096


def ngram_sums(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Vectors:
    """The n-gram model's own vectors. One is shorter than a unit where its n-grams disagree."""
    vectors = np.empty((len(words), config.dimensions), np.float32)
    for first in range(0, len(words), TILE):
        bags = ngram_ids(words[first : first + TILE], config.ngram_lengths, arrays["hashes"])
        scale = np.maximum(bags.sizes, 1).astype(np.float32)[:, None] ** -0.5
        vectors[first : first + TILE] = row_sums(arrays["table"], bags) * scale
    return vectors


def typo_costs(
    config: ConfigDict, typed: Sequence[str], meant: Sequence[str], rows: np.ndarray
) -> Float[np.ndarray, " pairs"]:
    """Minus the log-odds that each string is a typo of its word, and not a word of its own."""
    edits = process.cpdist(typed, meant, scorer=OSA.distance)
    # Here a changed letter counts twice, and it is the less likely typo.
    insertions_and_deletions = process.cpdist(typed, meant, scorer=Indel.distance)
    starts_differently = np.array([a[:1] != b[:1] for a, b in zip(typed, meant, strict=True)])
    extra_letters = np.array([len(a) - len(b) for a, b in zip(typed, meant, strict=True)])
    return (
        config.edit_cost * edits
        + config.indel_cost * insertions_and_deletions
        + config.first_letter_cost * starts_differently
        + config.extra_letter_cost * extra_letters
        + config.rank_cost * np.log1p(rows)  # The vocabulary starts with its commonest words.
        - config.typo_prior
    )


class NgramEmbedder:
    """`table` holds the vectors of `vocabulary`, and `arrays` the n-gram model."""

    def __init__(
        self, config: ConfigDict, vocabulary: Sequence[str], table: dict, arrays: dict
    ) -> None:
        self.config, self.vocabulary, self.table, self.arrays = config, vocabulary, table, arrays

    def __call__(self, words: Sequence[str]) -> Vectors:
        tiles = (words[first : first + TILE] for first in range(0, len(words), TILE))
        return np.vstack([self._embed(tile) for tile in tiles])

    def _embed(self, words: Sequence[str]) -> Vectors:
        config = self.config
        vectors = ngram_sums(config, self.arrays, words)
        if config.spelling_weight:
            typical, weight = self.arrays["typical_spelling"], config.unseen_spelling_weight
            vectors = letter_vectors.appended(vectors, words, typical, weight)
        if config.correction_weight:
            vectors += config.correction_weight * self._corrections(words)
        # A word of which nothing is known still gets a vector of its own, from its letters.
        unknown = np.flatnonzero(~vectors.any(axis=1))
        if len(unknown):
            letters = letter_vectors.letter_vectors([words[n] for n in unknown.tolist()])
            vectors[unknown] = letters.take(range(vectors.shape[1]), axis=1, mode="wrap")
        return unit(vectors, out=vectors)

    @functools.cached_property
    def _index(self) -> SpellingIndex:
        return SpellingIndex(self.vocabulary)

    def _corrections(self, words: Sequence[str]) -> Vectors:
        """The sum of each word's near spellings' vectors, by the chance that each was meant."""
        pairs = self._index.near(words)
        odds = np.exp(-self._costs(words, pairs))
        chances = odds / (1 + np.bincount(pairs.strings, odds, len(words)))[pairs.strings]
        sizes = np.bincount(pairs.strings, minlength=len(words))
        near = Sets.from_sizes(pairs.words, sizes, len(self.vocabulary))
        return row_sums(self.table, near, chances.astype(np.float32))

    def _costs(self, words: Sequence[str], pairs: Pairs) -> Float[np.ndarray, " pairs"]:
        typed = [words[n][:LONGEST] for n in pairs.strings.tolist()]
        meant = [self.vocabulary[row][:LONGEST] for row in pairs.words.tolist()]
        return typo_costs(self.config, typed, meant, pairs.words)
