"""A batch of rows as a matrix: packed where it holds few entries, and dense otherwise."""

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from cddgen.training.batches import Packed, densify, project, select

Matrix = Packed | Float[Array, "batch columns"]


def times(
    matrix: Matrix, kernel: Float[Array, "inputs width"], batch_size: int
) -> Float[Array, "batch width"]:
    return project(matrix, kernel, batch_size) if isinstance(matrix, Packed) else matrix @ kernel


def as_dense(matrix: Matrix, batch_size: int, columns: int) -> Float[Array, "batch columns"]:
    return densify(matrix, batch_size, columns) if isinstance(matrix, Packed) else matrix


def only_columns(matrix: Matrix, kept: Bool[Array, " columns"]) -> Matrix:
    """Sets the other columns to zero."""
    if isinstance(matrix, Packed):
        return select(matrix, kept[matrix.ids])
    return jnp.where(kept[None], matrix, 0)
