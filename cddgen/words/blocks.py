"""Skip-gram's batches: shuffled blocks of running text, each with its own negative words."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.settings import SEED_LIMIT
from cddgen.training.batches import shuffled_rows
from cddgen.words.corpus import LINE_END, Corpus
from cddgen.words.vocabulary import Vocabulary

BREAK = -1  # No pair reaches across it. It also pads.
STRETCH = 1024  # The corpus is read, and shuffled, in stretches of this many words.
CHUNK_STRETCHES = 1024
NOISE_SLOTS = 2**22  # Negatives are drawn from a table of this length, as in word2vec.


class Batch(NamedTuple):
    words: Int[Array | np.ndarray, "*steps blocks block"]
    negatives: Int[Array | np.ndarray, "*steps blocks shared"]


def round_seed(seed: int, round_: int) -> int:
    """No two seeds share the seed of any round."""
    return seed + round_ * SEED_LIMIT


def keep_chances(
    config: ConfigDict, counts: Int[np.ndarray, " words"]
) -> Float[np.ndarray, " words"]:
    """word2vec's rule for subsampling frequent words."""
    if not config.subsample:
        return np.ones(len(counts))
    # In a small corpus, a threshold that suits a large one would thin out every word.
    threshold = max(config.subsample, config.subsample_count / counts.sum())
    ratio = threshold * counts.sum() / np.maximum(counts, 1)
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def noise_table(shares: Float[np.ndarray, " words"]) -> Int[np.ndarray, " slots"]:
    """Each word fills its share of the slots."""
    ends = np.round(shares.cumsum() * NOISE_SLOTS).astype(int)
    return np.repeat(np.arange(len(shares), dtype=np.int32), np.diff(ends, prepend=0))


class Blocks:
    """A chunk's batches are a pure function of the seed, the round and the chunk's number.

    Attributes:
        word_shares: Each word's share of the text after subsampling.
        noise_shares: Each word's share of the negatives.
        step_blocks: How many blocks one step takes.
    """

    def __init__(self, config: ConfigDict, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.config, self.corpus = config, corpus
        counts = vocabulary.counts
        chances = keep_chances(config, counts)
        self.word_shares = counts * chances / (counts @ chances)
        noise_weights = counts**config.noise_power * (counts > 0)
        self.noise_shares = noise_weights / noise_weights.sum()
        self._noise = noise_table(self.noise_shares)

        # By the corpus's ids. A word that has no row is dropped, and a line end is a break.
        has_row = vocabulary.rows >= 0
        self._rows = np.where(has_row, vocabulary.rows, BREAK)
        self._chances = np.where(has_row, chances[vocabulary.rows], 0).astype(np.float32)
        self._chances[LINE_END] = 1

        self._stretches = math.ceil(corpus.length / STRETCH)
        epoch_chunks = math.ceil(self._stretches / CHUNK_STRETCHES)
        self._chunk_stretches = math.ceil(self._stretches / epoch_chunks)
        epoch_blocks = (corpus.counts @ self._chances + self._stretches) / config.block
        self.step_blocks = int(np.clip(epoch_blocks / config.min_steps, 1, config.batch_blocks))
        self.chunks = config.epochs * epoch_chunks
        self.chunk_steps = math.ceil(epoch_blocks / epoch_chunks / self.step_blocks)

    def batches(self, round_: int, chunk: int) -> Batch:
        config, seed = self.config, round_seed(self.config.seed, round_)
        rng = np.random.default_rng([seed, chunk, 1])
        words = self._subsampled_text(seed, chunk, rng)

        # Subsampling leaves a few blocks too many or too few: a random few go, or padding comes.
        wanted = self.chunk_steps * self.step_blocks
        count = max(wanted, math.ceil(len(words) / config.block))
        words = np.pad(words, (0, count * config.block - len(words)), constant_values=BREAK)
        blocks = np.roll(words, rng.integers(config.block)).reshape(count, config.block)
        shape = self.chunk_steps, self.step_blocks
        slots = rng.integers(len(self._noise), size=(*shape, config.shared_negatives))
        chosen = rng.permutation(count)[:wanted].reshape(shape)
        return Batch(words=blocks[chosen], negatives=self._noise.take(slots))

    def _subsampled_text(
        self, seed: int, chunk: int, rng: np.random.Generator
    ) -> Int[np.ndarray, " words"]:
        """The rows of the words in a chunk's stretches, with a break after each stretch."""
        stretches = shuffled_rows(seed, self._stretches, self._chunk_stretches)(chunk, 1)[0]
        ids = self.corpus.read((stretches * STRETCH).tolist(), STRETCH + 1)
        ids[:, -1] = LINE_END
        ids = ids.ravel()
        is_kept = rng.random(len(ids), np.float32) < self._chances.take(ids)
        return self._rows.take(ids.compress(is_kept))
