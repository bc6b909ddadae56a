"""The best few of many scores."""

import numpy as np
from jaxtyping import Float, Int


def top_k(
    scores: Float[np.ndarray, "*rows choices"], k: int
) -> tuple[Int[np.ndarray, "*rows best"], Float[np.ndarray, "*rows best"]]:
    """The indices and scores of each row's `k` highest, or of all if there are fewer.

    The best comes first. Equal scores among those chosen stand in the order of their indices.
    """
    k = min(k, scores.shape[-1])
    indices = np.argpartition(-scores, k - 1, axis=-1)[..., :k]
    order = np.lexsort((indices, -np.take_along_axis(scores, indices, axis=-1)))
    indices = np.take_along_axis(indices, order, axis=-1)
    return indices, np.take_along_axis(scores, indices, axis=-1)
