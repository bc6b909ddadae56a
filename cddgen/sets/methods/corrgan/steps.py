"""The steps of Algorithm 1: pre-training, and one turn each of the two players."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from cddgen.sets.methods.corrgan import drawing, losses
from cddgen.sets.methods.corrgan.corrnn import PretrainingReport, autoencoder_loss
from cddgen.sets.methods.corrgan.matrices import Matrix
from cddgen.sets.methods.corrgan.model import Condition, Gan, set_sizes
from cddgen.sets.methods.corrgan.state import State, optimizer, updated_by
from cddgen.training.batches import Packed, select
from cddgen.training.phase import Step


class Batch(NamedTuple):
    sets: Packed
    labels: Int[Array | np.ndarray, "*steps batch columns"]


class AdversarialReport(NamedTuple):
    discriminator: Float[Array, ""]
    penalty: Float[Array, ""]
    generator: Float[Array, ""]


def descend(
    gan: Gan, state: State, update: str, grads: dict, rate: Float[Array, ""] | float
) -> State:
    """Takes one step on the networks that `update` changes."""
    own = updated_by(update, state.params)
    direction, moments = optimizer(gan, update).update(grads, state.optimizers[update], own)
    changed = optax.tree.add_scale(own, -rate, direction)
    return state.replace(
        params=state.params | changed, optimizers=state.optimizers | {update: moments}
    )


def pretraining_step(gan: Gan, second_view: Bool[Array, " inputs"]) -> Step:
    config = gan.config
    view = second_view if config.two_views else None

    def step(
        key: PRNGKeyArray, state: State, t: Matrix, count: Int[Array, ""]
    ) -> tuple[State, PretrainingReport]:
        grads, report = jax.grad(autoencoder_loss, has_aux=True)(
            updated_by("autoencoder", state.params), gan.encoder, t, view, config.correlation_weight
        )
        state = descend(gan, state, "autoencoder", grads, config.pretrain_learning_rate)
        return state.replace(average=updated_by("generator", state.params)), report

    return step


def condition_of(
    gan: Gan, key: PRNGKeyArray, batch: Batch, second_view: Bool[Array, " inputs"]
) -> Condition:
    """Asks for rows like the real ones. Some of the rows give away part of their items."""
    sets, rows = batch.sets, gan.batch_size
    row_key, rate_key, item_key = jax.random.split(key, 3)
    gives_items = jax.random.bernoulli(row_key, gan.config.given_share, (rows,))
    if gan.config.given_view:
        chosen = second_view[sets.ids]
    else:
        # A uniform rate for each row makes every number of given items as likely as any other.
        rates = jax.random.uniform(rate_key, (rows,))
        chosen = jax.random.bernoulli(item_key, rates.at[sets.rows].get(mode="clip"))
    given = select(sets, chosen & gives_items.at[sets.rows].get(mode="clip"))
    return Condition(labels=jnp.asarray(batch.labels), sizes=set_sizes(sets, rows), given=given)


def drawn(
    gan: Gan, key: PRNGKeyArray, logits: Float[Array, "batch items"], condition: Condition
) -> Matrix:
    """The discriminator sees only 0s and 1s. Any other number would give a generated row away."""
    noise = drawing.noise(gan, drawing.hashed_uniform(key, *logits.shape))
    # The sizes are those of the real batch, so they fit in as many entries.
    return drawing.draw(gan, logits + noise, condition, capacity=len(condition.given.ids))


def update_discriminator(
    gan: Gan,
    key: PRNGKeyArray,
    state: State,
    real: Packed,
    condition: Condition,
    rate: Float[Array, ""],
) -> tuple[State, losses.DiscriminatorReport]:
    """Equation 10."""
    z_key, item_key, penalty_key = jax.random.split(key, 3)
    y = gan.features(state.params, condition)
    fake = drawn(gan, item_key, gan.logits(state.params, z_key, y), condition)
    grads, report = jax.grad(losses.discriminator_loss, has_aux=True)(
        updated_by("discriminator", state.params), gan, penalty_key, real, fake, y
    )
    return descend(gan, state, "discriminator", grads, rate), report


def update_generator(
    gan: Gan, key: PRNGKeyArray, state: State, condition: Condition, rate: Float[Array, ""]
) -> tuple[State, Float[Array, ""]]:
    """Equation 11, which tunes the decoder too."""
    z_key, item_key = jax.random.split(key)
    y = gan.features(state.params, condition)
    own = updated_by("generator", state.params)
    logits, backward = jax.vjp(lambda params: gan.logits(params, z_key, y), own)
    fake = drawn(gan, item_key, logits, condition)
    loss, item_gradients = losses.generator_loss(state.params, gan, fake, y)
    (grads,) = backward(drawing.straight_through(gan, logits, condition, item_gradients))
    return descend(gan, state, "generator", grads, rate), loss


def rate_factor(decay_share: float, count: Int[Array, ""], steps: int) -> Float[Array, ""]:
    """1 at first, then falling in a line to 0 over the last `decay_share` of the steps."""
    return jnp.minimum(1, (1 - count / steps) / decay_share)


def adversarial_step(gan: Gan, second_view: Bool[Array, " inputs"], steps: int) -> Step:
    """One pass of Algorithm 1's second loop. It takes a batch for each d-step, and one more."""
    config = gan.config

    def step(
        key: PRNGKeyArray, state: State, batches: list[Batch], count: Int[Array, ""]
    ) -> tuple[State, AdversarialReport]:
        factor = rate_factor(config.decay_share, count, steps)
        *discriminator_batches, generator_batch = batches
        for batch in discriminator_batches:
            key, condition_key, update_key = jax.random.split(key, 3)
            condition = condition_of(gan, condition_key, batch, second_view)
            rate = factor * config.discriminator_learning_rate
            state, judged = update_discriminator(
                gan, update_key, state, batch.sets, condition, rate
            )

        condition_key, update_key = jax.random.split(key)
        condition = condition_of(gan, condition_key, generator_batch, second_view)
        rate = factor * config.learning_rate
        state, generator = update_generator(gan, update_key, state, condition, rate)

        latest = updated_by("generator", state.params)
        average = optax.incremental_update(latest, state.average, config.average_rate)
        report = AdversarialReport(
            discriminator=judged.loss, penalty=judged.penalty, generator=generator
        )
        return state.replace(average=average), report

    return step
