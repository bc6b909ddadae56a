"""Draws the items of a tile of rows, one a round, on the device."""

import math

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from cddgen.corrgan.sequential.network import IMPOSSIBLE, Known, Network

# Logits are clipped to this, which spares a pass for the largest one before the exponential.
WIDEST_LOGIT = 60.0


def weigh(logits: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    weights = jnp.exp(jnp.clip(logits, -WIDEST_LOGIT, WIDEST_LOGIT))
    return jnp.where(logits > IMPOSSIBLE / 2, weights, 0)


def pick(
    weights: Float[Array, "rows choices"], uniform: Float[Array, " rows"]
) -> Int[Array, " rows"]:
    """Inverts the cumulative weights. However they round, a weight of 0 is never picked."""
    choices = weights.shape[-1]
    before = jnp.matmul(weights, jnp.tri(choices, k=-1).T, precision="highest")
    target = uniform[:, None] * (before[:, -1:] + weights[:, -1:])
    return jnp.max(jnp.where((before <= target) & (weights > 0), jnp.arange(choices)[None], 0), -1)


def group_shape(items: int) -> tuple[int, int]:
    """Items are picked as a group and then a member, so cumulative sums stay short."""
    members = 16 * math.ceil(math.sqrt(items) / 16)
    return math.ceil(items / members), members


def pick_item(
    logits: Float[Array, "rows groups members"], uniforms: Float[Array, "rows 2"]
) -> Int[Array, " rows"]:
    group = pick(weigh(logits).sum(-1), uniforms[:, 0])
    member = pick(weigh(logits[jnp.arange(len(logits)), group]), uniforms[:, 1])
    return group * logits.shape[-1] + member


def draw_items(
    network: Network,
    params: dict,
    given: Bool[Array, " items"],
    heads: Int[Array, "rows heads"],
    uniforms: Float[Array, "rounds rows 2"],
) -> Int[Array, "rounds rows"]:
    """Fills each row up to its size. The slots past that hold `network.items`.

    The item tables of `params` are padded to whole groups, and the padding's bias is IMPOSSIBLE.
    """
    bias = jnp.where(given, IMPOSSIBLE, params["item_bias"])
    bound, rows = network.bind({"params": params | {"item_bias": bias}}), jnp.arange(len(heads))
    known = bound.knowing(given[None], heads)
    left, pair_table = known.size - known.held, bound.pair_table()

    def add_item(turn: Array, carry: tuple[Known, Array]) -> tuple[Known, Array]:
        now, drawn = carry
        logits = (
            bound.item_logits(bound(now), now).at[rows[None], drawn].set(IMPOSSIBLE, mode="drop")
        )
        item = pick_item(logits.reshape(len(rows), *group_shape(network.items)), uniforms[turn])
        drawn = drawn.at[turn].set(jnp.where(turn < left, item, network.items))
        after = now._replace(
            item_sum=now.item_sum + bound.item_table[item],
            pair_sum=now.pair_sum + pair_table.at[item].get(mode="fill", fill_value=0),
            held=now.held + 1,
        )
        return after, drawn

    empty = jnp.full(uniforms.shape[:2], network.items)
    return jax.lax.fori_loop(0, left.max(), add_item, (known, empty))[1]
