"""The layers of the network: an encoder, residual blocks and two decoders."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from flax.linen.initializers import normal, zeros
from jaxtyping import Array, Float, Int, PRNGKeyArray

from cddgen.records.labels import UNKNOWN


class Context(NamedTuple):
    """What is known of some rows. A size or a label that is not known is UNKNOWN.

    Attributes:
        item_sum: The sum of the known items' embeddings.
        pair_sum: What the known items add to the logits of the commonest items.
        held: How many items are known.
        size: How many items the whole set has.
        list_held: How many are known of each list, if there are several.
    """

    item_sum: Float[Array, "rows width"]
    pair_sum: Float[Array, "_ paired"]
    held: Int[Array, " rows"]
    size: Int[Array, " rows"]
    labels: Int[Array, "rows columns"]
    list_held: Int[Array, "rows lists"]


def smooth_basis(
    label_sizes: tuple[int, ...], ordered: tuple[int, ...], features: int
) -> Float[np.ndarray, "values features"]:
    """Cosines over each head's ordered values, through which neighbours share what is learnt."""
    heads = [head for head, count in enumerate(ordered) if count > 2]
    basis = np.zeros((sum(label_sizes), len(heads), features), np.float32)
    frequencies = np.arange(1, features + 1)
    for place, head in enumerate(heads):
        first, count = sum(label_sizes[:head]), ordered[head]
        angles = np.pi * np.outer((np.arange(count) + 0.5) / count, frequencies)
        basis[first : first + count, place] = np.cos(angles) / np.sqrt(frequencies)
    return basis.reshape(len(basis), len(heads) * features)


def embed_labels(
    table: Float[Array, "values width"],
    label_sizes: tuple[int, ...],
    labels: Int[Array, "rows columns"],
) -> Float[Array, "rows width"]:
    """Sums a row of `table` for each label. Row 0 stands for a label that is not known."""
    first_rows = np.cumsum([1, *label_sizes])[:-1]
    return table[jnp.where(labels == UNKNOWN, 0, labels + first_rows[None])].sum(axis=1)


def rms_norm(h: Float[Array, "rows width"]) -> Float[Array, "rows width"]:
    return h * jax.lax.rsqrt(jnp.mean(h * h, axis=-1, keepdims=True) + 1e-6)


class Encoder(nn.Module):
    """Adds up embeddings of the known items, the known labels and the counts.

    `list_heads` are the labels that hold the sizes of several lists.
    """

    items: int
    label_sizes: tuple[int, ...]
    width: int
    exact_counts: int
    ordered: tuple[int, ...]
    smooth_features: int
    list_heads: tuple[int, ...]

    def setup(self) -> None:
        values, count_features = sum(self.label_sizes) + 1, 3 * self.exact_counts + 4
        self.item_table = self.param("item_table", normal(0.1), (self.items, self.width))
        self.label_table = self.param("label_table", normal(0.1), (values, self.width))
        self.count_table = self.param("count_table", normal(0.05), (count_features, self.width))
        self.basis = smooth_basis(self.label_sizes, self.ordered, self.smooth_features)
        if self.basis.size:
            shape = (self.basis.shape[1], self.width)
            self.smooth_table = self.param("smooth_table", normal(0.1), shape)
        if self.list_heads:
            shape = (len(self.list_heads) * 4, self.width)
            self.list_count_table = self.param("list_count_table", normal(0.05), shape)

    def count_features(self, context: Context) -> Float[Array, "rows features"]:
        """Small counts are one-hot. Larger ones are told apart by their logarithm alone."""
        held, sized, size = context.held, context.size != UNKNOWN, jnp.maximum(context.size, 0)
        # Slot 0 of the size and of what is left means that the size is not known.
        exact = jnp.stack([held, sized * (size + 1), sized * (size - held + 1)], axis=-1)
        one_hot = jax.nn.one_hot(jnp.clip(exact, 0, self.exact_counts - 1), self.exact_counts)
        held_share = sized * held / jnp.maximum(size, 1)
        smooth = jnp.stack([jnp.log1p(held), jnp.log1p(size), held_share, sized], axis=-1)
        return jnp.concatenate([one_hot.reshape(len(held), -1), smooth], axis=-1)

    def list_features(self, context: Context) -> Float[Array, "rows features"]:
        """Of a list that is complete, the items that it lacks are known too."""
        held, sizes = context.list_held, context.labels[:, self.list_heads]
        sized, left = sizes != UNKNOWN, jnp.maximum(sizes - held, 0)
        features = [jnp.log1p(held), jnp.log1p(left), sized * (left == 0), sized * (left == 1)]
        return jnp.concatenate(features, axis=-1)

    def __call__(self, context: Context) -> Float[Array, "rows width"]:
        table = self.label_table
        if self.basis.size:
            table += jnp.pad(self.basis @ self.smooth_table, ((1, 0), (0, 0)))
        labels = embed_labels(table, self.label_sizes, context.labels)
        h = context.item_sum + labels + self.count_features(context) @ self.count_table
        return h + self.list_features(context) @ self.list_count_table if self.list_heads else h


