"""Hides a random part of each training row, for the network to predict from the rest."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.training.batches import Packed, row_sums, select


class Batch(NamedTuple):
    items: Packed
    labels: Int[Array | np.ndarray, "*steps columns batch"]


class MaskedBatch(NamedTuple):
    """A batch with parts hidden.

    Every sample starts from no items, so some rows are seen again with none. These empty rows
    follow the batch's own `batch_rows`, and teach only the size and the labels.
    """

    batch_rows: int
    shown: Packed
    hidden: Packed
    held: Int[Array, " rows"]
    size: Int[Array, " rows"]
    labels: Int[Array, "rows columns"]
    size_hidden: Bool[Array, " rows"]
    labels_hidden: Bool[Array, "rows columns"]


def mask(config: ConfigDict, key: PRNGKeyArray, batch: Batch) -> MaskedBatch:
    share_key, item_key, size_key, label_key = jax.random.split(key, 4)
    items, (columns, rows) = batch.items, batch.labels.shape
    all_rows = jnp.arange(rows + int(rows * config.empty_share))
    is_empty, source_row = all_rows >= rows, all_rows % rows

    shown_share = jax.random.uniform(share_key, (rows,)).at[items.rows].get(mode="clip")
    is_shown = jax.random.uniform(item_key, items.ids.shape) < shown_share
    sizes = row_sums(items, jnp.int32(items.rows < rows), rows)
    held = row_sums(items, jnp.int32(is_shown), rows)

    # Sampling knows the size, and advice does not. Advice is also asked without labels more often.
    size_rate = jnp.where(is_empty, config.empty_size_masking, config.size_masking)
    size_hidden = jax.random.uniform(size_key, all_rows.shape) < size_rate
    unsized = size_hidden | is_empty
    label_rate = jnp.where(unsized, config.unsized_label_masking, config.label_masking)
    # The first draw hides all of a row's labels, the others one each: so every subset is met.
    hides = jax.random.uniform(label_key, (len(all_rows), 1 + columns)) < label_rate[:, None] / 2

    return MaskedBatch(
        batch_rows=rows,
        shown=select(items, is_shown),
        hidden=select(items, ~is_shown),
        held=jnp.where(is_empty, 0, held[source_row]),
        size=sizes[source_row],
        labels=batch.labels.T[source_row],
        size_hidden=size_hidden,
        labels_hidden=hides[:, :1] | hides[:, 1:],
    )
