"""The logits of each head in turn, for rows whose size and labels are being drawn."""

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.layers import Context, Layers

ROW_MULTIPLE = 16  # BLAS rounds a few rows, or the last of an odd count, in other ways.


def filled_up(rows: Int[np.ndarray, " rows"]) -> Int[np.ndarray, " more"]:
    """Repeats the last row, so that a row's result does not depend on how many there are."""
    return np.pad(rows, (0, -len(rows) % ROW_MULTIPLE), mode="edge")


class HeadLogits:
    """Keeps what it has added up, so a call costs only the heads that changed since the last.

    Rows whose heads have all been the same form a group, which the network sees once.
    """

    def __init__(self, layers: Layers, given: Bool[np.ndarray, " items"], rows: int) -> None:
        self.layers = layers
        self.heads = np.full((rows, len(layers.network.head_sizes)), UNKNOWN)
        self.group_of_row = np.zeros(rows, int)
        self.groups = layers.context(layers.embed(given[None]), self.heads[:1])

    def __call__(
        self, heads: Int[np.ndarray, "rows heads"], head: int
    ) -> Float[np.ndarray, "rows values"]:
        changed = np.flatnonzero((heads != self.heads).any(axis=0))
        for column in changed.tolist():
            self.change(column, heads[:, column])
        return self.layers.heads.one(self.layers.code(self.groups), head)[self.group_of_row]

    def change(self, head: int, values: Int[np.ndarray, " rows"]) -> None:
        network, old_groups = self.layers.network, self.group_of_row
        keys = old_groups + (values - UNKNOWN) * (old_groups.max() + 1)
        _, first, self.group_of_row = np.unique(keys, return_index=True, return_inverse=True)
        first = filled_up(first)
        groups, before = (
            Context(*(own[old_groups[first]] for own in self.groups)),
            self.heads[first],
        )
        self.heads[:, head] = values
        after = self.heads[first]
        if head:
            table, label = self.layers.encoder.label_table, head - 1
            old, new = (network.label_rows(own[:, 1:])[:, label] for own in (before, after))
            groups = groups._replace(embedded=groups.embedded + (table[new] - table[old]))
        list_sizes = after[:, 1:][:, np.array(network.list_heads, int)]
        self.groups = groups._replace(size=after[:, 0], list_sizes=list_sizes)
