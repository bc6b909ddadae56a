"""The network's shape, which follows from the settings and the data. `layers.py` computes."""

import dataclasses
import functools
import itertools

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.arrays import AnyArray, library_of
from cddgen.records.derived import ListSize
from cddgen.records.drafts import head_order
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Schema

IMPOSSIBLE = -1e6  # The logit of what cannot be. With -inf, a row of every item would give NaN.


@dataclasses.dataclass(frozen=True, kw_only=True)
class Network:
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

    @property
    def head_sizes(self) -> tuple[int, ...]:
        """The heads are the set's size, and then each label."""
        return self.sizes, *self.label_sizes

    def label_rows(self, labels: Int[AnyArray, "rows columns"]) -> Int[AnyArray, "rows columns"]:
        """Where a table of all the labels' values has these. Row 0 is for one that is not known."""
        first_rows = np.cumsum([1, *self.label_sizes])[:-1]
        return library_of(labels).where(labels == UNKNOWN, 0, labels + first_rows[None])

    def lists_of(self, items: Int[AnyArray, " entries"]) -> Int[AnyArray, "entries lists"]:
        """One-hot, with a column for each of several lists."""
        edges = np.array([[*self.list_starts, self.items]], np.int32)
        is_own = (items[:, None] >= edges[:, :-1]) & (items[:, None] < edges[:, 1:])
        return is_own.astype(np.int32)

    @functools.cached_property
    def lists_of_all(self) -> Int[np.ndarray, "items lists"]:
        return self.lists_of(np.arange(self.items))

    def by_list(self, values: Float[AnyArray, "rows items"]) -> list[Float[AnyArray, "rows _"]]:
        return list(library_of(values).split(values, self.list_starts[1:], axis=1))


def is_table(config: ConfigDict, schema: Schema) -> bool:
    return bool(config.table_views) and (len(schema.label_sizes) > 1 or not schema.items)


def network_for(config: ConfigDict, schema: Schema, sizes: int) -> Network:
    items, list_heads = len(schema.items), [head for head, _ in schema.heads_of(ListSize)]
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
        head_order=tuple(head_order(schema)) if is_table(config, schema) else (),
    )


def saved_network(config: ConfigDict, schema: Schema, params: dict) -> Network:
    blocks, width, hidden = params["expand"].shape
    network = network_for(config, schema, len(params["head_bias"]) - sum(schema.label_sizes))
    paired = len(params["pair_halves"])
    return dataclasses.replace(network, blocks=blocks, width=width, hidden=hidden, paired=paired)
