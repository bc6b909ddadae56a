"""The networks put together: from noise and a condition to Dec(G([z, y]))."""

import dataclasses
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, PRNGKeyArray
from ml_collections import FrozenConfigDict

from cddgen.sets.methods.corrgan.corrnn import Encoder, decode, encode
from cddgen.sets.methods.corrgan.networks import Discriminator, Generator
from cddgen.training.batches import Packed, row_sums


class Condition(NamedTuple):
    """What is asked of each row: its labels, its number of items, and some of those items."""

    labels: Int[Array, "batch columns"]
    sizes: Int[Array, " batch"]
    given: Packed


def set_sizes(sets: Packed, batch_size: int) -> Int[Array, " batch"]:
    return row_sums(sets, jnp.ones(sets.ids.shape), batch_size).astype(int)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Gan:
    """The shapes of one model. It holds no arrays, so it can be a static argument of `jit`.

    Attributes:
        label_sizes: The number of values in each label column.
        max_size: The most items that a set is asked to hold.
    """

    config: FrozenConfigDict
    items: int
    label_sizes: tuple[int, ...]
    max_size: int
    batch_size: int

    @property
    def inputs(self) -> int:
        """The CorrNN reads the items and then each label, one-hot."""
        return self.items + sum(self.label_sizes)

    @property
    def encoder(self) -> Encoder:
        return Encoder(inputs=self.inputs, width=self.config.width, batch_size=self.batch_size)

    @property
    def generator(self) -> Generator:
        config = self.config
        return Generator(hidden=config.hidden, blocks=config.blocks, width=config.width)

    @property
    def discriminator(self) -> Discriminator:
        return Discriminator(
            items=self.items,
            widths=self.config.discriminator_widths,
            leaky_slope=self.config.leaky_slope,
            batch_size=self.batch_size,
        )

    def features(self, params: dict, condition: Condition) -> Float[Array, "batch features"]:
        """The y that both the generator and the discriminator are shown."""
        parts = [jnp.ones((self.batch_size, 1))]  # So that y has a width with no condition, too.
        for column, values in enumerate(self.label_sizes):
            parts.append(jax.nn.one_hot(condition.labels[:, column], values))
        if self.config.size_condition:
            parts.append(jax.nn.one_hot(condition.sizes, self.config.exact_sizes))
            parts.append(jnp.log1p(condition.sizes)[:, None])
        if self.config.given_share:
            # The pre-trained encoder sums up the given items, so rare ones have a meaning too.
            count = set_sizes(condition.given, self.batch_size)[:, None]
            parts.append(jnp.where(count > 0, encode(self.encoder, params, condition.given), 0))
            parts.append(jnp.log1p(count))
        return jnp.hstack(parts)

    def logits(
        self, params: dict, key: PRNGKeyArray, y: Float[Array, "batch features"]
    ) -> Float[Array, "batch items"]:
        """Dec(G([z, y])) before the sigmoid. A row's labels are those asked for, so they go."""
        z = jax.random.normal(key, (self.batch_size, self.config.noise))
        code = jnp.asarray(self.generator.apply({"params": params["generator"]}, z, y))
        item_decoder = jax.tree.map(lambda leaf: leaf[..., : self.items], params["decoder"])
        return decode({"decoder": item_decoder}, code)
