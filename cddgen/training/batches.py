"""Sparse batches of one fixed shape, each a pure function of the seed and the step."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int, Num

from cddgen.records.sets import Sets
from cddgen.training.devices import by_rows

# A gather costs about as much as this many multiply-adds of a dense product.
GATHER_COST = 24
PADDING = 2**30


class Packed(NamedTuple):
    """A batch as (row, id) pairs. Scatters drop the entries whose row is PADDING."""

    rows: Int[Array | np.ndarray, "*steps capacity"]
    ids: Int[Array | np.ndarray, "*steps capacity"]


def shuffled_rows(seed: int, count: int, batch_size: int) -> Callable[[int, int], np.ndarray]:
    """Returns `rows(first, batches)`: row numbers, shuffled anew on each pass over `count` rows.

    A batch runs on into the next pass, so no row is dropped and `count` may be below a batch.
    """

    @functools.lru_cache(maxsize=2)
    def order(epoch: int) -> np.ndarray:
        return np.random.default_rng([seed, epoch]).permutation(count)

    def rows(first: int, batches: int) -> Int[np.ndarray, "batches batch"]:
        start, stop = first * batch_size, (first + batches) * batch_size
        parts = [
            order(epoch)[max(start - epoch * count, 0) : stop - epoch * count]
            for epoch in range(start // count, math.ceil(stop / count))
        ]
        return np.concatenate(parts).reshape(batches, batch_size)

    return rows


def chunking(steps: int, longest: int = 200) -> tuple[int, int]:
    """The number of equal chunks that hold `steps` or a few more, and their length."""
    chunks = math.ceil(steps / longest)
    return chunks, math.ceil(steps / chunks)


def batch_capacity(sizes: Int[np.ndarray, " rows"], batch_size: int) -> int:
    """The entries that a batch needs: its mean, six standard deviations, and the longest row."""
    likely = batch_size * sizes.mean() + 6 * math.sqrt(batch_size) * sizes.std() + sizes.max()
    return 64 * math.ceil(max(likely, 1) / 64)


def pack(sets: Sets, batch_size: int, capacity: int) -> Packed:
    """Packs each run of `batch_size` rows. Entries past `capacity` miss that one batch."""
    batches = Sets(sets.ids, sets.offsets[::batch_size], sets.width)
    fits = batches.places < capacity
    where = batches.rows[fits], batches.places[fits]
    rows = np.full((len(batches), capacity), PADDING, np.int32)
    ids = np.zeros((len(batches), capacity), np.int32)
    rows[where], ids[where] = sets.rows[fits] % batch_size, sets.ids[fits]
    return Packed(rows=rows, ids=ids)


def select(batch: Packed, chosen: Bool[Array | np.ndarray, " capacity"]) -> Packed:
    """Turns the entries that are not `chosen` into padding."""
    return Packed(rows=jnp.where(chosen, batch.rows, PADDING), ids=batch.ids)


def densify(batch: Packed, batch_size: int, width: int) -> Float[Array, "batch width"]:
    dense = by_rows(jnp.zeros((batch_size, width)))
    return by_rows(dense.at[batch.rows, batch.ids].set(1.0, mode="drop"))


def row_sums(batch: Packed, values: Array, batch_size: int) -> Num[Array, "batch ..."]:
    """Adds up one value an entry, by row."""
    return by_rows(jax.ops.segment_sum(values, batch.rows, batch_size, mode="drop"))


def project(
    batch: Packed, table: Float[Array, "width out"], batch_size: int
) -> Float[Array, "batch out"]:
    """Computes `densify(batch) @ table`, by gathers where the batch is sparse enough to gain."""
    if batch.ids.size * GATHER_COST > batch_size * len(table):
        return densify(batch, batch_size, len(table)) @ table
    # Without the barrier, XLA computes a derived table again for each entry that it gathers.
    table = jax.lax.optimization_barrier(table)
    return row_sums(batch, table.at[batch.ids].get(mode="clip"), batch_size)
