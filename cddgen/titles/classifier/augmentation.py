"""Batches of examples with noise added: stray words, typos and dropped features."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Array, Bool, Int
from ml_collections import ConfigDict

from cddgen.records.sets import Sets
from cddgen.text.misspelling import mistyped
from cddgen.titles.classifier.examples import Examples
from cddgen.titles.classifier.features import bigrams, concatenated
from cddgen.training.batches import Packed, batch_capacity, pack, shuffled_rows

# The room that a batch needs is measured on this many rows, taken at this stride.
SAMPLED_ROWS, SAMPLE_STRIDE = 4096, 7


class Batch(NamedTuple):
    """`features` are rows of the trained table, and `terms` rows of the fixed word vectors."""

    features: Packed
    terms: Packed
    classes: Int[Array | np.ndarray, "*steps batch"]


def at_random(
    bags: Sets, chance: float | np.ndarray, rng: np.random.Generator
) -> Bool[np.ndarray, " entries"]:
    return rng.random(len(bags.ids), np.float32) < chance


class NoisyBatches:
    """Each chunk of batches is a pure function of the seed and the chunk's number."""

    def __init__(self, config: ConfigDict, examples: Examples) -> None:
        self.config, self.examples = config, examples
        features, titles = examples.features, examples.parsed
        self.terms = features.of_strings([title.terms for title in titles])
        self.bigrams = features.of_strings([bigrams(title.main) for title in titles])

        # Variant 0 of a term is the term itself, and the others each have a typo.
        rng = np.random.default_rng(config.seed)
        variants = list(examples.terms)
        for _ in range(config.typo_variants):
            variants += mistyped(examples.terms, 1.0, rng)
        self.variant_features = features.of_terms(variants)

        sample = np.resize(examples.epoch[::SAMPLE_STRIDE], SAMPLED_ROWS)
        features_sample, terms_sample = self._noisy(sample, np.random.default_rng(0))
        self.feature_capacity = batch_capacity(features_sample.sizes, config.batch_size)
        self.term_capacity = batch_capacity(terms_sample.sizes, config.batch_size)

    def _terms(self, rows: Int[np.ndarray, " rows"], rng: np.random.Generator) -> Sets:
        """Cuts sentences down to about a title's length, and adds a stray term to some rows."""
        config, term_count = self.config, len(self.examples.terms)
        bags = self.terms.take(rows)
        sentence_share = config.sentence_terms / np.maximum(bags.sizes, 1)
        kept_share = np.where(self.examples.is_name[rows], 1, sentence_share)
        bags = bags.keep(at_random(bags, kept_share[bags.rows], rng))
        # A stray term stands for a place or an employer: it should change nothing.
        has_stray = rng.random(len(rows)) < config.noise_share
        stray_ids = rng.integers(term_count, size=has_stray.sum())
        return concatenated([bags, Sets.from_sizes(stray_ids, has_stray, term_count)], term_count)

    def _noisy(self, rows: Int[np.ndarray, " rows"], rng: np.random.Generator) -> tuple[Sets, Sets]:
        """Returns each row's features, and its terms that are spelt right."""
        config, terms = self.config, self._terms(rows, rng)
        has_typo = at_random(terms, config.typo_share, rng)
        variant = has_typo * rng.integers(1, config.typo_variants + 1, len(has_typo))
        by_term = self.variant_features.take(terms.ids + variant * len(self.examples.terms))
        by_row = Sets(by_term.ids, by_term.offsets[terms.offsets], by_term.width)

        # A hidden term is known by its word vector alone, as the taxonomy's missing terms are.
        is_hidden = at_random(terms, config.hidden_share, rng) & (terms.sizes[terms.rows] > 1)
        is_dropped = is_hidden[by_term.rows] | at_random(by_term, config.dropout, rng)
        pairs = self.bigrams.take(rows)
        pairs = pairs.keep(~at_random(pairs, config.dropout, rng))
        return concatenated([by_row.keep(~is_dropped), pairs], by_row.width), terms.keep(~has_typo)

    def chunk(self, number: int, steps: int) -> Batch:
        seed, size, epoch = self.config.seed, self.config.batch_size, self.examples.epoch
        rows = epoch[shuffled_rows(seed, len(epoch), size)(number * steps, steps)]
        features, terms = self._noisy(rows.ravel(), np.random.default_rng([seed, number, 1]))
        return Batch(
            features=pack(features, size, self.feature_capacity),
            terms=pack(terms, size, self.term_capacity),
            classes=self.examples.classes[rows],
        )
