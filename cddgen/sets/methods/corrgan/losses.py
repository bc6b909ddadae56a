"""The game of equations 9 to 11, played over D(x | y)."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from cddgen.sets.methods.corrgan.matrices import Matrix
from cddgen.sets.methods.corrgan.model import Gan


class DiscriminatorReport(NamedTuple):
    loss: Float[Array, ""]
    penalty: Float[Array, ""]


def judge(
    params: dict,
    gan: Gan,
    embedded: Float[Array, "batch width"],
    y: Float[Array, "batch features"],
) -> Float[Array, " batch"]:
    """The discriminator's logit that each row is real."""
    return jnp.asarray(gan.discriminator.apply({"params": params["discriminator"]}, embedded, y))


def discriminator_loss(
    params: dict,
    gan: Gan,
    key: PRNGKeyArray,
    real: Matrix,
    fake: Matrix,
    y: Float[Array, "batch features"],
) -> tuple[Float[Array, ""], DiscriminatorReport]:
    """Minus the objective of equation 10, plus a penalty on D's squared gradient.

    The gradient is taken at points between real and generated rows. Keeping it small there
    makes D smooth enough for its gradient to tell the generator which items to change.
    """
    discriminator = gan.discriminator.bind({"params": params["discriminator"]})
    real_rows, fake_rows = discriminator.embed(real), discriminator.embed(fake)
    on_real, on_fake = judge(params, gan, real_rows, y), judge(params, gan, fake_rows, y)
    loss = -jnp.mean(jax.nn.log_sigmoid(on_real) + jax.nn.log_sigmoid(-on_fake))

    mix = jax.random.uniform(key, (gan.batch_size, 1))
    between = mix * real_rows + (1 - mix) * fake_rows
    gradients = jax.grad(lambda embedded: judge(params, gan, embedded, y).sum())(between)
    by_item = discriminator.item_gradients(gradients[: gan.config.penalty_rows])
    penalty = jnp.mean(jnp.sum(by_item**2, axis=-1))
    report = DiscriminatorReport(loss=loss, penalty=penalty)
    return loss + gan.config.gradient_penalty * penalty, report


def generator_loss(
    params: dict, gan: Gan, fake: Matrix, y: Float[Array, "batch features"]
) -> tuple[Float[Array, ""], Float[Array, "batch items"]]:
    """Minus the objective of equation 11, and its gradient with respect to the generated sets."""
    discriminator = gan.discriminator.bind({"params": params["discriminator"]})

    def loss_of(embedded: Float[Array, "batch width"]) -> Float[Array, ""]:
        return -jnp.mean(jax.nn.log_sigmoid(judge(params, gan, embedded, y)))

    loss, gradients = jax.value_and_grad(loss_of)(discriminator.embed(fake))
    return loss, discriminator.item_gradients(gradients)
