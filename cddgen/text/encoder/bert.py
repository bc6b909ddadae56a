"""BERT's forward pass (Devlin et al., 2019), over weights whose layers are stacked."""

import functools
from collections.abc import Mapping

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float


def dense(weights: Mapping, inputs: Float[Array, "*rows inputs"]) -> Float[Array, "*rows outputs"]:
    outputs = inputs @ weights["weight"]
    return outputs + jnp.broadcast_to(weights["bias"], outputs.shape)


def layer_norm(
    weights: Mapping, inputs: Float[Array, "tokens width"], epsilon: float
) -> Float[Array, "tokens width"]:
    standard = jax.nn.standardize(inputs, variance=inputs.var(-1, keepdims=True), epsilon=epsilon)
    return standard * weights["weight"][None] + weights["bias"][None]


def attention(
    layer: Mapping,
    states: Float[Array, "tokens width"],
    is_token: Bool[Array, "texts length"],
    heads: int,
) -> Float[Array, "tokens width"]:
    query, key, value = (
        dense(layer[name], states).reshape(*is_token.shape, heads, -1)
        for name in ("query", "key", "value")
    )
    mixed = jax.nn.dot_product_attention(query, key, value, mask=is_token[:, None, None, :])
    return dense(layer["attended"], mixed.reshape(states.shape))


@functools.partial(jax.jit, static_argnames=("heads", "epsilon", "pooling"))
def pooled_states(
    weights: Mapping,
    token_vectors: Float[Array, "texts length width"],
    is_token: Bool[Array, "texts length"],
    *,
    heads: int,
    epsilon: float,
    pooling: str,
) -> Float[Array, "texts width"]:
    """The last layer's mean over each text's tokens, or with `cls` pooling its first token."""
    _, length, width = token_vectors.shape

    def block(states: Array, layer: Mapping) -> tuple[Array, None]:
        states += attention(layer, states, is_token, heads)
        states = layer_norm(layer["attended_norm"], states, epsilon)
        hidden = jax.nn.gelu(dense(layer["hidden"], states), approximate=False)
        states += dense(layer["output"], hidden)
        return layer_norm(layer["output_norm"], states, epsilon), None

    inputs = (token_vectors + weights["positions"][None, :length]).reshape(-1, width)
    states, _ = jax.lax.scan(block, layer_norm(weights["norm"], inputs, epsilon), weights["layers"])
    states = states.reshape(token_vectors.shape)
    if pooling == "cls":
        return states[:, 0]
    return states.mean(axis=1, where=is_token[:, :, None])
