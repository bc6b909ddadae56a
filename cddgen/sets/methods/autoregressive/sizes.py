"""The distribution of a set's size, given some of its items."""

import numpy as np
from jaxtyping import Float, Int

from cddgen.arrays import AnyArray, library_of
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE


def possible_sizes(
    logits: Float[AnyArray, "rows sizes"], held: Int[AnyArray, " rows"]
) -> Float[AnyArray, "rows sizes"]:
    """Rules out the sizes below `held`. The largest size stands for all above it too."""
    xp, sizes = library_of(logits), logits.shape[-1]
    too_small = np.arange(sizes)[None] < xp.minimum(held, sizes - 1)[:, None]
    # Twice as low, so that a size that the data lacks still wins over one that cannot be.
    return xp.where(too_small, 2 * IMPOSSIBLE, logits)


def reveal_log_probs(held: Int[AnyArray, " rows"], sizes: int) -> Float[AnyArray, "rows sizes"]:
    """The log chance, for a set of each size n, that just these k of its items are revealed.

    Training reveals a share of a set that is uniform in [0, 1], so that chance is
    1 / ((n + 1) C(n, k)). Added to the size logits there, and left out when sampling, it makes
    them describe all the sets that hold the given items. The k! is the same for every n, and is
    left out.
    """
    xp, n = library_of(held), np.arange(sizes)[None]
    log_factorials = np.log(np.maximum(np.arange(sizes + 1), 1)).cumsum().astype(np.float32)
    return xp.take(log_factorials, n - held[:, None], mode="clip") - log_factorials[n + 1]
