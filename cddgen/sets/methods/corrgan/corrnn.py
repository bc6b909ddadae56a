"""The Correlational Neural Network: equations 2 to 8 of the paper.

A row t = [x, y] has two views. The network rebuilds all of t from t, from x alone and from y
alone, and makes the codes of the two views correlate.
"""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from cddgen.sets.methods.corrgan.matrices import Matrix, as_dense, only_columns, times

GLOROT = nn.initializers.glorot_uniform()


class Encoder(nn.Module):
    """Equation 2. The kernel stacks W and V, so a view left out of the batch counts as zeros."""

    inputs: int
    width: int
    batch_size: int

    @nn.compact
    def __call__(self, t: Matrix) -> Float[Array, "batch width"]:
        kernel = self.param("kernel", GLOROT, (self.inputs, self.width))
        bias = self.param("bias", nn.initializers.zeros, (self.width,))
        return jnp.tanh(times(t, kernel, self.batch_size) + bias[None])


class Decoder(nn.Module):
    """Equation 3, up to the sigmoid: losses are more exact on logits."""

    outputs: int

    @nn.compact
    def __call__(self, code: Float[Array, "batch width"]) -> Float[Array, "batch outputs"]:
        kernel = self.param("kernel", GLOROT, (code.shape[-1], self.outputs))
        bias = self.param("bias", nn.initializers.zeros, (self.outputs,))
        return code @ kernel + bias[None]


class PretrainingReport(NamedTuple):
    """A plain autoencoder has one view, and so no correlation."""

    reconstruction: Float[Array, ""]
    correlation: Float[Array, ""] | None


def encode(encoder: Encoder, params: dict, t: Matrix) -> Float[Array, "batch width"]:
    return jnp.asarray(encoder.apply({"params": params["encoder"]}, t))


def decode(params: dict, code: Float[Array, "batch width"]) -> Float[Array, "batch outputs"]:
    decoder = Decoder(len(params["decoder"]["bias"]))
    return jnp.asarray(decoder.apply({"params": params["decoder"]}, code))


def correlation(a: Float[Array, "batch width"], b: Float[Array, "batch width"]) -> Float[Array, ""]:
    """Equation 8: Pearson's correlation of each hidden unit across the views, summed."""
    a = a - a.mean(0, keepdims=True)
    b = b - b.mean(0, keepdims=True)
    # The epsilon is under the root, so that a constant unit has a finite gradient.
    spread = jnp.sqrt((a * a).sum(0) * (b * b).sum(0) + 1e-8)
    return jnp.sum((a * b).sum(0) / spread)


def reconstruction_error(
    logits: Float[Array, "batch inputs"], t: Float[Array, "batch inputs"]
) -> Float[Array, ""]:
    """L of equation 7: cross-entropy, summed over a row and averaged over the batch."""
    # This is softplus. The library's calls log1p, which on a CPU takes half of a pre-training step.
    shift = jax.lax.stop_gradient(jnp.maximum(logits, 0))
    softplus = shift + jnp.log(jnp.exp(logits - shift) + jnp.exp(-shift))
    return jnp.sum(softplus - t * logits, axis=-1).mean()


def view_codes(
    encoder: Encoder, params: dict, t: Matrix, second_view: Bool[Array, " inputs"]
) -> tuple[Float[Array, "batch width"], Float[Array, "batch width"]]:
    """Enc([x, 0]) and Enc([0, y]), the inner terms of equations 5 and 6."""
    x_alone, y_alone = only_columns(t, ~second_view), only_columns(t, second_view)
    return encode(encoder, params, x_alone), encode(encoder, params, y_alone)


def autoencoder_loss(
    params: dict,
    encoder: Encoder,
    t: Matrix,
    second_view: Bool[Array, " inputs"] | None,
    correlation_weight: float,
) -> tuple[Float[Array, ""], PretrainingReport]:
    """Equation 7. With no `second_view` only its first term is left: medGAN's autoencoder."""
    target = as_dense(t, encoder.batch_size, encoder.inputs)

    def error_from(code: Float[Array, "batch width"]) -> Float[Array, ""]:
        return reconstruction_error(decode(params, code), target)

    error = error_from(encode(encoder, params, t))
    if second_view is None:
        return error, PretrainingReport(reconstruction=error, correlation=None)
    x_code, y_code = view_codes(encoder, params, t, second_view)
    error += error_from(x_code) + error_from(y_code)
    agreement = correlation(x_code, y_code)
    report = PretrainingReport(reconstruction=error, correlation=agreement)
    return error - correlation_weight * agreement, report
