"""The steps of Algorithm 1, and the likelihood warm-up that can go between its two loops."""

from collections.abc import Callable
from typing import Any, NamedTuple

import flax.struct
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float, PRNGKeyArray, PyTree

from cddgen.sets.methods.corrgan import corrnn
from cddgen.sets.methods.gan_v1 import losses
from cddgen.sets.methods.gan_v1.model import Gan
from cddgen.training.batches import Packed, densify
from cddgen.training.phase import Step

# The networks that each update changes. The generator's also tunes the decoder (equation 11).
UPDATES = {
    "autoencoder": ("encoder", "decoder"),
    "warmup": ("encoder", "posterior", "generator", "decoder"),
    "discriminator": ("discriminator",),
    "generator": ("generator", "decoder"),
}
FIRST_KL_WEIGHT = 0.3
MOMENT_DECAY = 0.95


class WarmupReport(NamedTuple):
    reconstruction: Float[Array, ""]
    kl: Float[Array, ""]


class AdversarialReport(NamedTuple):
    discriminator: Float[Array, ""]
    generator: Float[Array, ""]


class State(flax.struct.PyTreeNode):
    params: dict
    stats: dict
    optimizers: dict
    moment_error: PyTree


def optimizer(gan: Gan, update: str) -> optax.GradientTransformation:
    adam = optax.adam(gan.config.learning_rate)
    if update == "warmup":  # Its KL term regularizes already.
        return adam
    return optax.chain(optax.add_decayed_weights(gan.config.l2), adam)


def initial_state(gan: Gan, key: PRNGKeyArray, frequencies: Float[Array, " inputs"]) -> State:
    config, keys = gan.config, jax.random.split(key, 5)
    t = Packed(rows=jnp.zeros(1, int), ids=jnp.zeros(1, int))
    condition, code = gan.condition(*gan.given(t)), jnp.zeros((config.batch_size, config.width))
    fake = jnp.zeros((config.batch_size, gan.inputs))
    side = condition if config.informed_discriminator and condition.size else None
    generator = gan.generator.init(keys[0], gan.noise(key, len(code)), condition, False)
    params: dict[str, Any] = {
        "generator": generator["params"],
        "encoder": gan.encoder.init(keys[1], t)["params"],
        "decoder": corrnn.Decoder(gan.inputs).init(keys[2], code)["params"],
        "discriminator": gan.discriminator.init(keys[3], fake, t, side)["params"],
        "posterior": gan.posterior.init(keys[4], jnp.hstack([code, condition]))["params"],
    }
    if config.log_odds_bias:
        params["decoder"]["bias"] = jax.scipy.special.logit(jnp.clip(frequencies, 1e-6, 1 - 1e-6))
    return State(
        params=params,
        stats=dict(generator["batch_stats"]),
        optimizers={
            update: optimizer(gan, update).init({name: params[name] for name in names})
            for update, names in UPDATES.items()
            if update != "warmup" or config.warmup_epochs
        },
        moment_error=losses.moments(fake[:, : gan.items]),
    )


def descend(
    gan: Gan, state: State, update: str, loss: Callable[[dict], tuple[Array, Any]]
) -> tuple[State, Any]:
    """Takes one Adam step on the networks that `update` changes. Returns the loss's extras."""
    own = {name: state.params[name] for name in UPDATES[update]}
    grads, extras = jax.grad(lambda part: loss(state.params | part), has_aux=True)(own)
    changes, moments = optimizer(gan, update).update(grads, state.optimizers[update], own)
    params = state.params | optax.apply_updates(own, changes)
    return state.replace(params=params, optimizers=state.optimizers | {update: moments}), extras


def pretraining_step(gan: Gan, second_view: Bool[Array, " inputs"]) -> Step:
    view = second_view if gan.config.two_views else None
    weight = gan.config.correlation_weight

    def step(
        key: PRNGKeyArray, state: State, t: Packed, count: Array
    ) -> tuple[State, corrnn.PretrainingReport]:
        def loss(params: dict) -> tuple[Array, corrnn.PretrainingReport]:
            return corrnn.autoencoder_loss(params, gan.encoder, t, view, weight)

        return descend(gan, state, "autoencoder", loss)

    return step


