"""The generator and the discriminator. The paper gives no sizes, so these follow medGAN."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from cddgen.sets.methods.corrgan.corrnn import GLOROT
from cddgen.training.batches import Packed, project


class Generator(nn.Module):
    """G([z, y]): residual blocks of dense, batch norm and ReLU, with tanh in the last."""

    width: int
    blocks: int

    @nn.compact
    def __call__(
        self, z: Float[Array, "batch noise"], y: Float[Array, "batch features"], training: bool
    ) -> Float[Array, "batch width"]:
        shortcut = z if z.shape[-1] == self.width else 0.0
        h = jnp.concatenate([z, y], axis=-1)
        for block in range(self.blocks):
            h = nn.Dense(self.width, use_bias=False, kernel_init=GLOROT)(h)
            h = nn.BatchNorm(use_running_average=not training, momentum=0.99)(h)
            h = shortcut = shortcut + (jnp.tanh(h) if block == self.blocks - 1 else nn.relu(h))
        return h


class Discriminator(nn.Module):
    """The logit of D(t, mean of t), for real and generated batches in one pass.

    The first layer's kernel is held in two halves. The mean is the same for every row of a
    batch, so its half is applied once rather than to each row.
    """

    inputs: int
    widths: tuple[int, ...]

    @nn.compact
    def __call__(
        self,
        fake: Float[Array, "batch inputs"],
        real: Packed | None = None,
        side: Float[Array, "batch side"] | None = None,
    ) -> Float[Array, "sources batch"]:
        """Returns a row for `fake`, then one for `real` if given. Both share `side`."""
        batch_size = len(fake)
        halves = nn.initializers.variance_scaling(0.5, "fan_avg", "uniform")
        row_kernel = self.param("row_kernel", halves, (self.inputs, self.widths[0]))
        mean_kernel = self.param("mean_kernel", halves, (self.inputs, self.widths[0]))
        rows, means = [fake @ row_kernel], [fake.mean(0)]
        if real is not None:
            rows.append(project(real, row_kernel, batch_size))
            shares = (real.rows < batch_size) / batch_size
            means.append(jnp.zeros(self.inputs).at[real.ids].add(shares))
        h = jnp.stack(rows) + (jnp.stack(means) @ mean_kernel)[:, None]
        h += self.param("bias", nn.initializers.zeros, (self.widths[0],))[None, None]
        if side is not None:
            h += nn.Dense(self.widths[0], use_bias=False, kernel_init=GLOROT)(side)[None]
        for width in (*self.widths[1:], 1):
            h = nn.Dense(width, kernel_init=GLOROT)(nn.relu(h))
        return h[..., 0]
