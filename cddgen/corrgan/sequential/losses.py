"""Hides a random part of each row, and scores the network's odds on what was hidden."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from cddgen.corrgan.gan.corrnn import correlation
from cddgen.corrgan.sequential.network import (
    IMPOSSIBLE,
    Known,
    Network,
    possible_sizes,
    reveal_log_odds,
)
from cddgen.training.batches import Packed, project, row_sums, select

# Sampling knows the size, and advice does not. Advice is also asked without labels more often.
SIZE_HIDDEN = 0.25
LABELS_HIDDEN = {"sized": 0.3, "unsized": 0.7}
# Every sample starts from no items, so this share of each batch is seen again with none.
BARE_SHARE = 4
HEAD_WEIGHT = 4.0


class Batch(NamedTuple):
    items: Packed
    labels: Int[Array, "*steps columns batch"]


class Question(NamedTuple):
    """A batch with parts hidden. The rows past the batch's own are the bare ones."""

    shown: Packed
    hidden: Packed
    count: Int[Array, " rows"]
    size: Int[Array, " rows"]
    labels: Int[Array, "rows columns"]
    size_hidden: Bool[Array, " rows"]
    labels_hidden: Bool[Array, "rows columns"]


def ask(key: PRNGKeyArray, batch: Batch) -> Question:
    items, (columns, rows) = batch.items, batch.labels.shape
    bare, keys = rows // BARE_SHARE, jax.random.split(key, 4)
    share = jax.random.uniform(keys[0], (rows + 1,))
    is_shown = jax.random.uniform(keys[1], items.ids.shape) < share[items.rows]
    sizes, counts = (row_sums(items, jnp.int32(x), rows) for x in (items.rows < rows, is_shown))
    is_bare = jnp.arange(rows + bare) >= rows
    size_hidden = jax.random.uniform(keys[2], is_bare.shape) < jnp.where(is_bare, 0.6, SIZE_HIDDEN)
    # One draw hides all of a row's labels, the others one each: so every subset is met.
    chance = jnp.where(size_hidden | is_bare, LABELS_HIDDEN["unsized"], LABELS_HIDDEN["sized"])
    draws = jax.random.uniform(keys[3], (rows + bare, columns + 1))
    labels_hidden = (draws[:, :1] < chance[:, None] / 2) | (draws[:, 1:] < chance[:, None] / 2)
    again = jnp.arange(rows + bare) % rows
    return Question(
        shown=select(items, is_shown, rows),
        hidden=select(items, ~is_shown, rows),
        count=jnp.where(is_bare, 0, counts[again]),
        size=sizes[again],
        labels=batch.labels.T[again],
        size_hidden=size_hidden,
        labels_hidden=labels_hidden,
    )


def item_surprise(
    logits: Float[Array, "batch items"], question: Question
) -> Float[Array, " batch"]:
    """Minus the log-probability of each hidden item being the next, summed over a row's."""
    shown, hidden, rows = question.shown, question.hidden, len(logits)
    logits = logits.at[shown.rows, shown.ids].add(IMPOSSIBLE, mode="drop")
    chosen = row_sums(
        hidden, logits.at[hidden.rows, hidden.ids].get(mode="fill", fill_value=0), rows
    )
    return (question.size - question.count)[:rows] * jax.nn.logsumexp(logits, axis=-1) - chosen


def head_surprise(
    logits: list[Float[Array, "rows _"]], question: Question, batch_rows: int
) -> Float[Array, " rows"]:
    """Minus the log-probability of the hidden size and labels. A withheld label costs nothing."""
    size_logits, *label_logits = logits
    sizes, cross_entropy = size_logits.shape[-1], optax.softmax_cross_entropy_with_integer_labels
    revealed = jnp.arange(len(size_logits)) < batch_rows
    size_logits += revealed[:, None] * reveal_log_odds(question.count, sizes)
    size = jnp.minimum(question.size, sizes - 1)
    total = question.size_hidden * cross_entropy(possible_sizes(size_logits, question.count), size)
    for column, own in enumerate(label_logits):
        label = question.labels[:, column]
        asked = question.labels_hidden[:, column] & (label >= 0)
        total += asked * cross_entropy(own, jnp.maximum(label, 0))
    return total


def loss(
    network: Network, params: dict, key: PRNGKeyArray, batch: Batch, correlation_weight: float = 0
) -> tuple[Float[Array, ""], dict[str, Array]]:
    rows, question = batch.labels.shape[-1], ask(key, batch)
    bound = network.bind({"params": params})
    item_sum = project(question.shown, bound.item_table, rows)
    common = select(question.shown, question.shown.ids < network.paired, rows)
    known = Known(
        item_sum=jnp.pad(item_sum, ((0, len(question.size) - rows), (0, 0))),
        pair_sum=project(common, bound.pair_table(), rows),
        count=question.count,
        size=jnp.where(question.size_hidden, -1, question.size),
        labels=jnp.where(question.labels_hidden, -1, question.labels),
    )
    code = bound(known)
    # The exact likelihood of a set weighs a row by (size + 1) / left, which is noisy; its root
    # is less so. Without a size, equal weights make the odds those of being in the set at all.
    size, left = question.size[:rows], (question.size - question.count)[:rows]
    weight = jnp.where(
        question.size_hidden[:rows], 2, jnp.sqrt(2 * (size + 1) / jnp.maximum(left, 1))
    )
    logits = bound.item_logits(code[:rows], known._replace(labels=known.labels[:rows]))
    items = jnp.mean(weight * item_surprise(logits, question))
    heads = head_surprise(bound.head_logits(code), question, rows).sum() / rows
    total = items + HEAD_WEIGHT * heads
    metrics = {"loss": total}
    if correlation_weight:
        other = bound.label_sum(bound.label_table, batch.labels.T)
        if not network.label_sizes:
            other = project(question.hidden, bound.item_table, rows)
        metrics["correlation"] = correlation(jnp.tanh(item_sum), jnp.tanh(other))
        total -= correlation_weight * metrics["correlation"]
    return total, metrics
