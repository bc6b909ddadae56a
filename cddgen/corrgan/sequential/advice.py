"""The network's own odds on what a set lacks, and on its labels."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from cddgen.corrgan.methods import Odds
from cddgen.corrgan.model import Model
from cddgen.corrgan.sequential.network import (
    IMPOSSIBLE,
    Network,
    possible_sizes,
    reveal_log_odds,
    saved_network,
)
from cddgen.data.schema import Rows


@functools.partial(jax.jit, static_argnums=0)
def tile_odds(
    network: Network,
    params: dict,
    held: Bool[Array, "rows items"],
    labels: Int[Array, "rows columns"],
) -> tuple[Float[Array, "rows items"], list[Float[Array, "rows _"]]]:
    bound = network.bind({"params": params})
    known = bound.knowing(held, jnp.pad(labels, ((0, 0), (1, 0)), constant_values=-1))
    code, count = bound(known), known.held
    sizes = bound.head_logits(code)[0] + reveal_log_odds(count, network.sizes)
    more = jnp.maximum(jnp.arange(network.sizes)[None] - count[:, None], 0)
    lacking = jnp.sum(jax.nn.softmax(possible_sizes(sizes, count)) * more, axis=1, keepdims=True)
    # The chances of all items add up to the number that the set is expected to lack.
    shares = jax.nn.softmax(jnp.where(held, IMPOSSIBLE, bound.item_logits(code, known)))
    unlabelled = bound.head_logits(bound(known._replace(labels=jnp.full_like(labels, -1))))
    return jnp.maximum(lacking, 1e-6) * shares, [jax.nn.softmax(x) for x in unlabelled[1:]]


class Adviser:
    def __init__(self, model: Model) -> None:
        self.network = saved_network(model.config, model.schema, model.arrays["params"])
        self.params = jax.device_put(model.arrays["params"])

    def odds(self, queries: Rows) -> Odds:
        items, labels = tile_odds(self.network, self.params, queries.sets.dense(), queries.labels)
        return Odds(np.array(items), [np.asarray(shares) for shares in labels])
