"""What training carries from one step to the next. Checkpoints store these names."""

import flax.struct
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float, PRNGKeyArray

from cddgen.sets.methods.corrgan.corrnn import Decoder
from cddgen.sets.methods.corrgan.model import Condition, Gan
from cddgen.training.batches import Packed

# The networks that each update changes. The generator's also tunes the decoder (equation 11).
UPDATES = {
    "autoencoder": ("encoder", "decoder"),
    "discriminator": ("discriminator",),
    "generator": ("generator", "decoder"),
}


class State(flax.struct.PyTreeNode):
    """`average` is a moving average of the generator and the decoder. A saved model holds it."""

    params: dict
    optimizers: dict
    average: dict


def updated_by(update: str, params: dict) -> dict:
    return {network: params[network] for network in UPDATES[update]}


def only_kernels(params: dict) -> dict:
    return jax.tree.map(lambda leaf: leaf.ndim == 2, params)


def optimizer(gan: Gan, update: str) -> optax.GradientTransformation:
    """Adam at a rate of 1. The two players have no momentum, which would make them overshoot."""
    if update == "autoencoder":
        # The penalty keeps a long pre-training from leaving logits too steep to learn through.
        l2 = optax.add_decayed_weights(gan.config.l2, mask=only_kernels)
        return optax.chain(l2, optax.scale_by_adam())
    return optax.scale_by_rms(gan.config.adam_b2, eps_in_sqrt=False, bias_correction=True)


def initial_state(gan: Gan, key: PRNGKeyArray, frequencies: Float[Array, " inputs"]) -> State:
    config, rows = gan.config, gan.batch_size
    encoder_key, decoder_key, generator_key, discriminator_key = jax.random.split(key, 4)
    sets = Packed(rows=jnp.zeros(1, int), ids=jnp.zeros(1, int))
    params = {
        "encoder": gan.encoder.init(encoder_key, sets)["params"],
        "decoder": Decoder(gan.inputs).init(decoder_key, jnp.zeros((rows, config.width)))["params"],
    }
    # Starting at each item's log-odds, the code need not spend itself on how rare items are.
    params["decoder"]["bias"] = jax.scipy.special.logit(frequencies)

    labels = jnp.zeros((rows, len(gan.label_sizes)), int)
    y = gan.features(params, Condition(labels=labels, sizes=jnp.zeros(rows, int), given=sets))
    z = jnp.zeros((rows, config.noise))
    embedded = jnp.zeros((rows, config.discriminator_widths[0]))
    params["generator"] = gan.generator.init(generator_key, z, y)["params"]
    params["discriminator"] = gan.discriminator.init(discriminator_key, embedded, y)["params"]

    optimizers = {name: optimizer(gan, name).init(updated_by(name, params)) for name in UPDATES}
    return State(params=params, optimizers=optimizers, average=updated_by("generator", params))
