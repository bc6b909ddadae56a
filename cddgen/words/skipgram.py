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

LAST_RATE_SHARE = 0.004
# A step adds up all its updates of a row. This bounds their summed rates, for small vocabularies.
MOST_ROW_RATE = 2.0
LONGEST_MOVE = 1.0


class Tables(NamedTuple):
    words: Float[Array | np.ndarray, "words dimensions"]
    contexts: Float[Array | np.ndarray, "words dimensions"]


def first_tables(config: ConfigDict, count: int, given: Float[np.ndarray, "given _"]) -> Tables:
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
    chance = np.maximum(window + 1 - distance, 0) / window * (distance > 0)
    return (chance * block / (block - distance)).astype(np.float32)


def damping(config: ConfigDict, blocks: Blocks) -> Float[np.ndarray, " words"]:
    pairs = blocks.step_blocks * config.block * (config.window + 1)
    hits = pairs * (blocks.word_shares + config.negatives * blocks.noise_shares)
    return (MOST_ROW_RATE / np.maximum(config.learning_rate * hits, MOST_ROW_RATE)).astype("f")


def limited(changes: Float[Array, "blocks rows dimensions"]) -> Array:
    """Pair by pair, a negative would stop moving once it was right. A block's sum overshoots."""
    squares = jnp.sum(changes * changes, axis=-1, keepdims=True)
    return changes * (LONGEST_MOVE * jax.lax.rsqrt(jnp.maximum(squares, LONGEST_MOVE**2)))


def update(
    config: ConfigDict, tables: Tables, batch: Batch, rate: Float[Array, ""], damped: Array
) -> tuple[Tables, Float[Array, ""]]:
    """One step of gradient ascent. Also returns the first block's mean error, for the logs."""
    real = batch.words != BREAK
    line = jnp.cumsum(~real, axis=1)
    together = (line[:, :, None] == line[:, None]) & real[:, :, None] & real[:, None]
    positive = pair_weights(config.block, config.window)[None] * together
    negative = positive.sum(axis=1, keepdims=True) * (config.negatives / config.shared_negatives)
    centres = jnp.maximum(batch.words, 0)
    others = jnp.concatenate([centres, batch.negatives], axis=1)
    words, contexts = map(jnp.asarray, tables)
    v = words.at[centres].get(mode="promise_in_bounds")
    u = contexts.at[others].get(mode="promise_in_bounds")
    near, far = jnp.split(jax.nn.sigmoid(jnp.einsum("bod,bcd->boc", u, v)), [config.block], axis=1)
    errors = jnp.concatenate([positive * (1 - near), -negative * far], axis=1)
    dv = jnp.einsum("boc,bod->bcd", errors, u) * (rate * damped[centres])[..., None]
    du = jnp.einsum("boc,bcd->bod", errors, v) * (rate * damped[others])[..., None]
    moved = Tables(
        words=words.at[centres].add(dv, mode="promise_in_bounds"),
        contexts=contexts.at[others].add(limited(du), mode="promise_in_bounds"),
    )
    return moved, jnp.abs(errors[0]).mean()


def rate_at(config: ConfigDict, progress: Float[Array, ""]) -> Float[Array, ""]:
    return config.learning_rate * (1 - (1 - LAST_RATE_SHARE) * progress)