class ResidualBlocks(nn.Module):
    """Pre-norm MLP blocks. Their matrices are stacked, so that Muon updates them in one go."""

    width: int
    hidden: int
    blocks: int

    def setup(self) -> None:
        width, hidden, blocks = self.width, self.hidden, self.blocks
        self.expand = self.param("expand", normal(width**-0.5), (blocks, width, hidden))
        self.expand_bias = self.param("expand_bias", zeros, (blocks, hidden))
        self.contract = self.param("contract", normal(0.3 * hidden**-0.5), (blocks, hidden, width))

    def __call__(self, h: Float[Array, "rows width"]) -> Float[Array, "rows width"]:
        for block in range(self.blocks):
            inner = nn.relu(rms_norm(h) @ self.expand[block] + self.expand_bias[block, None])
            h += inner @ self.contract[block]
        return rms_norm(h)


def label_codes(key: PRNGKeyArray, shape: tuple[int, int]) -> Float[Array, "values shortcut"]:
    """One-hot while there is room, and random for the values after that."""
    values, shortcut = shape
    random = jax.random.normal(key, shape) / max(shortcut, 1) ** 0.5
    return jnp.where(jnp.arange(values)[:, None] <= shortcut, jnp.eye(*shape, k=-1), random)


class ItemDecoder(nn.Module):
    """The logits of one more item of the set, picked at random among those not yet known.

    They are read from the narrow code, with two shortcuts past it. One goes from the labels to
    every item. The other has a weight for each pair among the `paired` commonest items: a code
    cannot say that "eggs" and "large eggs", alike in all else, never meet.
    """

    items: int
    label_sizes: tuple[int, ...]
    width: int
    paired: int
    max_shortcut: int

    def setup(self) -> None:
        values = sum(self.label_sizes)
        shortcut = min(values, self.max_shortcut)
        self.label_shortcut = self.param("label_shortcut", label_codes, (values + 1, shortcut))
        self.pair_halves = self.param("pair_halves", zeros, (self.paired, self.paired))
        self.kernel = self.param("item_kernel", normal(0.01), (self.width + shortcut, self.items))
        self.bias = self.param("item_bias", zeros, (self.items,))

    def pair_table(self) -> Float[Array, "paired paired"]:
        return self.pair_halves + self.pair_halves.T

    def __call__(
        self,
        code: Float[Array, "rows width"],
        labels: Int[Array, "rows columns"],
        pair_sum: Float[Array, "rows paired"],
    ) -> Float[Array, "rows items"]:
        shortcut = embed_labels(self.label_shortcut, self.label_sizes, labels)
        pairs = jnp.pad(pair_sum, ((0, 0), (0, self.items - self.paired)))
        return jnp.concatenate([code, shortcut], axis=1) @ self.kernel + self.bias[None] + pairs


class HeadDecoder(nn.Module):
    """The logits of each head: the set's size, and then each label."""

    width: int
    head_sizes: tuple[int, ...]
    ordered: tuple[int, ...]
    smooth_features: int

    def setup(self) -> None:
        self.kernel = self.param("head_kernel", normal(0.01), (self.width, sum(self.head_sizes)))
        self.bias = self.param("head_bias", zeros, (sum(self.head_sizes),))
        self.basis = smooth_basis(self.head_sizes, self.ordered, self.smooth_features)
        if self.basis.size:
            shape = (self.width, self.basis.shape[1])
            self.smooth_kernel = self.param("smooth_kernel", normal(0.01), shape)

    def __call__(self, code: Float[Array, "rows width"]) -> list[Float[Array, "rows _"]]:
        kernel = self.kernel + self.smooth_kernel @ self.basis.T if self.basis.size else self.kernel
        logits = code @ kernel + self.bias[None]
        return jnp.split(logits, np.cumsum(self.head_sizes)[:-1], axis=-1)