def warmup_step(gan: Gan, steps: int) -> Step:
    """Trains generator and decoder as a conditional VAE, with the CorrNN as its encoder."""

    def step(
        key: PRNGKeyArray, state: State, t: Packed, count: Array
    ) -> tuple[State, WarmupReport]:
        condition = gan.condition(*gan.given(t))
        x = densify(t, gan.config.batch_size, gan.inputs)[:, : gan.items]
        kl_weight = jnp.interp(count, jnp.array([0, steps / 2]), jnp.array([FIRST_KL_WEIGHT, 1]))

        def loss(params: dict) -> tuple[Array, tuple[dict, WarmupReport]]:
            code = corrnn.encode(gan.encoder, params, t)
            both = gan.posterior.apply(
                {"params": params["posterior"]}, jnp.hstack([code, condition])
            )
            mean, log_variance = jnp.split(jnp.asarray(both), 2, axis=-1)
            z = mean + jnp.exp(log_variance / 2) * gan.noise(key, len(x))
            logits, stats = gan.logits(params, state.stats, z, condition, training=True)
            error = corrnn.reconstruction_error(logits[:, : gan.items], x)
            kl = losses.kl_from_prior(mean, log_variance)
            return error + kl_weight * kl, (stats, WarmupReport(reconstruction=error, kl=kl))

        new, (stats, report) = descend(gan, state, "warmup", loss)
        return new.replace(stats=stats), report

    return step


def fake_batch(
    gan: Gan, params: dict, stats: dict, key: PRNGKeyArray, t: Packed
) -> tuple[Float[Array, "batch inputs"], Array | None, dict]:
    """t_z for the conditions of the real rows `t`, what else D is shown, and G's statistics."""
    z_key, item_key = jax.random.split(key)
    y, sizes = gan.given(t)
    condition = gan.condition(y, sizes)
    logits, stats = gan.logits(params, stats, gan.noise(z_key, len(y)), condition, training=True)
    fake = jax.nn.sigmoid(logits)
    if gan.config.top_size:
        soft = fake[:, : gan.items]
        hard = gan.discretize(item_key, jax.lax.stop_gradient(logits[:, : gan.items]), sizes)
        fake = fake.at[:, : gan.items].add(jax.lax.stop_gradient(hard - soft))
    if gan.config.informed_discriminator and condition.size:
        return fake.at[:, gan.items :].set(y), condition, stats
    return fake, None, stats


def judge(gan: Gan, params: dict, fake: Array, real: Packed | None, side: Array | None) -> Array:
    variables = {"params": params["discriminator"]}
    return jnp.asarray(gan.discriminator.apply(variables, fake, real, side))


def update_discriminator(
    gan: Gan, key: PRNGKeyArray, state: State, t: Packed
) -> tuple[State, Array]:
    fake, side, _ = fake_batch(gan, state.params, state.stats, key, t)

    def loss(params: dict) -> tuple[Array, Array]:
        value = losses.discriminator_loss(*judge(gan, params, fake, t, side))
        return value, value

    return descend(gan, state, "discriminator", loss)


def update_generator(gan: Gan, key: PRNGKeyArray, state: State, t: Packed) -> tuple[State, Array]:
    def loss(params: dict) -> tuple[Array, tuple[dict, Array, Array]]:
        fake, side, stats = fake_batch(gan, params, state.stats, key, t)
        value = losses.generator_loss(judge(gan, params, fake, None, side)[0])
        total, running = value, state.moment_error
        if gan.config.moment_weight:
            real = densify(t, len(fake), gan.inputs)
            error = losses.moments(fake[:, : gan.items]) - losses.moments(real[:, : gan.items])
            total += gan.config.moment_weight * losses.moment_loss(error, running)
            running = MOMENT_DECAY * running + (1 - MOMENT_DECAY) * error
        return total, (stats, running, value)

    new, (stats, running, value) = descend(gan, state, "generator", loss)
    return new.replace(stats=stats, moment_error=running), value


def adversarial_step(gan: Gan) -> Step:
    """One pass of Algorithm 1's second loop. It takes a batch for each d-step, and one more."""

    def step(
        key: PRNGKeyArray, state: State, ts: Packed, count: Array
    ) -> tuple[State, AdversarialReport]:
        values = []
        updates = [update_discriminator] * gan.config.discriminator_steps + [update_generator]
        for turn, update in enumerate(updates):
            t = Packed(rows=ts.rows[turn], ids=ts.ids[turn])
            state, value = update(gan, jax.random.fold_in(key, turn), state, t)
            values.append(value)
        return state, AdversarialReport(discriminator=values[-2], generator=values[-1])

    return step
