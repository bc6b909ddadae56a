"""The negative log-likelihood (NLL) of what was hidden in a batch."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray
from ml_collections import ConfigDict
from optax import softmax_cross_entropy_with_integer_labels as cross_entropy

from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.layers import Context, Items, Layers
from cddgen.sets.methods.autoregressive.masking import Batch, MaskedBatch, hide
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network
from cddgen.sets.methods.autoregressive.sizes import possible_sizes, reveal_log_probs
from cddgen.sets.methods.corrgan.corrnn import correlation
from cddgen.training.batches import project, row_sums, select


class Report(NamedTuple):
    loss: Float[Array, ""]
    correlation: Float[Array, ""] | None = None


def context_of(layers: Layers, masked: MaskedBatch) -> Context:
    network, shown, rows = layers.network, masked.shown, len(masked.size)
    shown_paired = select(shown, shown.ids < network.paired)
    items = Items(
        embedded=project(shown, layers.params["item_table"], rows),
        pair_sum=project(shown_paired, layers.items.pair_table, masked.batch_rows),
        held=masked.held,
        list_held=row_sums(shown, network.lists_of(shown.ids), rows),
    )
    size = jnp.where(masked.size_hidden, UNKNOWN, masked.size)
    labels = jnp.where(masked.labels_hidden, UNKNOWN, masked.labels)
    return layers.context(items, jnp.column_stack([size, labels]))


def item_nll(logits: Float[Array, "batch items"], masked: MaskedBatch) -> Float[Array, " batch"]:
    """The NLL of each hidden item being the next, summed over a row's."""
    shown, hidden, rows = masked.shown, masked.hidden, len(logits)
    logits = logits.at[shown.rows, shown.ids].add(IMPOSSIBLE, mode="drop")
    hidden_logits = logits.at[hidden.rows, hidden.ids].get(mode="fill", fill_value=0)
    hidden_count = (masked.size - masked.held)[:rows]
    return hidden_count * jax.nn.logsumexp(logits, axis=-1) - row_sums(hidden, hidden_logits, rows)


def list_nll(
    network: Network, logits: Float[Array, "batch items"], masked: MaskedBatch
) -> Float[Array, " batch"]:
    """The part of `item_nll` that is for the choice of list, where the lists' sizes settle it."""
    shown, hidden, rows = masked.shown, masked.hidden, len(logits)
    lists = network.by_list(logits.at[shown.rows, shown.ids].add(IMPOSSIBLE, mode="drop"))
    totals = jnp.stack([jax.nn.logsumexp(own, axis=1) for own in lists], axis=1)
    hidden_counts = row_sums(hidden, network.lists_of(hidden.ids), rows)
    nll = -jnp.sum(hidden_counts * jax.nn.log_softmax(totals), axis=1)
    return jnp.where(masked.size_hidden[:rows], 0, nll)


def size_nll(
    logits: Float[Array, "rows sizes"], masked: MaskedBatch, power: float
) -> Float[Array, " rows"]:
    """The NLL of the hidden sizes.

    Masking seldom leaves a large set with only an item or two, yet `sample --given` asks just
    that. So a row weighs (size + 1) ** power, and the logits are tilted alike, which leaves the
    best fit as it was. Without this, a given item draws sets that are far too large.
    """
    rows, sizes = logits.shape
    size, was_revealed = jnp.minimum(masked.size, sizes - 1), jnp.arange(rows) < masked.batch_rows
    log_weights = power * jnp.log1p(jnp.arange(sizes))
    logits += was_revealed[:, None] * (reveal_log_probs(masked.held, sizes) + log_weights[None])
    weights = jnp.exp(log_weights)[size]
    weights = jnp.where(was_revealed, weights / weights.mean(), 1)
    return masked.size_hidden * weights * cross_entropy(possible_sizes(logits, masked.held), size)


def label_nll(logits: list[Float[Array, "rows _"]], masked: MaskedBatch) -> Float[Array, " rows"]:
    """The NLL of the hidden labels. A label that the row lacks costs nothing."""
    total = jnp.zeros(len(masked.size))
    for column, column_logits in enumerate(logits):
        label = masked.labels[:, column]
        counts = masked.labels_hidden[:, column] & (label != UNKNOWN)
        total += (
            counts
            * masked.label_weights[:, column]
            * cross_entropy(column_logits, jnp.maximum(label, 0))
        )
    return total


def row_weights(masked: MaskedBatch) -> Float[Array, " batch"]:
    """How much each row's item NLL counts.

    The exact likelihood of a set weighs a row by (size + 1) / hidden, which is noisy; its root is
    less so. Without a size, equal weights make the odds those of being in the set at all.
    """
    exact = (masked.size + 1) / jnp.maximum(masked.size - masked.held, 1)
    # Both kinds of row weigh about 2 when half of the set is hidden.
    return jnp.where(masked.size_hidden, 2, jnp.sqrt(2 * exact))[: masked.batch_rows]


def view_correlation(layers: Layers, masked: MaskedBatch) -> Float[Array, ""]:
    """CorrGAN's equation 8, between the shown items and the labels, or else the hidden items."""
    network, params, rows = layers.network, layers.params, masked.batch_rows
    x = project(masked.shown, params["item_table"], rows)
    if network.label_sizes:
        y = params["label_table"][network.label_rows(masked.labels[:rows])].sum(axis=1)
    else:
        y = project(masked.hidden, params["item_table"], rows)
    return correlation(jnp.tanh(x), jnp.tanh(y))


def objective(
    layers: Layers,
    config: ConfigDict,
    masked: MaskedBatch,
    context: Context,
    code: Float[Array, "rows width"],
) -> tuple[Float[Array, ""], Report]:
    """The items of the batch's own rows count, and the heads of the empty ones too."""
    network, rows = layers.network, masked.batch_rows
    item_logits, (size_logits, *label_logits) = (
        layers.items(code[:rows], context),
        layers.heads(code),
    )
    items = item_nll(item_logits, masked) if network.items else jnp.zeros(rows)
    if network.list_heads:
        items -= list_nll(network, item_logits, masked)
    heads = size_nll(size_logits, masked, config.size_power) + label_nll(label_logits, masked)
    nll = (jnp.vdot(row_weights(masked), items) + config.head_weight * heads.sum()) / rows
    if not config.correlation_weight:
        return nll, Report(loss=nll)
    agreement = view_correlation(layers, masked)
    return nll - config.correlation_weight * agreement, Report(loss=nll, correlation=agreement)


def loss(
    params: dict, network: Network, config: ConfigDict, key: PRNGKeyArray, batch: Batch
) -> tuple[Float[Array, ""], Report]:
    layers, masked = Layers(network, params), hide(config, network, key, batch)
    context = context_of(layers, masked)
    return objective(layers, config, masked, context, layers.code(context))
