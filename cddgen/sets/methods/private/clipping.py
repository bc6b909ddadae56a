"""The sum of people's gradients, each clipped to a length of 1.

The large tables' gradients are products of two thin matrices. Their lengths and their sum come
from those factors, ten times as fast as from the tables themselves.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.sets.methods.autoregressive.layers import Layers
from cddgen.sets.methods.autoregressive.losses import context_of, objective
from cddgen.sets.methods.autoregressive.masking import Batch, hide
from cddgen.sets.methods.autoregressive.network import Network
from cddgen.training.batches import densify

FACTORED = ("item_table", "item_kernel", "pair_halves")


class Product(NamedTuple):
    """The gradient `inputs.T @ errors`."""

    inputs: Float[Array, "*people rows fan_in"]
    errors: Float[Array, "*people rows fan_out"]


def person_gradient(
    params: dict, network: Network, config: ConfigDict, key: PRNGKeyArray, batch: Batch
) -> dict[str, Array | Product]:
    """The gradient of the loss on one person's rows."""
    masked = hide(config, network, key, batch)
    rows, paired = masked.batch_rows, network.paired

    def nudged_loss(small: dict, encoded: Array, logits: Array) -> tuple[Array, tuple]:
        """The gradient of a zero that is added to a layer's output is that layer's error."""
        layers = Layers(network, params | small | {"item_bias": small["item_bias"][None] + logits})
        context = context_of(layers, masked)
        code = layers.code(context._replace(embedded=context.embedded + encoded))
        inputs = layers.items.inputs(code[:rows], context), layers.items.pair_gains(context)
        return objective(layers, config, masked, context, code)[0], inputs

    small = {name: value for name, value in params.items() if name not in FACTORED}
    nudges = jnp.zeros((len(masked.size), network.width)), jnp.zeros((rows, network.items))
    (grads, encoded, errors), (decoded, gains) = jax.grad(nudged_loss, (0, 1, 2), has_aux=True)(
        small, *nudges
    )
    shown = densify(masked.shown, rows, network.items)
    pairs = gains[:rows] * shown[:, :paired], errors[:, :paired]
    return grads | {
        "item_table": Product(shown, encoded[:rows]),
        "item_kernel": Product(decoded, errors),
        "pair_halves": Product(jnp.concatenate(pairs), jnp.concatenate(pairs[::-1])),
    }


def scaled(gradient: Array | Product, scale: Array) -> Array | Product:
    """A product can have a scale for each of its inputs."""
    if isinstance(gradient, Product):
        return gradient._replace(inputs=gradient.inputs * scale.reshape(1, -1))
    return gradient * scale


def squared_length(gradient: Array | Product) -> Float[Array, ""]:
    if isinstance(gradient, Product):
        inputs, errors = gradient
        return jnp.vdot(inputs @ inputs.T, errors @ errors.T)
    return jnp.sum(gradient**2)


def weighted_sum(gradients: Array | Product, weights: Float[Array, " people"]) -> Array:
    def weighted(values: Array) -> Array:
        """A gradient that is not finite must not show in the sum."""
        each = jnp.expand_dims(weights, range(1, values.ndim))
        return jnp.where(each > 0, each * values, 0)

    if isinstance(gradients, Product):
        errors = jnp.where(weights[:, None, None] > 0, gradients.errors, 0)
        return jnp.einsum("pri,pro->io", weighted(gradients.inputs), errors)
    return weighted(gradients).sum(axis=0)


# On a GPU, products are otherwise rounded to three digits, and so lengths would be too.
@jax.default_matmul_precision("highest")
def clipped_sum(
    params: dict,
    network: Network,
    config: ConfigDict,
    scales: dict[str, Array],
    keys: PRNGKeyArray | Array,
    people: Batch,
    is_present: Bool[Array, " people"],
) -> dict[str, Array]:
    """Each parameter that has a scale is learnt. Its gradient is scaled before it is clipped."""

    def one_person(key: PRNGKeyArray, batch: Batch) -> tuple[dict, Array]:
        whole = person_gradient(params, network, config, key, batch)
        gradient = {name: scaled(whole[name], scale) for name, scale in scales.items()}
        return gradient, jnp.sqrt(sum(map(squared_length, gradient.values())))

    gradients, lengths = jax.vmap(one_person)(keys, people)
    weights = is_present / jnp.maximum(lengths, config.clip_norm)
    return {name: weighted_sum(own, weights) for name, own in gradients.items()}
