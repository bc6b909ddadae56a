"""The generator and the discriminator. The paper gives neither their layers nor their sizes."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from cddgen.sets.methods.corrgan.matrices import Matrix, times


def dense(width: int, gain: float = 1.0) -> nn.Dense:
    """A layer that starts by multiplying the scale of its input by `gain`."""
    initializer = nn.initializers.variance_scaling(gain**2, "fan_in", "normal")
    return nn.Dense(width, kernel_init=initializer)


class Generator(nn.Module):
    """G([z, y]): residual blocks, then tanh into the range of the CorrNN's codes.

    Each row is standardized ahead of a block and of the tanh. Without that the tanh can
    saturate early in training, and the generator never recovers.
    """

    hidden: int
    blocks: int
    width: int

    @nn.compact
    def __call__(
        self, z: Float[Array, "batch noise"], y: Float[Array, "batch features"]
    ) -> Float[Array, "batch width"]:
        h = dense(self.hidden)(z) + dense(self.hidden)(y)
        for _ in range(self.blocks):
            inner = nn.relu(dense(self.hidden, gain=2**0.5)(jax.nn.standardize(h)))
            h += dense(self.hidden, gain=0.5)(inner)
        return jnp.tanh(dense(self.width, gain=0.5)(jax.nn.standardize(h)))


class Discriminator(nn.Module):
    """The logit of D(x, mean of x | y).

    It comes in two parts. `embed` is linear, and reads only the few items that a set holds.
    `__call__` is the rest. Gradients are taken with respect to the narrow embedding, and
    `item_gradients` carries them back to the items.
    """

    items: int
    widths: tuple[int, ...]
    leaky_slope: float
    batch_size: int

    def setup(self) -> None:
        shape = (self.items, self.widths[0])
        self.item_kernel = self.param("item_kernel", nn.initializers.lecun_normal(), shape)

    def embed(self, x: Matrix) -> Float[Array, "batch width"]:
        return times(x, self.item_kernel, self.batch_size)

    def item_gradients(self, gradients: Float[Array, "rows width"]) -> Float[Array, "rows items"]:
        return gradients @ self.item_kernel.T

    @nn.compact
    def __call__(
        self, embedded: Float[Array, "batch width"], y: Float[Array, "batch features"]
    ) -> Float[Array, " batch"]:
        # Minibatch averaging: the mean of the embeddings is the embedding of the mean row.
        average = dense(self.widths[0], gain=0.1)(embedded.mean(0, keepdims=True))
        h = nn.leaky_relu(embedded + average + dense(self.widths[0])(y), self.leaky_slope)
        for width in self.widths[1:]:
            h = nn.leaky_relu(dense(width, gain=2**0.5)(h), self.leaky_slope)
        # The condition enters again as a projection (Miyato and Koyama, 2018).
        agreement = jnp.sum(h * dense(self.widths[-1], gain=0.1)(y), axis=-1)
        return dense(1)(h)[:, 0] + agreement
