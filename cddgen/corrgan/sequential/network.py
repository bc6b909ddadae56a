"""Encoder, generator and decoder: from what is known of a row to the odds of the rest."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.data.schema import Schema

IMPOSSIBLE = -1e6  # Not -inf: a row that holds every item would give NaN.
LABEL_SHORTCUT = 32
EXACT_COUNTS = 16  # Larger counts are told apart by their logarithm alone.


class Known(NamedTuple):
    """What is known of some rows, each of which has `held` items so far. A size or a label
    that is not known is -1.
    """

    item_sum: Float[Array, "rows width"]
    pair_sum: Float[Array, "rows paired"]
    held: Int[Array, " rows"]
    size: Int[Array, " rows"]
    labels: Int[Array, "rows columns"]


class Network(nn.Module):
    """The odds of an item are read from a narrow code, with two shortcuts past it.

    One goes from the labels to every item. The other has a weight for each pair among the
    `paired` commonest items: a code cannot say that "eggs" and "large eggs", alike in all else,
    never meet. `sizes` is the number of set sizes that it tells apart, counting from 0.
    """

    items: int
    label_sizes: tuple[int, ...]
    sizes: int
    width: int
    hidden: int
    blocks: int
    paired: int

    def setup(self) -> None:
        def table(name: str, scale: float, *shape: int) -> Array:
            return self.param(name, nn.initializers.normal(scale), shape)

        def zeros(name: str, *shape: int) -> Array:
            return self.param(name, nn.initializers.zeros, shape)

        width, hidden, blocks = self.width, self.hidden, self.blocks
        values = sum(self.label_sizes)
        self.item_table = table("item_table", 0.1, self.items, width)
        self.label_table = table("label_table", 0.1, values + 1, width)
        self.count_table = table("count_table", 0.05, 3 * EXACT_COUNTS + 4, width)
        self.expand = table("expand", width**-0.5, blocks, width, hidden)
        self.expand_bias = zeros("expand_bias", blocks, hidden)
        self.contract = table("contract", 0.3 * hidden**-0.5, blocks, hidden, width)
        shortcut = min(values, LABEL_SHORTCUT)
        self.label_shortcut = self.param("label_shortcut", label_codes, (values + 1, shortcut))
        self.pair_halves = zeros("pair_halves", self.paired, self.paired)
        self.item_kernel = table("item_kernel", 0.01, width + shortcut, self.items)
        self.item_bias = zeros("item_bias", self.items)
        self.head_kernel = table("head_kernel", 0.01, width, self.sizes + values)
        self.head_bias = zeros("head_bias", self.sizes + values)

    def label_sum(self, table: Array, labels: Int[Array, "rows columns"]) -> Float[Array, "rows _"]:
        """Row 0 of the table stands for a label that is not known."""
        firsts = np.cumsum([1, *self.label_sizes])[:-1]
        return table[jnp.where(labels < 0, 0, labels + firsts[None])].sum(axis=1)

    def pair_table(self) -> Float[Array, "paired paired"]:
        return self.pair_halves + self.pair_halves.T

    def knowing(self, held: Bool[Array, "#rows items"], heads: Int[Array, "rows heads"]) -> Known:
        """`heads` holds each row's size, then its labels. One row of `held` can serve them all."""
        x = held.astype(float)
        sums = x @ self.item_table, x[:, : self.paired] @ self.pair_table(), held.sum(axis=1)
        item_sum, pair_sum, count = (jnp.broadcast_to(s, (len(heads), *s.shape[1:])) for s in sums)
        return Known(item_sum, pair_sum, count, size=heads[:, 0], labels=heads[:, 1:])

    def encode(self, known: Known) -> Float[Array, "rows width"]:
        """Equation 2's Wx + Vy, with what is known of the set's size in place of b."""
        count, sized = known.held, known.size >= 0
        size = jnp.maximum(known.size, 0)
        exact = jnp.stack([count, known.size + 1, sized * (size - count + 1)], axis=-1)
        exact = jax.nn.one_hot(jnp.clip(exact, 0, EXACT_COUNTS - 1), EXACT_COUNTS)
        share = sized * count / jnp.maximum(size, 1)
        smooth = jnp.stack([jnp.log1p(count), jnp.log1p(size), share, sized], axis=-1)
        counts = jnp.concatenate([exact.reshape(len(count), -1), smooth], axis=-1)
        return (
            known.item_sum
            + self.label_sum(self.label_table, known.labels)
            + counts @ self.count_table
        )

    def __call__(self, known: Known) -> Float[Array, "rows width"]:
        """The code that the three decoders read."""
        h = self.encode(known)
        for block in range(self.blocks):
            inner = nn.relu(normalized(h) @ self.expand[block] + self.expand_bias[block, None])
            h += inner @ self.contract[block]
        return normalized(h)

    def heads_given_size(self, size: Int[Array, " rows"]) -> list[Float[Array, "rows _"]]:
        """`head_logits` where no item and no label is known."""
        heads = jnp.pad(size[:, None], ((0, 0), (0, len(self.label_sizes))), constant_values=-1)
        return self.head_logits(self(self.knowing(jnp.zeros((1, self.items), bool), heads)))

    def item_logits(
        self, code: Float[Array, "rows width"], known: Known
    ) -> Float[Array, "rows items"]:
        """For one more item of the set, picked at random among those not yet known."""
        code = jnp.concatenate([code, self.label_sum(self.label_shortcut, known.labels)], axis=1)
        pairs = jnp.pad(known.pair_sum, ((0, 0), (0, self.items - self.paired)))
        return code @ self.item_kernel + self.item_bias[None] + pairs

    def head_logits(self, code: Float[Array, "rows width"]) -> list[Float[Array, "rows _"]]:
        """For the size of the sets that hold the known items, then for each label."""
        logits = code @ self.head_kernel + self.head_bias[None]
        return jnp.split(logits, np.cumsum([self.sizes, *self.label_sizes])[:-1], axis=-1)


