"""Equations 9 to 11, and the losses that the fixes add."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

# Second moments are matched among this many of the first, that is the most frequent, items.
MOMENT_ITEMS = 128


def discriminator_loss(
    fake: Float[Array, " batch"], real: Float[Array, " batch"]
) -> Float[Array, ""]:
    """Minus the objective of equations 9 and 10, from D's logits."""
    return -jnp.mean(jax.nn.log_sigmoid(real) + jax.nn.log_sigmoid(-fake))


def generator_loss(fake: Float[Array, " batch"]) -> Float[Array, ""]:
    """Minus the objective of equation 11, from D's logits."""
    return -jnp.mean(jax.nn.log_sigmoid(fake))


def kl_from_prior(
    mean: Float[Array, "batch noise"], log_variance: Float[Array, "batch noise"]
) -> Float[Array, ""]:
    return 0.5 * jnp.mean(jnp.sum(mean**2 + jnp.exp(log_variance) - 1 - log_variance, axis=-1))


def moments(x: Float[Array, "batch items"]) -> Float[Array, " moments"]:
    common = x[:, :MOMENT_ITEMS]
    return jnp.concatenate([x.mean(0), (common.T @ common).ravel() / len(x)])


def moment_loss(
    error: Float[Array, " moments"], running: Float[Array, " moments"]
) -> Float[Array, ""]:
    """Has the gradient of the squared running error, which one batch would drown in noise."""
    return 2 * jnp.vdot(jax.lax.stop_gradient(running), error)
