"""The network: from what is known of a row to the logits of the rest."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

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


class Network(nn.Module):
    """`sizes` is the number of set sizes that it tells apart, counting from 0."""

    items: int
    label_sizes: tuple[int, ...]
    sizes: int
    width: int
    hidden: int
    blocks: int
    paired: int
    label_shortcut: int
    exact_counts: int

    def setup(self) -> None:
        items, label_sizes, width = self.items, self.label_sizes, self.width
        self.encoder = Encoder(items, label_sizes, width, self.exact_counts)
        self.residual_blocks = ResidualBlocks(width, self.hidden, self.blocks)
        self.item_decoder = ItemDecoder(items, label_sizes, width, self.paired, self.label_shortcut)
        self.head_decoder = HeadDecoder(width, (self.sizes, *label_sizes))
        # Saved models and checkpoints hold all the parameters in one flat dictionary.
        for layer in self.layers():
            nn.share_scope(self, layer)

    def layers(self) -> tuple[nn.Module, ...]:
        return self.encoder, self.residual_blocks, self.item_decoder, self.head_decoder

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
    items = len(schema.items)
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
    )


def saved_network(config: ConfigDict, schema: Schema, params: dict) -> Network:
    return network_for(config, schema, len(params["head_bias"]) - sum(schema.label_sizes))
