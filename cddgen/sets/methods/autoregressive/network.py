"""The network: from what is known of a row to the logits of the rest."""

import itertools

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.records.derived import ListSize
from cddgen.records.drafts import head_order
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Schema
from cddgen.sets.methods.autoregressive.layers import (
    Context,
    Encoder,
    HeadDecoder,
    ItemDecoder,
    ResidualBlocks,
)

IMPOSSIBLE = -1e6  # The logit of what cannot be. With -inf, a row of every item would give NaN.
EARLY_GAIN, GAIN_GROWTH = 1.2, 2.0
USUALLY_LEFT = 2  # Of a list whose size is not known. The network learns to correct it.


class Network(nn.Module):
    """A row's items are one set, whichever lists they are of.

    Attributes:
        sizes: The number of set sizes that it tells apart, counting from 0.
        ordered: How many of each label's values stand in an order.
        list_starts: The first item of each list, if there are several.
        list_heads: The labels that hold those lists' sizes.
        head_order: The labels in the order in which they are drawn, if nothing is given. It is
            empty where a row is only a set, with one label at most.
    """

    items: int
    label_sizes: tuple[int, ...]
    sizes: int
    width: int
    hidden: int
    blocks: int
    paired: int
    label_shortcut: int
    exact_counts: int
    ordered: tuple[int, ...] = ()
    smooth_features: int = 0
    list_starts: tuple[int, ...] = ()
    list_heads: tuple[int, ...] = ()
    head_order: tuple[int, ...] = ()

    def setup(self) -> None:
        items, label_sizes, width = self.items, self.label_sizes, self.width
        self.encoder = Encoder(
            items,
            label_sizes,
            width,
            self.exact_counts,
            self.ordered,
            self.smooth_features,
            self.list_heads,
        )
        self.residual_blocks = ResidualBlocks(width, self.hidden, self.blocks)
        self.item_decoder = ItemDecoder(items, label_sizes, width, self.paired, self.label_shortcut)
        self.head_decoder = HeadDecoder(
            width, (self.sizes, *label_sizes), (0, *self.ordered), self.smooth_features
        )
        # Saved models and checkpoints hold all the parameters in one flat dictionary.
        for layer in self.layers():
            nn.share_scope(self, layer)

    def layers(self) -> tuple[nn.Module, ...]:
        return self.encoder, self.residual_blocks, self.item_decoder, self.head_decoder

    @nn.nowrap
    def lists_of(self, items: Int[Array | np.ndarray, " entries"]) -> Int[Array, "entries lists"]:
        """One-hot, with a column for each of several lists."""
        lists = jnp.sum(items[:, None] >= jnp.array([self.list_starts], int), axis=1) - 1
        return jax.nn.one_hot(lists, len(self.list_starts), dtype=int)

    @nn.nowrap
    def list_totals(self, logits: Float[Array, "rows items"]) -> Float[Array, "rows lists"]:
        parts = jnp.split(logits, self.list_starts[1:], axis=1)
        return jnp.stack([jax.nn.logsumexp(part, axis=1) for part in parts], axis=1)

    @nn.nowrap
    def for_each_item(self, values: Float[Array, "rows lists"]) -> Float[Array, "rows items"]:
        widths = np.diff([*self.list_starts, self.items])
        return jnp.repeat(values, widths, axis=1, total_repeat_length=self.items)

    @nn.nowrap
    def pair_gains(
        self, held: Int[Array, " rows"], size: Int[Array, " rows"]
    ) -> Float[Array, "rows 1"]:
        """Late in a row, an item that has not come is absent. So a pair then tells more."""
        share = jnp.where(size == UNKNOWN, 0.5, held / jnp.maximum(size, 1))
        gains = EARLY_GAIN + GAIN_GROWTH * share[:, None] ** 2
        return gains if self.list_heads else jnp.ones_like(gains)

    def item_logits(
        self, code: Float[Array, "rows width"], context: Context
    ) -> Float[Array, "rows items"]:
        """The logits of one more item, for the first rows of `context`.

        Several lists are short, and a row holds much of each. So there the decoder gives an
        item's odds of being in the set, and a strong pair cannot push its chance past one.
        """
        labels, held = context.labels[: len(code)], context.list_held[: len(code)]
        if not self.list_heads:
            return self.item_decoder(code, labels, context.pair_sum)
        gains = self.pair_gains(context.held, context.size)[: len(code)]
        logits = self.item_decoder(code, labels, gains * context.pair_sum)
        sizes = labels[:, self.list_heads]
        left = jnp.where(sizes == UNKNOWN, USUALLY_LEFT, jnp.maximum(sizes - held, 1))
        return nn.log_sigmoid(logits + self.for_each_item(jnp.log(left * len(self.list_heads))))

    def create_parameters(self) -> None:
        """For `init`. A layer makes its parameters when one of them is first read."""
        _ = self.encoder.item_table, self.residual_blocks.expand
        _ = self.item_decoder.kernel, self.head_decoder.kernel

    def context(self, held: Bool[Array, "#rows items"], heads: Int[Array, "rows heads"]) -> Context:
        """`heads` holds each row's size, then its labels. One row of `held` can serve them all."""

        def for_each_row(values: Array) -> Array:
            return jnp.broadcast_to(values, (len(heads), *values.shape[1:]))

        x = held.astype(float)
        return Context(
            item_sum=for_each_row(x @ self.encoder.item_table),
            pair_sum=for_each_row(x[:, : self.paired] @ self.item_decoder.pair_table()),
            held=for_each_row(held.sum(axis=1)),
            size=heads[:, 0],
            labels=heads[:, 1:],
            list_held=for_each_row(held.astype(int) @ self.lists_of(jnp.arange(self.items))),
        )

    def __call__(self, context: Context) -> Float[Array, "rows width"]:
        """The code that the decoders read."""
        return self.residual_blocks(self.encoder(context))

    def heads_given_size(self, size: Int[Array, " rows"]) -> list[Float[Array, "rows _"]]:
        """The heads' logits where no item and no label is known."""
        labels = jnp.full((len(size), len(self.label_sizes)), UNKNOWN)
        no_items = jnp.zeros((1, self.items), bool)
        return self.head_decoder(self(self.context(no_items, jnp.column_stack([size, labels]))))


def network_for(config: ConfigDict, schema: Schema, sizes: int) -> Network:
    items, list_heads = len(schema.items), [head for head, _ in schema.heads_of(ListSize)]
    is_table = config.table_views and (len(schema.label_sizes) > 1 or not items)
    starts = itertools.accumulate(schema.list_sizes[:-1], initial=0)
    return Network(
        items=items,
        label_sizes=schema.label_sizes,
        sizes=sizes,
        width=config.width,
        hidden=config.hidden,
        blocks=config.blocks,
        paired=min(config.paired_items, items),
        label_shortcut=config.label_shortcut,
        exact_counts=config.exact_counts,
        ordered=schema.ordered_sizes,
        smooth_features=config.smooth_features,
        list_starts=tuple(starts) if list_heads else (),
        list_heads=tuple(list_heads),
        head_order=tuple(head_order(schema)) if is_table else (),
    )


def saved_network(config: ConfigDict, schema: Schema, params: dict) -> Network:
    blocks, width, hidden = params["expand"].shape
    network = network_for(config, schema, len(params["head_bias"]) - sum(schema.label_sizes))
    paired = len(params["pair_halves"])
    return network.clone(blocks=blocks, width=width, hidden=hidden, paired=paired)
