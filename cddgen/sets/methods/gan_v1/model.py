"""The networks put together: Dec(G([z, y])), and its output as a set."""

import dataclasses

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.records.schema import Schema
from cddgen.sets.methods.corrgan.corrnn import Encoder, decode
from cddgen.sets.methods.gan_v1.networks import Discriminator, Generator
from cddgen.training.batches import Packed, densify, row_sums, select

EXACT_SIZES = 16  # Larger sizes are told apart by their logarithm alone.


@dataclasses.dataclass(frozen=True, kw_only=True)
class Gan:
    """A row is t = [x, y]: `items` columns to generate, then `conditions` that are given."""

    config: FrozenConfigDict
    items: int
    conditions: int
    max_size: int

    @property
    def inputs(self) -> int:
        return self.items + self.conditions

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.inputs, self.config.width, self.config.batch_size)

    @property
    def generator(self) -> Generator:
        return Generator(self.config.width, self.config.blocks)

    @property
    def discriminator(self) -> Discriminator:
        return Discriminator(self.inputs, self.config.discriminator_widths)

    @property
    def posterior(self) -> nn.Dense:
        """Maps a row's code to the mean and log-variance of its z, in the warm-up."""
        return nn.Dense(2 * self.config.noise, kernel_init=nn.initializers.normal(0.01))

    def given(self, t: Packed) -> tuple[Float[Array, "batch conditions"], Int[Array, " batch"]]:
        """The second view and the number of items of each real row."""
        rows, in_y = self.config.batch_size, t.ids >= self.items
        sizes = row_sums(t, jnp.asarray(~in_y, jnp.int32), rows)
        if not self.conditions:
            return jnp.zeros((rows, 0)), sizes
        y = select(t._replace(ids=jnp.maximum(t.ids - self.items, 0)), jnp.asarray(in_y))
        return densify(y, rows, self.conditions), sizes

    def condition(
        self, y: Float[Array, "batch conditions"], sizes: Int[Array, " batch"]
    ) -> Float[Array, "batch features"]:
        if not self.config.size_condition:
            return y
        exact = jax.nn.one_hot(sizes, EXACT_SIZES)
        return jnp.concatenate([y, exact, jnp.log1p(sizes)[:, None]], axis=-1)

    def noise(self, key: PRNGKeyArray, rows: int) -> Float[Array, "batch noise"]:
        return jax.random.normal(key, (rows, self.config.noise))

    def logits(
        self, params: dict, stats: dict, z: Array, condition: Array, *, training: bool
    ) -> tuple[Float[Array, "batch inputs"], dict]:
        """Dec(G([z, y])) before the sigmoid, and the generator's new batch statistics."""
        variables = {"params": params["generator"], "batch_stats": stats}
        code, new = self.generator.apply(variables, z, condition, training, mutable="batch_stats")
        return decode(params, jnp.asarray(code)), new["batch_stats"]

    def discretize(
        self, key: PRNGKeyArray, logits: Float[Array, "batch items"], sizes: Int[Array, " batch"]
    ) -> Bool[Array, "batch items"]:
        """Rounds at a half, as published, or takes the top `size` of logits plus noise."""
        if not self.config.top_size:
            return logits > 0
        best = jax.lax.top_k(logits + jax.random.logistic(key, logits.shape), self.max_size)[1]
        wanted = jnp.arange(self.max_size)[None] < sizes[:, None]
        return jnp.zeros(logits.shape, bool).at[jnp.arange(len(best))[:, None], best].set(wanted)

    def generate(
        self, weights: dict, key: PRNGKeyArray, y: Array, sizes: Array
    ) -> Bool[Array, "batch items"]:
        z_key, item_key = jax.random.split(key)
        z, condition = self.noise(z_key, len(y)), self.condition(y, sizes)
        logits, _ = self.logits(weights, weights["stats"], z, condition, training=False)
        return self.discretize(item_key, logits[:, : self.items], sizes)


def for_table(config: ConfigDict, schema: Schema, conditions: dict) -> Gan:
    """The GAN whose second view is a table's labels."""
    return Gan(
        config=FrozenConfigDict(config),
        items=len(schema.items),
        conditions=sum(schema.label_sizes),
        max_size=int(conditions["sizes"].max()),
    )
