"""The Correlational Neural Network: equations 2 to 8 of the paper."""

import flax.linen as nn
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float

from cddgen.training.batches import Packed, densify, project, select

GLOROT = nn.initializers.glorot_uniform()


class Encoder(nn.Module):
    """Equation 2. The kernel stacks W and V, so a view left out of the batch counts as zeros."""

    inputs: int
    width: int
    batch_size: int

    @nn.compact
    def __call__(self, t: Packed) -> Float[Array, "batch width"]:
        kernel = self.param("kernel", GLOROT, (self.inputs, self.width))
        bias = self.param("bias", nn.initializers.zeros, (self.width,))
        return jnp.tanh(project(t, kernel, self.batch_size) + bias)


class Decoder(nn.Module):
    """Equation 3, up to the sigmoid: losses are more exact on logits."""

    outputs: int

    @nn.compact
    def __call__(self, code: Float[Array, "batch width"]) -> Float[Array, "batch outputs"]:
        kernel = self.param("kernel", GLOROT, (code.shape[-1], self.outputs))
        return code @ kernel + self.param("bias", nn.initializers.zeros, (self.outputs,))


def correlation(a: Float[Array, "batch width"], b: Float[Array, "batch width"]) -> Float[Array, ""]:
    """Equation 8: Pearson's correlation of each hidden unit across the views, summed."""
    a, b = a - a.mean(0), b - b.mean(0)
    # The epsilon is under the root, so that a constant unit has a finite gradient.
    return jnp.sum((a * b).sum(0) / jnp.sqrt((a * a).sum(0) * (b * b).sum(0) + 1e-8))


def reconstruction_error(
    logits: Float[Array, "batch inputs"], t: Float[Array, "batch inputs"]
) -> Float[Array, ""]:
    """L of equation 7: cross-entropy, summed over a row and averaged over the batch."""
    return optax.sigmoid_binary_cross_entropy(logits, t).sum(-1).mean()


def view_codes(
    encoder: Encoder, params: dict, t: Packed, second_view: Bool[Array, " inputs"]
) -> list[Float[Array, "batch width"]]:
    """Enc([x, 0]) and Enc([0, y]), the inner terms of equations 5 and 6."""
    in_y = second_view[t.ids]
    views = (select(t, chosen) for chosen in (~in_y, in_y))
    return [jnp.asarray(encoder.apply({"params": params}, view)) for view in views]


def autoencoder_loss(
    encoder: Encoder,
    params: dict,
    t: Packed,
    second_view: Bool[Array, " inputs"] | None,
    correlation_weight: float,
) -> tuple[Float[Array, ""], dict[str, Array]]:
    """Equation 7. With no `second_view` only its first term is left: medGAN's autoencoder."""
    codes = [encoder.apply({"params": params["encoder"]}, t)]
    if second_view is not None:
        codes += view_codes(encoder, params["encoder"], t, second_view)
    target = densify(t, encoder.batch_size, encoder.inputs)
    decoded = (Decoder(encoder.inputs).apply({"params": params["decoder"]}, c) for c in codes)
    error = jnp.sum(jnp.stack([reconstruction_error(jnp.asarray(d), target) for d in decoded]))
    if second_view is None:
        return error, {"reconstruction": error}
    agreement = correlation(*jnp.asarray(codes[1:]))
    loss = error - correlation_weight * agreement
    return loss, {"reconstruction": error, "correlation": agreement}
