"""Draws the items of a tile of rows, one a round."""

import functools
import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.sets.methods.autoregressive.layers import Context, Layers
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network

# Logits are clipped to this, which spares a pass for the largest one before the exponential.
WIDEST_LOGIT = 60.0
LEAST_TOTAL = 1e-30


def unnormalized(
    logits: Float[np.ndarray, "rows items"], excluded: tuple[np.ndarray | slice, np.ndarray]
) -> Float[np.ndarray, "rows items"]:
    """Overwrites `logits`. Only the places `excluded` get a weight of 0."""
    weights = np.exp(np.clip(logits, -WIDEST_LOGIT, WIDEST_LOGIT, out=logits), out=logits)
    weights[excluded] = 0
    return weights


@functools.cache
def earlier_choices(choices: int) -> Float[np.ndarray, "choices choices"]:
    return np.tri(choices, k=-1, dtype=np.float32)


def pick(
    weights: Float[np.ndarray, "rows choices"], uniform: Float[np.ndarray, " rows"]
) -> Int[np.ndarray, " rows"]:
    """Inverts the cumulative weights. However they round, a weight of 0 is never picked."""
    # NumPy is far quicker along the rows than along the few choices of each.
    weights = np.ascontiguousarray(weights.T)
    before = earlier_choices(len(weights)) @ weights
    reached = (before <= uniform * (before[-1] + weights[-1])) & (weights > 0)
    return (reached * np.arange(len(weights), dtype=np.int16)[:, None]).max(axis=0).astype(int)


def group_shape(items: int) -> tuple[int, int]:
    """Items are picked as a group and then a member, so cumulative sums stay short."""
    members = 16 * math.ceil(math.sqrt(max(items, 1)) / 16)
    return math.ceil(items / members), members


def pick_item(
    weights: Float[np.ndarray, "rows groups members"], uniforms: Float[np.ndarray, "rows 2"]
) -> Int[np.ndarray, " rows"]:
    rows, groups, members = weights.shape
    totals = weights.reshape(-1, members) @ np.ones(members, np.float32)
    group = pick(totals.reshape(rows, groups), uniforms[:, 0])
    return group * members + pick(weights[np.arange(rows), group], uniforms[:, 1])


class Barring(NamedTuple):
    """What the rules keep out of a tile's rows, among the items that they reach.

    Attributes:
        barred: The items that each row's labels and given items rule out.
        foes: A row of items for each item that has foes, and an empty first row.
        foe_rows: Each item's row of `foes`.
    """

    barred: Bool[np.ndarray, "rows reach"]
    foes: Bool[np.ndarray, "kinds reach"]
    foe_rows: Int[np.ndarray, " items"]


def share_among_lists(
    network: Network, weights: Float[np.ndarray, "rows items"], context: Context
) -> None:
    """Gives each list a chance in proportion to the items that it still lacks."""
    left = np.maximum(context.list_sizes - context.list_held, 0).astype(np.float32)
    for own, lacking in zip(network.by_list(weights), left.T, strict=True):
        own *= (lacking / np.maximum(own.sum(axis=1), LEAST_TOTAL))[:, None]


def with_item(layers: Layers, context: Context, item: Int[np.ndarray, " rows"]) -> Context:
    """Overwrites `context`."""
    is_paired = item < layers.network.paired
    context.pair_sum[is_paired] += layers.items.pair_table[item[is_paired]]
    return context._replace(
        embedded=context.embedded + layers.params["item_table"][item],
        held=context.held + 1,
        list_held=context.list_held + layers.network.lists_of(item),
    )


def draw_items(
    layers: Layers,
    given: Bool[np.ndarray, " items"],
    heads: Int[np.ndarray, "rows heads"],
    uniforms: Float[np.ndarray, "rounds rows 2"],
    barring: Barring | None = None,
) -> Int[np.ndarray, "rounds rows"]:
    """Fills each row up to its size, if the rules leave enough. Other slots hold `network.items`.

    The item tables of `layers` are padded to whole groups, and the padding's bias is IMPOSSIBLE.
    """
    network, rows = layers.network, np.arange(len(heads))
    context = layers.context(layers.embed(given[None]).repeated(len(rows)), heads)
    missing = context.size - context.held
    never_drawn = np.flatnonzero(given | (layers.params["item_bias"] < IMPOSSIBLE / 2))
    picked, is_drawn = np.zeros(uniforms.shape[:2], int), np.zeros(uniforms.shape[:2], bool)
    barred = barring.barred if barring else np.zeros((len(rows), 0), bool)
    for turn, own_uniforms in enumerate(uniforms):
        weights = unnormalized(layers.items(layers.code(context), context), np.s_[:, never_drawn])
        weights[rows, picked[:turn]] = 0
        weights[:, : barred.shape[1]] *= ~barred
        if network.list_heads:
            share_among_lists(network, weights, context)
        item = pick_item(weights.reshape(len(rows), *group_shape(network.items)), own_uniforms)
        picked[turn], is_drawn[turn] = item, (turn < missing) & (weights[rows, item] > 0)
        context = with_item(layers, context, item)
        if barring:
            barred = barred | barring.foes[barring.foe_rows[item]]
    return np.where(is_drawn, picked, network.items)
