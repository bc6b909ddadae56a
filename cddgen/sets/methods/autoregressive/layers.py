"""The layers: an encoder, residual blocks and two decoders.

Each reads its weights from one flat dictionary, and computes with the library that they are of.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.arrays import AnyArray, add_to_first_columns, library_of, log_sigmoid
from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.network import Network

EARLY_GAIN, GAIN_GROWTH = 1.2, 2.0
USUALLY_LEFT = 2  # Of a list whose size is not known. The network learns to correct it.

# (deviation, *shape) -> random weights
type Normal = Callable[..., np.ndarray]


class Items(NamedTuple):
    """The part of a `Context` that comes from the known items."""

    embedded: Float[AnyArray, "rows width"]
    pair_sum: Float[AnyArray, "_ paired"]
    held: Int[AnyArray, " rows"]
    list_held: Int[AnyArray, "rows lists"]

    def repeated(self, count: int) -> "Items":
        return Items(*(own.repeat(count, axis=0) for own in self))


class Context(NamedTuple):
    """What is known of some rows. A size that is not known is UNKNOWN.

    Attributes:
        embedded: The sum of the embeddings of the known items and labels.
        shortcut: The sum of the labels' shortcuts.
        pair_sum: What the known items add to the logits of the commonest items.
        held: How many items are known.
        size: How many items the whole set has.
        list_held: How many are known of each list, if there are several.
        list_sizes: How many each of those lists has.
    """

    embedded: Float[AnyArray, "rows width"]
    shortcut: Float[AnyArray, "rows shortcut"]
    pair_sum: Float[AnyArray, "_ paired"]
    held: Int[AnyArray, " rows"]
    size: Int[AnyArray, " rows"]
    list_held: Int[AnyArray, "rows lists"]
    list_sizes: Int[AnyArray, "rows lists"]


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


def rms_norm(h: Float[AnyArray, "rows width"]) -> Float[AnyArray, "rows width"]:
    return h * ((h * h).mean(axis=-1, keepdims=True) + 1e-6) ** -0.5


@dataclasses.dataclass(frozen=True)
class Layer:
    network: Network
    params: dict


class Encoder(Layer):
    """Adds embeddings of the counts to those of the known items and labels."""

    def initial(self, normal: Normal) -> dict:
        network, width = self.network, self.network.width
        params = {
            "item_table": normal(0.1, network.items, width),
            "label_table": normal(0.1, sum(network.label_sizes) + 1, width),
            "count_table": normal(0.05, 3 * network.exact_counts + 4, width),
        }
        if self.basis.size:
            params["smooth_table"] = normal(0.1, self.basis.shape[1], width)
        if network.list_heads:
            params["list_count_table"] = normal(0.05, 4 * len(network.list_heads), width)
        return params

    @functools.cached_property
    def basis(self) -> Float[np.ndarray, "values features"]:
        network = self.network
        basis = smooth_basis(network.label_sizes, network.ordered, network.smooth_features)
        return np.pad(basis, ((1, 0), (0, 0)))

    @functools.cached_property
    def label_table(self) -> Float[AnyArray, "values width"]:
        table = self.params["label_table"]
        return table + self.basis @ self.params["smooth_table"] if self.basis.size else table

    def count_features(self, context: Context) -> Float[AnyArray, "rows features"]:
        """Small counts are one-hot. Larger ones are told apart by their logarithm alone."""
        xp, slots = library_of(context.embedded), self.network.exact_counts
        held, sized, size = context.held, context.size != UNKNOWN, xp.maximum(context.size, 0)
        # Slot 0 of the size and of what is left means that the size is not known.
        exact = xp.stack([held, sized * (size + 1), sized * (size - held + 1)], axis=-1)
        one_hot = xp.take(xp.eye(slots, dtype=np.float32), exact, axis=0, mode="clip")
        held_share = sized * held / xp.maximum(size, 1)
        smooth = xp.stack([xp.log1p(held), xp.log1p(size), held_share, sized], axis=-1)
        return xp.concatenate([one_hot.reshape(len(held), -1), smooth], axis=-1, dtype=np.float32)

    def list_features(self, context: Context) -> Float[AnyArray, "rows features"]:
        """Of a list that is complete, the items that it lacks are known too."""
        xp, held, sizes = library_of(context.embedded), context.list_held, context.list_sizes
        sized, left = sizes != UNKNOWN, xp.maximum(sizes - held, 0)
        features = [xp.log1p(held), xp.log1p(left), sized * (left == 0), sized * (left == 1)]
        return xp.concatenate(features, axis=-1, dtype=np.float32)

    def __call__(self, context: Context) -> Float[AnyArray, "rows width"]:
        h = context.embedded + self.count_features(context) @ self.params["count_table"]
        if self.network.list_heads:
            h += self.list_features(context) @ self.params["list_count_table"]
        return h


class ResidualBlocks(Layer):
    """Pre-norm MLP blocks. Their matrices are stacked, so that Muon updates them in one go."""

    def initial(self, normal: Normal) -> dict:
        width, hidden, blocks = self.network.width, self.network.hidden, self.network.blocks
        return {
            "expand": normal(width**-0.5, blocks, width, hidden),
            "expand_bias": normal(0, blocks, hidden),
            "contract": normal(0.3 * hidden**-0.5, blocks, hidden, width),
        }

    def __call__(self, h: Float[AnyArray, "rows width"]) -> Float[AnyArray, "rows width"]:
        expand, bias, contract = (self.params[own] for own in ("expand", "expand_bias", "contract"))
        for block in range(self.network.blocks):
            inner = rms_norm(h) @ expand[block] + bias[block, None]
            h = h + (inner * (inner > 0)) @ contract[block]
        return rms_norm(h)


class ItemDecoder(Layer):
    """The logits of one more item of the set, picked at random among those not yet known.

    They are read from the narrow code, with two shortcuts past it. One goes from the labels to
    every item. The other has a weight for each pair among the `paired` commonest items: a code
    cannot say that "eggs" and "large eggs", alike in all else, never meet.
    """

    def initial(self, normal: Normal) -> dict:
        network, values = self.network, sum(self.network.label_sizes)
        shortcut = min(values, network.label_shortcut)
        # One-hot while there is room, and random for the values after that.
        codes = normal(max(shortcut, 1) ** -0.5, values + 1, shortcut)
        codes[: shortcut + 1] = np.eye(shortcut + 1, shortcut, k=-1)
        return {
            "label_shortcut": codes,
            "pair_halves": normal(0, network.paired, network.paired),
            "item_kernel": normal(0.01, network.width + shortcut, network.items),
            "item_bias": normal(0, network.items),
        }

    @functools.cached_property
    def pair_table(self) -> Float[AnyArray, "paired paired"]:
        return self.params["pair_halves"] + self.params["pair_halves"].T

    def pair_gains(self, context: Context) -> Float[AnyArray, "rows 1"]:
        """Late in a row, an item that has not come is absent. So a pair then tells more."""
        xp, size = library_of(context.embedded), context.size
        if not self.network.list_heads:
            return xp.ones((len(size), 1), np.float32)
        share = xp.where(size == UNKNOWN, 0.5, context.held / xp.maximum(size, 1))
        return (EARLY_GAIN + GAIN_GROWTH * share[:, None] ** 2).astype(np.float32)

    def inputs(
        self, code: Float[AnyArray, "rows width"], context: Context
    ) -> Float[AnyArray, "rows fan_in"]:
        return library_of(code).concatenate([code, context.shortcut[: len(code)]], axis=1)

    def __call__(
        self, code: Float[AnyArray, "rows width"], context: Context
    ) -> Float[AnyArray, "rows items"]:
        """For the first rows of `context`.

        Several lists are short, and a row holds much of each. So there the weights give an
        item's odds of being in the set, and a strong pair cannot push its chance past one.
        """
        xp, network, rows = library_of(code), self.network, len(code)
        logits = self.inputs(code, context) @ self.params["item_kernel"]
        logits += xp.atleast_2d(self.params["item_bias"])
        if not network.list_heads:
            return add_to_first_columns(logits, context.pair_sum)
        logits = add_to_first_columns(logits, self.pair_gains(context)[:rows] * context.pair_sum)
        sizes, held = context.list_sizes[:rows], context.list_held[:rows]
        left = xp.where(sizes == UNKNOWN, USUALLY_LEFT, xp.maximum(sizes - held, 1))
        shifts = xp.log(left * len(network.list_heads)).astype(np.float32)
        return log_sigmoid(logits + shifts @ network.lists_of_all.T.astype(np.float32))


class HeadDecoder(Layer):
    """The logits of each head: the set's size, and then each label."""

    def initial(self, normal: Normal) -> dict:
        width, values = self.network.width, sum(self.network.head_sizes)
        params = {"head_kernel": normal(0.01, width, values), "head_bias": normal(0, values)}
        if self.basis.size:
            params["smooth_kernel"] = normal(0.01, width, self.basis.shape[1])
        return params

    @functools.cached_property
    def basis(self) -> Float[np.ndarray, "values features"]:
        network = self.network
        return smooth_basis(network.head_sizes, (0, *network.ordered), network.smooth_features)

    @functools.cached_property
    def kernel(self) -> Float[AnyArray, "width values"]:
        kernel = self.params["head_kernel"]
        return kernel + self.params["smooth_kernel"] @ self.basis.T if self.basis.size else kernel

    def one(self, code: Float[AnyArray, "rows width"], head: int) -> Float[AnyArray, "rows _"]:
        sizes = self.network.head_sizes
        own = slice(sum(sizes[:head]), sum(sizes[: head + 1]))
        return code @ self.kernel[:, own] + self.params["head_bias"][None, own]

    def __call__(self, code: Float[AnyArray, "rows width"]) -> list[Float[AnyArray, "rows _"]]:
        logits = code @ self.kernel + self.params["head_bias"][None]
        ends = np.cumsum(self.network.head_sizes)
        return list(library_of(code).split(logits, ends[:-1], axis=-1))


