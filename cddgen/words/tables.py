"""Tables of vectors as they are stored: whole, or a byte a number with a scale for each row."""

import numpy as np
from jaxtyping import Float, Int

from cddgen.records.sets import Sets

Vectors = Float[np.ndarray, "_rows _dimensions"]


def unit(vectors: Vectors, out: Vectors | None = None) -> Vectors:
    """A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("rd,rd->r", vectors, vectors))
    return np.divide(vectors, np.maximum(lengths, np.float32(1e-12))[:, None], out=out)


def compressed(vectors: Vectors) -> dict[str, np.ndarray]:
    largest = np.maximum(vectors.max(axis=1), -vectors.min(axis=1))
    scales = np.maximum(largest, 1e-12) / 127
    values = np.empty(vectors.shape, np.int8)
    np.rint(vectors / scales[:, None], out=values, casting="unsafe")
    return {"values": values, "scales": scales}


def rows_of(table: dict[str, np.ndarray], rows: Int[np.ndarray, " rows"] | slice) -> Vectors:
    values = table["values"][rows]
    return values * table["scales"][rows, None] if "scales" in table else values


def row_sums(
    table: dict[str, np.ndarray], bags: Sets, weights: Float[np.ndarray, " entries"] | None = None
) -> Vectors:
    """Adds each bag's rows in their order, so that a sum does not depend on the other bags."""
    used, ids = np.unique(bags.ids, return_inverse=True)
    matrix = Sets(ids.astype(np.int32), bags.offsets, len(used)).matrix()
    if weights is not None:
        matrix.data = weights
    return matrix @ rows_of(table, used)
