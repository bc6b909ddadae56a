"""Hides a random part of each training row, for the network to predict from the rest."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.sets.methods.autoregressive.network import Network
from cddgen.training.batches import Packed, row_sums, select

USUAL_SHARE = 0.5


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
    label_weights: Float[Array, "rows columns"]


def uniforms(key: PRNGKeyArray, *shapes: tuple[int, ...]) -> list[Float[Array, "..."]]:
    """An array for each shape, from one draw. Each draw takes long to compile."""
    ends = np.cumsum([math.prod(shape) for shape in shapes])
    parts = jnp.split(jax.random.uniform(key, (int(ends[-1]),)), ends[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def hide(config: ConfigDict, network: Network, key: PRNGKeyArray, batch: Batch) -> MaskedBatch:
    if network.head_order:
        return mask_table(config, network, key, batch)
    return mask(config, key, batch)


def mask(
    config: ConfigDict, key: PRNGKeyArray, batch: Batch, empty_rows: int | None = None
) -> MaskedBatch:
    items, (columns, rows) = batch.items, batch.labels.shape
    all_rows = jnp.arange(rows + (empty_rows or int(rows * config.empty_share)))
    is_empty, source_row = all_rows >= rows, all_rows % rows
    shown_shares, item_draws, size_draws, label_draws = uniforms(
        key, (rows,), items.ids.shape, all_rows.shape, (len(all_rows), 1 + columns)
    )

    is_shown = item_draws < shown_shares.at[items.rows].get(mode="clip")
    sizes = row_sums(items, jnp.int32(items.rows < rows), rows)
    held = row_sums(items, jnp.int32(is_shown), rows)

    # Sampling knows the size, and advice does not. Advice is also asked without labels more often.
    size_rate = jnp.where(is_empty, config.empty_size_masking, config.size_masking)
    size_hidden = size_draws < size_rate
    unsized = size_hidden | is_empty
    label_rate = jnp.where(unsized, config.unsized_label_masking, config.label_masking)
    # The first draw hides all of a row's labels, the others one each: so every subset is met.
    hides = label_draws < label_rate[:, None] / 2

    return MaskedBatch(
        batch_rows=rows,
        shown=select(items, is_shown),
        hidden=select(items, ~is_shown),
        held=jnp.where(is_empty, 0, held[source_row]),
        size=sizes[source_row],
        labels=batch.labels.T[source_row],
        size_hidden=size_hidden,
        labels_hidden=hides[:, :1] | hides[:, 1:],
        label_weights=jnp.ones((len(all_rows), columns)),
    )


def mask_table(
    config: ConfigDict, network: Network, key: PRNGKeyArray, batch: Batch
) -> MaskedBatch:
    """With many labels, a row hides all that follow some point in an order of its labels.

    Half of the empty rows take the order of sampling. The others take a random one, so that any
    label can be given.
    """
    key, table_key = jax.random.split(key)
    columns, rows = batch.labels.shape
    masked = mask(config, key, batch, math.ceil(rows * config.table_views))
    count, list_heads = len(masked.size), np.isin(np.arange(columns), network.list_heads)
    is_empty = (jnp.arange(count) >= rows) | (network.items == 0)
    kind, point, order_draws = uniforms(table_key, (count,), (count, 1), (count, 1 + columns))

    # Column 0 is the size. It comes first, or after the lists' sizes, which add up to it.
    order = [1 + head for head in network.head_order]
    order.insert(len(network.list_heads), 0)
    shuffled = order_draws.argsort(axis=1)
    is_usual = is_empty & (kind < USUAL_SHARE)
    turns = jnp.where(is_usual[:, None], np.argsort(order)[None], shuffled)
    next_turn = jnp.floor(point * (1 + columns))
    hidden = turns >= next_turn

    # Items are drawn with every label known, and advice is asked with few or none.
    size_hidden = jnp.where(is_empty, hidden[:, 0], masked.size_hidden)
    rate = jnp.where(size_hidden, config.unsized_label_masking, config.label_masking)
    hides_all = (~is_empty & size_hidden)[:, None] & ((kind < rate / 2)[:, None] | list_heads[None])
    labels_hidden = hides_all | (hidden[:, 1:] & (is_empty | (kind < rate))[:, None])
    weights = labels_hidden / jnp.sqrt(jnp.maximum(labels_hidden.sum(axis=1, keepdims=True), 1))
    # Few items shown hint at few in all, unless the size is known. Samples start from no such hint.
    weights *= ~((~is_empty & size_hidden)[:, None] & list_heads[None]) / config.table_views
    return masked._replace(
        size_hidden=size_hidden, labels_hidden=labels_hidden, label_weights=weights
    )
