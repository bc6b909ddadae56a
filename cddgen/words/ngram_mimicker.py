"""The default's character model: a sum of n-gram vectors, trained to mimic the word table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.text.misspelling import mistyped
from cddgen.training.batches import Packed, batch_capacity, chunking, pack, row_sums, shuffled_rows
from cddgen.words import letter_vectors
from cddgen.words.blocks import round_seed
from cddgen.words.mimicker import Counts, Plan
from cddgen.words.ngram_vectors import ngram_sums
from cddgen.words.ngrams import commonest, ngram_ids
from cddgen.words.skipgram import Tables
from cddgen.words.tables import Vectors, compressed, unit

MOST_INSPECTED = 150_000  # A sample of this many words gives the size of a batch's n-grams.
NgramTable = Float[Array | np.ndarray, "ngrams dimensions"]


class Batch(NamedTuple):
    ngrams: Packed
    rows: Int[Array | np.ndarray, "*steps batch"]


def descend(
    ngrams: Float[Array, "ngrams dimensions"],
    target: Float[Array, "words dimensions"],
    batch: Batch,
    rates: Float[Array, " capacity"],
) -> tuple[Float[Array, "ngrams dimensions"], Float[Array, ""]]:
    """A sparse step on half the summed squared distance. Also returns the mean distance."""
    entries, size = batch.ngrams, len(batch.rows)
    ngram_counts = row_sums(entries, jnp.ones(len(entries.ids)), size)
    scale = jax.lax.rsqrt(jnp.maximum(ngram_counts, 1))[:, None]
    error = target[batch.rows] - row_sums(entries, ngrams[entries.ids], size) * scale
    changes = (error * scale).at[entries.rows].get(mode="fill", fill_value=0)
    moved = ngrams.at[entries.ids].add(changes * rates[:, None], mode="promise_in_bounds")
    return moved, jnp.sum(error**2) / size


class NgramMimicker:
    def __init__(self, config: ConfigDict, words: Sequence[str]) -> None:
        self.config, self.words = config, words
        self.hashes = commonest(
            words, config.ngram_lengths, config.max_ngrams, config.min_ngram_count
        )

    def initial_state(self) -> NgramTable:
        return np.zeros((len(self.hashes), self.config.dimensions), np.float32)

    def plan(self, counts: Counts) -> Plan:
        """In an epoch, a word comes once for each digit of its count, up to `max_repeats`."""
        config, size = self.config, self.config.mimic_batch
        repeats = np.ceil(np.log10(counts + 1)).clip(max=config.max_repeats).astype(int)
        epoch_rows = np.repeat(np.arange(len(counts), dtype=np.int32), repeats)
        chunks, chunk_steps = chunking(config.mimic_epochs * math.ceil(len(epoch_rows) / size))

        sample = epoch_rows[:: 1 + len(epoch_rows) // MOST_INSPECTED].tolist()
        bags = ngram_ids([self.words[row] for row in sample], config.ngram_lengths, self.hashes)
        capacity = batch_capacity(bags.sizes + 1, size)  # A typo may add an n-gram.
        # A batch adds up its updates of an n-gram, so those that many words share go slower.
        weights = np.bincount(bags.ids, 1 / bags.sizes[bags.rows], bags.width)
        weights_a_batch = weights * size / len(sample)
        damping = jnp.asarray(1 / np.maximum(weights_a_batch / config.max_ngram_weight, 1))

        def batches(round_: int, chunk: int) -> Batch:
            seed = round_seed(config.seed, round_)
            shuffled = shuffled_rows(seed, len(epoch_rows), size)
            rows = epoch_rows[shuffled(chunk * chunk_steps, chunk_steps)]
            rng = np.random.default_rng([seed, chunk, 2])
            words = mistyped([self.words[row] for row in rows.ravel()], config.typo_share, rng)
            ids = ngram_ids(words, config.ngram_lengths, self.hashes)
            return Batch(pack(ids, size, capacity), rows)

        def update(ngrams: Array, target: Array, batch: Batch, done: Array) -> tuple[Array, Array]:
            rates = config.mimic_rate * (1 - done) * damping[batch.ngrams.ids]
            return descend(ngrams, target, batch, rates)

        return Plan(update, batches, chunks, chunk_steps)

    def prepare(
        self, state: NgramTable, tables: Tables, counts: Counts
    ) -> tuple[NgramTable, Vectors]:
        """The target is both tables together, less their mean, at unit length."""
        target = np.asarray(tables.contexts) * np.float32(self.config.context_share)
        target += np.asarray(tables.words)
        unit(target, out=target)
        weights = counts**self.config.centering_power * (counts > 0)
        shares = weights / (weights.sum() + 1)  # The 1 keeps a lone word from becoming zero.
        target -= shares.astype(np.float32) @ target
        return state, unit(target, out=target)

    def embed(self, state: NgramTable, words: Sequence[str]) -> Vectors:
        arrays = {"hashes": self.hashes, "table": {"values": np.asarray(state)}}
        return ngram_sums(self.config, arrays, words)

    def vocabulary_vectors(self, state: NgramTable, target: Vectors, counts: Counts) -> Vectors:
        """The rarer a word, the more its n-grams count beside its own vector."""
        trust = counts / (counts + self.config.trust_count)
        own_share = (self.config.max_own_share * trust).astype(np.float32)[:, None]
        blend = self.embed(state, self.words)
        blend *= 1 - own_share
        blend += own_share * target
        return unit(blend, out=blend)

    def export(self, state: NgramTable, vectors: Vectors, counts: Counts) -> tuple[dict, dict]:
        arrays: dict = {"hashes": self.hashes, "table": compressed(np.asarray(state))}
        if self.config.spelling_weight:
            arrays["typical_spelling"] = typical = letter_vectors.typical(self.words)
            vectors = letter_vectors.appended(
                vectors, self.words, typical, self.config.spelling_weight
            )
        return compressed(vectors), arrays
