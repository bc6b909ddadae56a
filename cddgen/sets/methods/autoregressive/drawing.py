"""Draws the items of a tile of rows, one a round, on the device."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from cddgen.sets.methods.autoregressive.layers import Context
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network

# Logits are clipped to this, which spares a pass for the largest one before the exponential.
WIDEST_LOGIT = 60.0
type Carry = tuple[Context, Array, Array]


def unnormalized(logits: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    weights = jnp.exp(jnp.clip(logits, -WIDEST_LOGIT, WIDEST_LOGIT))
    return jnp.where(logits > IMPOSSIBLE / 2, weights, 0)


def pick(
    weights: Float[Array, "rows choices"], uniform: Float[Array, " rows"]
) -> Int[Array, " rows"]:
    """Inverts the cumulative weights. However they round, a weight of 0 is never picked."""
    choices = weights.shape[-1]
    before = jnp.matmul(weights, jnp.tri(choices, k=-1).T, precision="highest")
    target = uniform[:, None] * (before[:, -1:] + weights[:, -1:])
    reached = (before <= target) & (weights > 0)
    return jnp.max(jnp.where(reached, jnp.arange(choices)[None], 0), axis=-1)


def group_shape(items: int) -> tuple[int, int]:
    """Items are picked as a group and then a member, so cumulative sums stay short."""
    members = 16 * math.ceil(math.sqrt(max(items, 1)) / 16)
    return math.ceil(items / members), members


def pick_item(
    logits: Float[Array, "rows groups members"], uniforms: Float[Array, "rows 2"]
) -> Int[Array, " rows"]:
    group = pick(unnormalized(logits).sum(-1), uniforms[:, 0])
    member = pick(unnormalized(logits[jnp.arange(len(logits)), group]), uniforms[:, 1])
    return group * logits.shape[-1] + member


class Barring(NamedTuple):
    """What the rules keep out of a tile's rows, among the items that they reach.

    Attributes:
        barred: The items that each row's labels and given items rule out.
        foes: A row of items for each item that has foes, and an empty first row.
        foe_rows: Each item's row of `foes`.
    """

    barred: Bool[Array | np.ndarray, "rows reach"]
    foes: Bool[Array, "kinds reach"]
    foe_rows: Int[Array, " items"]


def by_list(
    network: Network, logits: Float[Array, "rows items"], context: Context
) -> Float[Array, "rows items"]:
    """Gives each list a chance in proportion to the items that it still lacks."""
    left = context.labels[:, network.list_heads] - context.list_held
    shifts = jnp.log(jnp.maximum(left, 0)) - network.list_totals(logits)
    return jnp.where(logits > IMPOSSIBLE / 2, logits + network.for_each_item(shifts), IMPOSSIBLE)


def draw_items(
    network: Network,
    params: dict,
    given: Bool[Array, " items"],
    heads: Int[Array, "rows heads"],
    uniforms: Float[Array, "rounds rows 2"],
    barring: Barring | None = None,
) -> Int[Array, "rounds rows"]:
    """Fills each row up to its size, if the rules leave enough. Other slots hold `network.items`.

    The item tables of `params` are padded to whole groups, and the padding's bias is IMPOSSIBLE.
    """
    bias = jnp.where(given, IMPOSSIBLE, params["item_bias"])
    bound = network.bind({"params": params | {"item_bias": bias}})
    start, rows = bound.context(given[None], heads), jnp.arange(len(heads))
    missing, pair_table = start.size - start.held, bound.item_decoder.pair_table()

    def add_item(turn: Array, carry: Carry) -> Carry:
        context, drawn, barred = carry
        logits = bound.item_logits(bound(context), context)
        if barring:
            logits += IMPOSSIBLE * jnp.pad(barred, ((0, 0), (0, network.items - barred.shape[1])))
        logits = logits.at[rows[None], drawn].set(IMPOSSIBLE, mode="drop")
        logits = by_list(network, logits, context) if network.list_heads else logits
        item = pick_item(logits.reshape(len(rows), *group_shape(network.items)), uniforms[turn])
        context = context._replace(
            item_sum=context.item_sum + bound.encoder.item_table[item],
            pair_sum=context.pair_sum + pair_table.at[item].get(mode="fill", fill_value=0),
            held=context.held + 1,
            list_held=context.list_held + network.lists_of(item),
        )
        barred = barred | barring.foes[barring.foe_rows[item]] if barring else barred
        is_drawn = (turn < missing) & (logits[rows, item] > IMPOSSIBLE / 2)
        return context, drawn.at[turn].set(jnp.where(is_drawn, item, network.items)), barred

    # Each layer reads its parameters once here, since Flax cannot do so inside a JAX loop.
    bound.create_parameters()
    empty = jnp.full(uniforms.shape[:2], network.items)
    barred = jnp.asarray(barring.barred) if barring else jnp.zeros((len(rows), 0), bool)
    return jax.lax.fori_loop(0, missing.max(), add_item, (start, empty, barred))[1]