class Layers:
    """A network with its weights: from what is known of a row to the logits of the rest."""

    def __init__(self, network: Network, params: dict) -> None:
        self.network, self.params = network, params
        self.encoder, self.blocks = Encoder(network, params), ResidualBlocks(network, params)
        self.items, self.heads = ItemDecoder(network, params), HeadDecoder(network, params)

    def code(self, context: Context) -> Float[AnyArray, "rows width"]:
        """What the decoders read."""
        return self.blocks(self.encoder(context))

    def context(self, items: Items, heads: Int[AnyArray, "rows heads"]) -> Context:
        """`heads` holds each row's size, and then its labels."""
        labels = heads[:, 1:]
        rows = self.network.label_rows(labels)
        return Context(
            embedded=items.embedded + self.encoder.label_table[rows].sum(axis=1),
            shortcut=self.params["label_shortcut"][rows].sum(axis=1),
            pair_sum=items.pair_sum,
            held=items.held,
            size=heads[:, 0],
            list_held=items.list_held,
            list_sizes=labels[:, np.array(self.network.list_heads, int)],
        )

    def embed(self, held: Bool[np.ndarray, "rows items"]) -> Items:
        x = held.astype(np.float32)
        return Items(
            embedded=x @ self.params["item_table"],
            pair_sum=x[:, : self.network.paired] @ self.items.pair_table,
            held=held.sum(axis=1),
            list_held=held @ self.network.lists_of_all,
        )


def random_params(network: Network, seed: int) -> dict:
    rng, layers = np.random.default_rng(seed), Layers(network, {})

    def normal(deviation: float, *shape: int) -> np.ndarray:
        return rng.normal(0, deviation, shape).astype(np.float32)

    parts = layers.encoder, layers.blocks, layers.items, layers.heads
    return {name: value for part in parts for name, value in part.initial(normal).items()}
