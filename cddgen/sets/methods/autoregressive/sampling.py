"""Draws rows: the size first, then each label, then the items. What is given is just known."""

import functools
import math
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive.drawing import draw_items, group_shape
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network, saved_network
from cddgen.sets.methods.autoregressive.sizes import possible_sizes
from cddgen.sets.methods.method import Request

TILE = 256  # Every call has this many rows, so there is one compilation and one rounding.
THREADS = 4
draw_tile = jax.jit(draw_items, static_argnums=0)


@functools.partial(jax.jit, static_argnums=0)
def head_shares(
    network: Network, params: dict, given: Bool[Array, " items"], heads: Int[Array, "rows heads"]
) -> list[Float[Array, "rows _"]]:
    bound = network.bind({"params": params})
    context = bound.context(given[None], heads)
    sizes, *labels = bound.head_decoder(bound(context))
    return [jax.nn.softmax(logits) for logits in (possible_sizes(sizes, context.held), *labels)]


def tiles(rows: Int[np.ndarray, " rows"]) -> Int[np.ndarray, "tiles tile"]:
    """The last row fills up the last tile."""
    return np.pad(rows, (0, -len(rows) % TILE), mode="edge").reshape(-1, TILE)


class Sampler:
    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.items, params = len(schema.items), dict(arrays["params"])
        padding = math.prod(group_shape(self.items)) - self.items
        params["item_table"] = np.pad(params["item_table"], ((0, padding), (0, 0)))
        params["item_bias"] = np.pad(params["item_bias"], (0, padding), constant_values=IMPOSSIBLE)
        params["item_kernel"] = np.pad(params["item_kernel"], ((0, 0), (0, padding)))
        self.network = saved_network(config, schema, params).clone(items=self.items + padding)
        self.params = jax.device_put(params)

    def draw_heads(
        self, request: Request, given: Array, uniforms: Float[np.ndarray, "rows heads"]
    ) -> Int[np.ndarray, "rows heads"]:
        """Rows that agree so far share a prefix, and the network sees each prefix once."""
        prefixes = np.array([[UNKNOWN, *request.labels]], np.int32)
        prefix_of_row = np.zeros(len(uniforms), int)
        for head in np.flatnonzero(prefixes[0] == UNKNOWN):
            shares = [
                head_shares(self.network, self.params, given, prefixes[tile])[head]
                for tile in tiles(np.arange(len(prefixes)))
            ]
            cumulative = np.concatenate(shares)[: len(prefixes)].cumsum(axis=1, dtype=float)
            # Prefix p's cumulative shares span p to p + 1, so one search serves all rows.
            line = np.arange(len(prefixes))[:, None] + cumulative / cumulative[:, -1:]
            found = np.searchsorted(line.ravel(), prefix_of_row + uniforms[:, head], side="right")
            distinct, prefix_of_row = np.unique(found, return_inverse=True)
            parents, values = np.divmod(distinct, line.shape[1])
            prefixes = prefixes[parents]
            prefixes[:, head] = values
            prefixes[:, 0] = np.maximum(prefixes[:, 0], len(request.items))
        return prefixes[prefix_of_row]

    def draw(self, request: Request, block: int, count: int) -> Rows:
        head_rng, item_rng = np.random.default_rng([request.seed, block]).spawn(2)
        given = jax.device_put(np.isin(np.arange(self.network.items), request.items))
        head_uniforms = head_rng.random((count, 1 + len(request.labels)), np.float32)
        heads = self.draw_heads(request, given, head_uniforms)

        # Each row has its own stretch of the uniforms, so it does not depend on later rows.
        missing = np.minimum(heads[:, 0], self.items) - len(request.items)
        starts = np.cumsum(missing) - missing
        uniforms = item_rng.random((missing.sum() + 1, 2), np.float32)
        turns = np.arange(self.network.sizes - 1)[:, None]

        def draw_rows(tile: np.ndarray) -> Sets:
            tile_uniforms = uniforms[np.minimum(starts[tile] + turns, len(uniforms) - 1)]
            drawn = draw_tile(self.network, self.params, given, heads[tile], tile_uniforms)
            return Sets.from_padded(np.asarray(drawn).T, self.items)

        # A tile takes as many rounds as its longest row, so rows of one size go together.
        order = np.argsort(missing, kind="stable")
        first, *rest = tiles(order)
        with ThreadPoolExecutor(THREADS) as pool:
            # The first tile compiles alone, before the threads start.
            drawn = Sets.stack([draw_rows(first), *pool.map(draw_rows, rest)])
        drawn = drawn.take(np.arange(count))

        rows = np.concatenate([order[drawn.rows], np.repeat(np.arange(count), len(request.items))])
        ids = np.concatenate([drawn.ids, np.tile(request.items, count)])
        return Rows(Sets.from_pairs(rows, ids, count, self.items), heads[:, 1:])
