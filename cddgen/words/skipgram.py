"""Skip-gram with negative sampling, a block of text at a time.

All the pairs in a block are scored by one matrix product, and its words share their negatives. So
each row is gathered and updated once a block, not once a pair.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.words.blocks import BREAK, Batch, Blocks


class Tables(NamedTuple):
    words: Float[Array | np.ndarray, "words dimensions"]
    contexts: Float[Array | np.ndarray, "words dimensions"]


def initial_tables(config: ConfigDict, count: int, given: Float[np.ndarray, "given _"]) -> Tables:
    """Small uniform word vectors after the given ones, and context vectors of zero."""
    shape = count, config.dimensions
    words = np.random.default_rng(config.seed).random(shape, np.float32)
    words -= 0.5
    words *= 2 / config.dimensions
    words[: len(given)] = given
    return Tables(words=words, contexts=np.zeros(shape, np.float32))


def pair_weights(block: int, window: int) -> Float[np.ndarray, "block block"]:
    """The chance that word2vec's random window holds a pair, over the chance that a block does."""
    if window >= block:
        raise UserError(f"The window must be below the block, {block}. Raise that with --set.")
    distance = np.abs(np.arange(block)[:, None] - np.arange(block))
    in_window = np.maximum(window + 1 - distance, 0) / window * (distance > 0)
    return (in_window * block / (block - distance)).astype(np.float32)


def damping(config: ConfigDict, blocks: Blocks) -> Float[np.ndarray, " words"]:
    """A step adds up all its updates of a row. These factors bound the sum of their rates."""
    pairs = blocks.step_blocks * config.block * (config.window + 1)
    updates = pairs * (blocks.word_shares + config.negatives * blocks.noise_shares)
    summed_rates = np.maximum(config.learning_rate * updates, config.max_row_rate)
    return (config.max_row_rate / summed_rates).astype(np.float32)


def clipped(changes: Float[Array, "blocks rows dimensions"], longest: float) -> Array:
    """Pair by pair, a negative would stop moving once it was right. A block's sum overshoots."""
    squares = jnp.sum(changes * changes, axis=-1, keepdims=True)
    return changes * (longest * jax.lax.rsqrt(jnp.maximum(squares, longest**2)))


def update(
    config: ConfigDict,
    tables: Tables,
    batch: Batch,
    rate: Float[Array, ""] | float,
    row_damping: Float[Array, " words"],
) -> tuple[Tables, Float[Array, ""]]:
    """One step of gradient ascent. Also returns the first block's mean error, for the logs.

    In the einsums, b is a block, c a centre word, o another word or a negative, and d a dimension.
    """
    is_word = batch.words != BREAK
    line = jnp.cumsum(~is_word, axis=1)
    is_pair = (line[:, :, None] == line[:, None]) & is_word[:, :, None] & is_word[:, None]
    positive_weights = pair_weights(config.block, config.window)[None] * is_pair
    pairs_of_centre = positive_weights.sum(axis=1, keepdims=True)
    negative_weights = pairs_of_centre * (config.negatives / config.shared_negatives)

    centres = jnp.maximum(batch.words, 0)
    others = jnp.concatenate([centres, batch.negatives], axis=1)
    words, contexts = map(jnp.asarray, tables)
    centre_vectors = words.at[centres].get(mode="promise_in_bounds")
    other_vectors = contexts.at[others].get(mode="promise_in_bounds")
    chances = jax.nn.sigmoid(jnp.einsum("bod,bcd->boc", other_vectors, centre_vectors))
    of_pairs, of_negatives = jnp.split(chances, [config.block], axis=1)
    errors = jnp.concatenate(
        [positive_weights * (1 - of_pairs), -negative_weights * of_negatives], axis=1
    )

    word_changes = jnp.einsum("boc,bod->bcd", errors, other_vectors)
    word_changes *= (rate * row_damping[centres])[..., None]
    context_changes = jnp.einsum("boc,bcd->bod", errors, centre_vectors)
    context_changes *= (rate * row_damping[others])[..., None]
    context_changes = clipped(context_changes, config.max_context_change)
    moved = Tables(
        words=words.at[centres].add(word_changes, mode="promise_in_bounds"),
        contexts=contexts.at[others].add(context_changes, mode="promise_in_bounds"),
    )
    return moved, jnp.abs(errors[0]).mean()


def learning_rate(config: ConfigDict, done: Float[Array, ""]) -> Float[Array, ""]:
    """It falls in a straight line over a round."""
    return config.learning_rate * (1 - (1 - config.final_rate_share) * done)
