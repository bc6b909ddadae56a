"""Lets one function serve both JAX, which trains, and NumPy, which answers without a wait."""

from types import ModuleType
from typing import Any

import numpy as np
from jaxtyping import Float

# An array of either library. To name JAX's own type would import JAX.
AnyArray = Any


def library_of(array: AnyArray) -> ModuleType:
    """`numpy` or `jax.numpy`."""
    return array.__array_namespace__()


def add_to_first_columns(
    values: Float[AnyArray, "rows columns"], added: Float[AnyArray, "rows first"]
) -> Float[AnyArray, "rows columns"]:
    """NumPy adds in place, so `values` must not be used again."""
    first = added.shape[1]
    if isinstance(values, np.ndarray):
        values[:, :first] += added
        return values
    return values + library_of(values).pad(added, ((0, 0), (0, values.shape[1] - first)))


def log_sigmoid(logits: Float[AnyArray, "*shape"]) -> Float[AnyArray, "*shape"]:
    """NumPy's `logaddexp` is many times slower."""
    xp = library_of(logits)
    return (logits - abs(logits)) / 2 - xp.log(1 + xp.exp(-abs(logits)))


def softmax(logits: Float[np.ndarray, "*rows choices"]) -> Float[np.ndarray, "*rows choices"]:
    """SciPy's own would add a fifth of a second to a command's start."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
