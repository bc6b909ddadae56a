"""The network's own probabilities of what a set lacks, and of its labels."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network, saved_network
from cddgen.sets.methods.autoregressive.sizes import possible_sizes, reveal_log_probs
from cddgen.sets.methods.method import Probabilities


def expected_missing(
    size_logits: Float[Array, "rows sizes"], held: Int[Array, " rows"]
) -> Float[Array, "rows 1"]:
    """How many more items a set is expected to have, if `held` of them were revealed."""
    sizes = size_logits.shape[-1]
    shares = jax.nn.softmax(possible_sizes(size_logits + reveal_log_probs(held, sizes), held))
    missing = jnp.maximum(jnp.arange(sizes)[None] - held[:, None], 0)
    return jnp.sum(shares * missing, axis=1, keepdims=True)


@functools.partial(jax.jit, static_argnums=0)
def tile_probabilities(
    network: Network,
    params: dict,
    held: Bool[Array, "rows items"],
    labels: Int[Array, "rows columns"],
) -> tuple[Float[Array, "rows items"], list[Float[Array, "rows _"]]]:
    bound = network.bind({"params": params})
    context = bound.context(held, jnp.column_stack([jnp.full(len(held), UNKNOWN), labels]))
    code = bound(context)

    item_logits = bound.item_logits(code, context)
    next_item = jax.nn.softmax(jnp.where(held, IMPOSSIBLE, item_logits))
    # The chances of all items add up to the number that the set is expected to lack.
    missing = expected_missing(bound.head_decoder(code)[0], context.held)
    items = jnp.maximum(missing, 1e-6) * next_item

    unlabelled = context._replace(labels=jnp.full_like(labels, UNKNOWN))
    _, *label_logits = bound.head_decoder(bound(unlabelled))
    return items, [jax.nn.softmax(logits) for logits in label_logits]


class Adviser:
    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.network = saved_network(config, schema, arrays["params"])
        self.columns = len(schema.labels)
        self.params = jax.device_put(arrays["params"])

    def probabilities(self, queries: Rows) -> Probabilities:
        held = queries.sets.dense()
        # A query is a part of a row, so the heads that derive from the whole are not known.
        heads = np.full((len(held), len(self.network.label_sizes)), UNKNOWN, np.int32)
        heads[:, : self.columns] = queries.labels[:, : self.columns]
        items, labels = tile_probabilities(self.network, self.params, held, heads)
        return Probabilities(np.array(items), list(map(np.asarray, labels[: self.columns])))
