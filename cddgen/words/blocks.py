"""Skip-gram's batches: shuffled blocks of running text, each with its own negative words."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.training.batches import shuffled_rows
from cddgen.words.corpus import LINE_END, Corpus
from cddgen.words.vocabulary import Vocabulary

BREAK = -1  # No pair reaches across it. It also pads.
STRETCH = 1024  # Words that are read in one go.
CHUNK_STRETCHES = 1024
MOST_BLOCKS = 16
FEWEST_EPOCH_STEPS = 500
NOISE_POWER = 0.75
NOISE_SLOTS = 2**22


class Batch(NamedTuple):
    words: Int[Array | np.ndarray, "*steps blocks block"]
    negatives: Int[Array | np.ndarray, "*steps blocks shared"]


def keep_chances(
    counts: Int[np.ndarray, " words"], subsample: float
) -> Float[np.ndarray, " words"]:
    """word2vec's rule for thinning out frequent words."""
    ratio = subsample * counts.sum() / np.maximum(counts, 1) if subsample else np.ones(len(counts))
    return np.minimum(np.sqrt(ratio) + ratio, 1)


class Blocks:
    """A chunk's batches are a pure function of the seed, the round and the chunk's number."""

    def __init__(self, config: ConfigDict, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.config, self.corpus, counts = config, corpus, vocabulary.counts
        # In a small corpus, a rate that suits a large one would thin out every word.
        least = config.get("subsample_count", 0) / counts.sum()
        chances = keep_chances(counts, config.subsample and max(config.subsample, least))
        self.rows = np.where(vocabulary.rows >= 0, vocabulary.rows, BREAK)
        self.chances = np.where(vocabulary.rows >= 0, chances[vocabulary.rows], 0).astype("f")
        self.chances[LINE_END] = 1
        self.word_shares = counts * chances / (counts @ chances)
        self.noise_shares = counts**NOISE_POWER / np.sum(counts**NOISE_POWER)
        slots = np.diff(np.round(self.noise_shares.cumsum() * NOISE_SLOTS), prepend=0).astype(int)
        self.noise = np.repeat(np.arange(len(counts), dtype=np.int32), slots)

        self.stretches = math.ceil(corpus.length / STRETCH)
        epoch_chunks = math.ceil(self.stretches / CHUNK_STRETCHES)
        self.chunks = config.epochs * epoch_chunks
        self.chunk_stretches = math.ceil(self.stretches / epoch_chunks)
        blocks = (corpus.counts @ self.chances + self.stretches) / config.block
        self.step_blocks = int(np.clip(blocks / FEWEST_EPOCH_STEPS, 1, MOST_BLOCKS))
        self.chunk_steps = math.ceil(blocks / epoch_chunks / self.step_blocks)

    def batches(self, round_: int, chunk: int) -> Batch:
        """Thinning leaves a few blocks too many or too few: a random few go, or padding comes."""
        config, seed = self.config, self.config.seed + (round_ << 32)
        rng = np.random.default_rng([seed, chunk, 1])
        chosen = shuffled_rows(seed, self.stretches, self.chunk_stretches)(chunk, 1)[0]
        ids = self.corpus.read((chosen * STRETCH).tolist(), STRETCH + 1)
        ids[:, -1] = LINE_END
        ids = ids.ravel()
        words = self.rows.take(ids.compress(rng.random(len(ids), "f") < self.chances.take(ids)))
        wanted = self.chunk_steps * self.step_blocks
        blocks = max(wanted, math.ceil(len(words) / config.block))
        words = np.pad(words, (0, blocks * config.block - len(words)), constant_values=BREAK)
        words = np.roll(words, rng.integers(config.block)).reshape(blocks, config.block)
        shape = self.chunk_steps, self.step_blocks
        slots = rng.integers(len(self.noise), size=(*shape, config.shared_negatives))
        return Batch(words[rng.permutation(blocks)[:wanted].reshape(shape)], self.noise.take(slots))
