"""Randomness from the operating system. No seed stands behind it, so it cannot be drawn again."""

import math
import os

import numpy as np
from jaxtyping import Float, Int, UInt32
from scipy import special

from cddgen.records.sets import Sets


def keys(*shape: int) -> UInt32[np.ndarray, "*shape 2"]:
    return np.frombuffer(os.urandom(8 * math.prod(shape)), np.uint32).reshape(*shape, 2)


def uniform(*shape: int) -> Float[np.ndarray, "*shape"]:
    """Strictly between 0 and 1."""
    bits = keys(*shape).view(np.uint64)[..., 0] >> np.uint64(12)
    return (bits + 0.5) / 2**52


def normal(*shape: int) -> Float[np.ndarray, "*shape"]:
    return special.ndtri(uniform(*shape))


def laplace() -> float:
    first, second = uniform(2)
    return math.log(first / second)


def some_of_each(sets: Sets, count: int) -> Int[np.ndarray, "rows count"]:
    """Random entries of each row, drawn with replacement. No row may be empty."""
    places = (uniform(len(sets), count) * sets.sizes[:, None]).astype(int)
    return sets.ids[sets.offsets[:-1, None] + places]


def capped(sets: Sets, size: int) -> Sets:
    return sets.capped(size, uniform(len(sets.ids)))
