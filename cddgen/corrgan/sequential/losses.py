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

    batch_rows: int
    shown: Packed
    hidden: Packed
    held: Int[Array, " rows"]
    size: Int[Array, " rows"]
    labels: Int[Array, "rows columns"]
    size_hidden: Bool[Array, " rows"]
    labels_hidden: Bool[Array, "rows columns"]


def ask(key: PRNGKeyArray, batch: Batch) -> Question:
    items, (columns, rows) = batch.items, batch.labels.shape
    bare, keys = rows // BARE_SHARE, jax.random.split(key, 4)
    share = jax.random.uniform(keys[0], (rows,))
    is_shown = jax.random.uniform(keys[1], items.ids.shape) < share.at[items.rows].get(mode="clip")
    sizes, counts = (row_sums(items, jnp.int32(x), rows) for x in (items.rows < rows, is_shown))
    is_bare = jnp.arange(rows + bare) >= rows
    size_hidden = jax.random.uniform(keys[2], is_bare.shape) < jnp.where(is_bare, 0.6, SIZE_HIDDEN)
    # One draw hides all of a row's labels, the others one each: so every subset is met.
    chance = jnp.where(size_hidden | is_bare, LABELS_HIDDEN["unsized"], LABELS_HIDDEN["sized"])
    draws = jax.random.uniform(keys[3], (rows + bare, columns + 1))
    labels_hidden = (draws[:, :1] < chance[:, None] / 2) | (draws[:, 1:] < chance[:, None] / 2)
    again = jnp.arange(rows + bare) % rows
    return Question(
        batch_rows=rows,
        shown=select(items, is_shown),
        hidden=select(items, ~is_shown),
        held=jnp.where(is_bare, 0, counts[again]),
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
    return (question.size - question.held)[:rows] * jax.nn.logsumexp(logits, axis=-1) - chosen


def head_surprise(
    logits: list[Float[Array, "rows _"]], question: Question
) -> Float[Array, " rows"]:
    """Minus the log-probability of the hidden size and labels. A withheld label costs nothing."""
    size_logits, *label_logits = logits
    sizes, cross_entropy = size_logits.shape[-1], optax.softmax_cross_entropy_with_integer_labels
    revealed = jnp.arange(len(size_logits)) < question.batch_rows
    size_logits += revealed[:, None] * reveal_log_odds(question.held, sizes)
    size = jnp.minimum(question.size, sizes - 1)
    total = question.size_hidden * cross_entropy(possible_sizes(size_logits, question.held), size)
    for column, own in enumerate(label_logits):
        label = question.labels[:, column]
        asked = question.labels_hidden[:, column] & (label >= 0)
        total += asked * cross_entropy(own, jnp.maximum(label, 0))
    return total


def answer(
    network: Network, params: dict, question: Question
) -> tuple[Float[Array, "batch items"], list[Float[Array, "rows _"]]]:
    """The item logits of the batch's own rows, and the head logits of the bare ones too."""
    bound, rows, shown = network.bind({"params": params}), question.batch_rows, question.shown
    known = Known(
        item_sum=project(shown, bound.item_table, len(question.size)),
        pair_sum=project(select(shown, shown.ids < network.paired), bound.pair_table(), rows),
        held=question.held,
        size=jnp.where(question.size_hidden, -1, question.size),
        labels=jnp.where(question.labels_hidden, -1, question.labels),
    )
    code = bound(known)
    items = bound.item_logits(code[:rows], known._replace(labels=known.labels[:rows]))
    return items, bound.head_logits(code)


def view_correlation(network: Network, params: dict, question: Question) -> Float[Array, ""]:
    """Equation 8, between the shown items and the labels or, with none, the hidden items."""
    bound, rows = network.bind({"params": params}), question.batch_rows
    x, y = (project(part, bound.item_table, rows) for part in (question.shown, question.hidden))
    if network.label_sizes:
        y = bound.label_sum(bound.label_table, question.labels[:rows])
    return correlation(jnp.tanh(x), jnp.tanh(y))


def loss(
    network: Network, params: dict, key: PRNGKeyArray, batch: Batch, correlation_weight: float = 0
) -> tuple[Float[Array, ""], dict[str, Array]]:
    question = ask(key, batch)
    rows, (item_logits, head_logits) = question.batch_rows, answer(network, params, question)
    # The exact likelihood of a set weighs a row by (size + 1) / left, which is noisy; its root
    # is less so. Without a size, equal weights make the odds those of being in the set at all.
    size, left = question.size[:rows], (question.size - question.held)[:rows]
    sized_weight = jnp.sqrt(2 * (size + 1) / jnp.maximum(left, 1))
    weight = jnp.where(question.size_hidden[:rows], 2, sized_weight)
    items = jnp.vdot(weight, item_surprise(item_logits, question))
    total = (items + HEAD_WEIGHT * head_surprise(head_logits, question).sum()) / rows
    if not correlation_weight:
        return total, {"loss": total}
    agreement = view_correlation(network, params, question)
    return total - correlation_weight * agreement, {"loss": total, "correlation": agreement}