def label_codes(key: PRNGKeyArray, shape: tuple[int, int]) -> Float[Array, "values shortcut"]:
    """One-hot while there is room, and random for the values after that."""
    random = jax.random.normal(key, shape) / max(shape[1], 1) ** 0.5
    return jnp.where(jnp.arange(shape[0])[:, None] <= shape[1], jnp.eye(*shape, k=-1), random)


def normalized(h: Float[Array, "rows width"]) -> Float[Array, "rows width"]:
    return h * jax.lax.rsqrt(jnp.mean(h * h, axis=-1, keepdims=True) + 1e-6)


def possible_sizes(
    logits: Float[Array, "rows sizes"], count: Int[Array, " rows"]
) -> Float[Array, "rows sizes"]:
    """Rules out the sizes below `count`. The largest size stands for all above it too."""
    largest = logits.shape[-1] - 1
    return jnp.where(
        jnp.arange(largest + 1)[None] < jnp.minimum(count, largest)[:, None], 2 * IMPOSSIBLE, logits
    )


def reveal_log_odds(count: Int[Array, " rows"], sizes: int) -> Float[Array, "rows sizes"]:
    """The log chance, for a set of each size n, that just these k of its items are revealed.

    Training reveals a share of a set that is uniform in [0, 1], so that chance is
    1 / ((n + 1) C(n, k)). Added to the size logits there, and left out when sampling, it makes
    them describe all the sets that hold the given items. The k! is the same for every n.
    """
    n = jnp.arange(sizes, dtype=float)[None]
    log_factorial = jax.lax.lgamma
    return log_factorial(jnp.maximum(n - count[:, None], 0) + 1) - log_factorial(n + 2)


def network_for(config: ConfigDict, schema: Schema, sizes: int) -> Network:
    items = len(schema.items)
    return Network(
        items=items,
        label_sizes=schema.label_sizes,
        sizes=sizes,
        width=config.width,
        hidden=config.hidden,
        blocks=config.blocks,
        paired=min(config.paired_items, items),
    )


def saved_network(config: ConfigDict, schema: Schema, params: dict) -> Network:
    return network_for(config, schema, len(params["head_bias"]) - sum(schema.label_sizes))
