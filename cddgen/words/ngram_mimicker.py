"""The default's G: a sum of n-gram vectors, trained to mimic W through typos."""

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
from cddgen.words import ngram_vectors
from cddgen.words.blocks import round_seed
from cddgen.words.mimicker import Counts, Plan
from cddgen.words.ngrams import commonest, ngram_ids
from cddgen.words.skipgram import Tables
from cddgen.words.tables import Vectors, compressed, unit

FEWEST_NGRAM_WORDS = 2
MOST_REPEATS = 4
MOST_INSPECTED = 150_000
Table = Float[Array | np.ndarray, "ngrams dimensions"]


class Batch(NamedTuple):
    ngrams: Packed
    rows: Int[Array | np.ndarray, "*steps batch"]


def descend(ngrams: Array, table: Array, batch: Batch, rates: Array) -> tuple[Array, Array]:
    """A sparse step on half the summed squared distance. Also returns the mean distance."""
    entries, size = batch.ngrams, len(batch.rows)
    scale = jax.lax.rsqrt(jnp.maximum(row_sums(entries, jnp.ones(len(entries.ids)), size), 1))
    error = table[batch.rows] - row_sums(entries, ngrams[entries.ids], size) * scale[:, None]
    pulls = (error * scale[:, None]).at[entries.rows].get(mode="fill", fill_value=0)
    moved = ngrams.at[entries.ids].add(pulls * rates[:, None], mode="promise_in_bounds")
    return moved, jnp.sum(error**2) / size


class NgramMimicker:
    def __init__(self, config: ConfigDict, words: Sequence[str]) -> None:
        self.config, self.words = config, words
        self.hashes = commonest(words, config.ngram_lengths, config.max_ngrams, FEWEST_NGRAM_WORDS)

    def initial_state(self) -> Table:
        return np.zeros((len(self.hashes), self.config.dimensions), np.float32)

    def plan(self, counts: Counts) -> Plan:
        """A word comes once more in each epoch for each digit of its count."""
        config, size = self.config, self.config.mimic_batch
        repeats = np.ceil(np.log10(counts + 1)).clip(max=MOST_REPEATS).astype(int)
        mimicked = np.repeat(np.arange(len(counts), dtype=np.int32), repeats)
        some = mimicked[:: 1 + len(mimicked) // MOST_INSPECTED].tolist()
        clean = ngram_ids([self.words[n] for n in some], config.ngram_lengths, self.hashes)
        capacity = batch_capacity(clean.sizes + 1, size)
        # A batch adds up its updates of an n-gram, so those that many words share go slower.
        hits = np.bincount(clean.ids, 1 / clean.sizes[clean.rows], clean.width) * size / len(some)
        damped = jnp.asarray(1 / np.maximum(hits * MOST_REPEATS, 1))
        chunks, steps = chunking(config.mimic_epochs * math.ceil(len(mimicked) / size))

        def batches(round_: int, chunk: int) -> Batch:
            seed = round_seed(config.seed, round_)
            rows = mimicked[shuffled_rows(seed, len(mimicked), size)(chunk * steps, steps)]
            rng = np.random.default_rng([seed, chunk, 2])
            words = mistyped([self.words[n] for n in rows.ravel()], config.typo_share, rng)
            return Batch(
                pack(ngram_ids(words, config.ngram_lengths, self.hashes), size, capacity), rows
            )

        def update(ngrams: Array, table: Array, batch: Batch, done: Array) -> tuple[Array, Array]:
            rates = config.mimic_rate * (1 - done) * damped[batch.ngrams.ids]
            return descend(ngrams, table, batch, rates)

        return Plan(update, batches, chunks, steps)

    def prepare(self, state: Table, tables: Tables, counts: Counts) -> tuple[Table, Vectors]:
        """Both tables together, less their mean over the text."""
        table = np.asarray(tables.contexts) * np.float32(self.config.context_share)
        table += np.asarray(tables.words)
        unit(table, out=table)
        table -= (counts / (counts.sum() + 1)).astype("f") @ table
        return state, unit(table, out=table)

    def embed(self, state: Table, words: Sequence[str]) -> Vectors:
        arrays = {"hashes": self.hashes, "table": {"values": state}}
        return ngram_vectors.meanings(self.config, arrays, words)

    def vocabulary_vectors(self, state: Table, table: Vectors, counts: Counts) -> Vectors:
        """The rarer a word, the more its n-grams count."""
        own = (counts / (counts + self.config.trust_count)).astype("f")[:, None]
        blend = self.embed(state, self.words)
        blend *= 1 - own
        blend += own * table
        return unit(blend, out=blend)

    def export(self, state: Table, refined: Vectors, counts: Counts) -> tuple[dict, dict]:
        sums = [tile.sum(axis=0) for tile in ngram_vectors.spellings(self.words)]
        typical = np.sum(sums, axis=0) / (len(self.words) + 1)
        tiles = ngram_vectors.with_spelling(
            refined, self.words, typical, self.config.spelling_weight
        )
        parts = list(map(compressed, tiles))
        table = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        ngrams = compressed(np.asarray(state))
        return table, {"hashes": self.hashes, "table": ngrams, "typical_spelling": typical}
