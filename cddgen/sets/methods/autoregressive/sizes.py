"""The distribution of a set's size, given some of its items."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE


def possible_sizes(
    logits: Float[Array, "rows sizes"], held: Int[Array, " rows"]
) -> Float[Array, "rows sizes"]:
    """Rules out the sizes below `held`. The largest size stands for all above it too."""
    sizes = jnp.arange(logits.shape[-1])
    too_small = sizes[None] < jnp.minimum(held, sizes[-1])[:, None]
    # Twice as low, so that a size that the data lacks still wins over one that cannot be.
    return jnp.where(too_small, 2 * IMPOSSIBLE, logits)


def reveal_log_probs(held: Int[Array, " rows"], sizes: int) -> Float[Array, "rows sizes"]:
    """The log chance, for a set of each size n, that just these k of its items are revealed.

    Training reveals a share of a set that is uniform in [0, 1], so that chance is
    1 / ((n + 1) C(n, k)). Added to the size logits there, and left out when sampling, it makes
    them describe all the sets that hold the given items. The k! is the same for every n, and is
    left out.
    """
    n = jnp.arange(sizes, dtype=float)[None]
    return log_factorial(jnp.maximum(n - held[:, None], 0)) - log_factorial(n + 1)


def log_factorial(n: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    return jax.lax.lgamma(n + 1)
