"""From the decoder's logits to sets of 0s and 1s, which the paper leaves open.

With `size_condition`, a set takes the top `size` of logits plus Gumbel noise: that is, it draws
from their softmax without replacement. Otherwise each item is a coin flip at its sigmoid.
"""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from cddgen.sets.methods.corrgan.matrices import Matrix
from cddgen.sets.methods.corrgan.model import Condition, Gan, set_sizes
from cddgen.training.batches import PADDING, Packed

# A logit that no trained one comes near. Infinity would turn a softmax of given items to NaN.
CERTAIN = 1e9


def noise(gan: Gan, uniform: Float[Array, "batch items"]) -> Float[Array, "batch items"]:
    """Gumbel noise for a ranking, or logistic noise for a coin flip."""
    if gan.config.size_condition:
        return -jnp.log(-jnp.log(uniform))
    return jnp.log(uniform / (1 - uniform))


def hashed_uniform(key: PRNGKeyArray, rows: int, items: int) -> Float[Array, "rows items"]:
    """Numbers between 0 and 1, from one random word for each item and one for each row.

    An odd multiplier only reorders the 32-bit words, so the numbers of a row are independent,
    and those of different rows nearly so. Drawing each afresh would take a third of a step.
    """
    words = jax.random.bits(key, (items + rows,), jnp.uint32)
    hashed = words[None, :items] * (words[items:, None] | 1)
    return ((hashed >> 9).astype(jnp.int32) + 0.5) / 2**23


def with_given(
    logits: Float[Array, "batch items"], given: Packed, value: float
) -> Float[Array, "batch items"]:
    return logits.at[given.rows, given.ids].set(value, mode="drop")


def draw(
    gan: Gan, noisy_logits: Float[Array, "batch items"], condition: Condition, capacity: int
) -> Matrix:
    """Sets that hold their given items. `capacity` bounds the sum of their sizes."""
    scores = with_given(noisy_logits, condition.given, CERTAIN)
    if not gan.config.size_condition:
        return (scores > 0).astype(float)
    _, ranked = jax.lax.top_k(scores, gan.max_size)
    wanted = jnp.arange(gan.max_size)[None] < condition.sizes[:, None]
    rows, ranks = jnp.nonzero(wanted, size=capacity, fill_value=PADDING)
    return Packed(rows=rows, ids=ranked.at[rows, ranks].get(mode="clip"))


def expected_counts(
    gan: Gan, logits: Float[Array, "batch items"], condition: Condition
) -> Float[Array, "batch items"]:
    """How often each item would join the given ones, if it could be drawn more than once."""
    draws = jnp.maximum(condition.sizes - set_sizes(condition.given, gan.batch_size), 0)
    return draws[:, None] * jax.nn.softmax(with_given(logits, condition.given, -CERTAIN))


def chances(
    gan: Gan, logits: Float[Array, "batch items"], condition: Condition
) -> Float[Array, "batch items"]:
    """How likely `draw` is to add each item to the given ones. With a size, it is an estimate."""
    if gan.config.size_condition:
        return -jnp.expm1(-expected_counts(gan, logits, condition))
    return jax.nn.sigmoid(with_given(logits, condition.given, -CERTAIN))


def straight_through(
    gan: Gan,
    logits: Float[Array, "batch items"],
    condition: Condition,
    item_gradients: Float[Array, "batch items"],
) -> Float[Array, "batch items"]:
    """Turns a gradient with respect to the drawn set into one with respect to the logits.

    A draw has no gradient of its own, so each item's chance stands in for it.
    """
    if not gan.config.size_condition:
        chance = chances(gan, logits, condition)
        return chance * (1 - chance) * item_gradients
    counts = expected_counts(gan, logits, condition)
    slopes = counts * jnp.exp(-counts)  # Of an item's chance, against its own logit.
    # An item gains only what the others lose. Left in, a gradient that asks for more of every
    # item would bend the generator toward a larger set, which it can never draw.
    total = jnp.maximum(slopes.sum(-1, keepdims=True), jnp.finfo(slopes.dtype).tiny)
    shared = jnp.sum(slopes * item_gradients, axis=-1, keepdims=True) / total
    return slopes * (item_gradients - shared)
