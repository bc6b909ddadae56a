"""The network's own probabilities of what a set lacks, and of its labels."""

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.arrays import softmax
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive.layers import Layers
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, saved_network
from cddgen.sets.methods.autoregressive.sizes import possible_sizes, reveal_log_probs
from cddgen.sets.methods.method import Probabilities


def expected_missing(
    size_logits: Float[np.ndarray, "rows sizes"], held: Int[np.ndarray, " rows"]
) -> Float[np.ndarray, "rows 1"]:
    """How many more items a set is expected to have, if `held` of them were revealed."""
    sizes = size_logits.shape[-1]
    shares = softmax(possible_sizes(size_logits + reveal_log_probs(held, sizes), held))
    missing = np.maximum(np.arange(sizes) - held[:, None], 0)
    return np.sum(shares * missing, axis=1, keepdims=True, dtype=np.float32)


class Adviser:
    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.layers = Layers(saved_network(config, schema, arrays["params"]), arrays["params"])
        self.columns = len(schema.labels)

    def probabilities(self, queries: Rows) -> Probabilities:
        layers, held = self.layers, queries.sets.dense()
        known = layers.embed(held)
        heads = np.full((len(held), len(layers.network.head_sizes)), UNKNOWN)
        _, *label_logits = layers.heads(layers.code(layers.context(known, heads)))

        # A query is a part of a row, so the heads that derive from the whole are not known.
        heads[:, 1 : 1 + self.columns] = queries.labels[:, : self.columns]
        context = layers.context(known, heads)
        code = layers.code(context)
        next_item = softmax(np.where(held, IMPOSSIBLE, layers.items(code, context)))
        # The chances of all items add up to the number that the set is expected to lack.
        missing = expected_missing(layers.heads.one(code, 0), context.held)
        items = np.maximum(missing, 1e-6) * next_item
        return Probabilities(items, list(map(softmax, label_logits[: self.columns])))
