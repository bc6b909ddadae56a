"""Calibrates a table's labels as they are sampled: each given those that are drawn before it."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network

ROWS = 2048


def shifts_in_order(
    network: Network, params: dict, log_shares: list[Float[Array, " _"]], rounds: int
) -> Float[Array, " values"]:
    """What to add to the heads' biases. Each head is fitted on rows that are drawn up to it."""
    wanted, head_sizes = jnp.concatenate(log_shares), [len(own) for own in log_shares]
    head_of_value = np.repeat(np.arange(len(head_sizes)), head_sizes)
    first_values = jnp.array(np.cumsum([0, *head_sizes]))
    bound = network.bind({"params": params})
    bound.create_parameters()  # Flax cannot read them for the first time inside a JAX loop.
    no_items, list_heads = (
        jnp.zeros((1, network.items), bool),
        1 + np.array(network.list_heads, int),
    )

    def fit_head(heads: Int[Array, "rows heads"], head: Array) -> tuple[Array, Array]:
        is_own = head_of_value == head
        logits = jnp.concatenate(bound.head_decoder(bound(bound.context(no_items, heads))), axis=1)
        logits, shift = jnp.where(is_own[None], logits, 4 * IMPOSSIBLE), jnp.zeros_like(wanted)
        for _ in range(rounds):
            joint = jax.nn.log_softmax(logits + shift[None]) - np.log(ROWS)
            shift += is_own * (wanted - jax.nn.logsumexp(joint, axis=0))
        cumulative = jax.nn.softmax(logits + shift[None]).cumsum(axis=1)
        uniforms = jax.random.uniform(jax.random.key(head), (ROWS, 1), maxval=0.9999)
        heads = heads.at[:, head].set(jnp.sum(cumulative <= uniforms, axis=1) - first_values[head])
        if network.list_heads:
            sizes = heads[:, list_heads]
            heads = heads.at[:, 0].set(jnp.where(sizes.min(axis=1) < 0, UNKNOWN, sizes.sum(axis=1)))
        return heads, shift

    order = jnp.array([0, *(1 + head for head in network.head_order)])
    unknown = jnp.full((ROWS, len(head_sizes)), UNKNOWN, jnp.int32)
    return jax.lax.scan(fit_head, unknown, order)[1].sum(axis=0)
