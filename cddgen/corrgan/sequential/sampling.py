"""Draws rows: the size first, then each label, then the items. What is given is just known."""

import functools
import math
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.corrgan.methods import Request
from cddgen.corrgan.sequential.drawing import draw_items, group_shape
from cddgen.corrgan.sequential.network import (
    IMPOSSIBLE,
    Network,
    possible_sizes,
    saved_network,
)
from cddgen.data.labels import UNKNOWN
from cddgen.data.schema import Rows, Schema
from cddgen.data.sets import Sets

TILE = 256  # Every call has this many rows, so there is one compilation and one rounding.
THREADS = 4
draw_tile = jax.jit(draw_items, static_argnums=0)


@functools.partial(jax.jit, static_argnums=0)
def head_shares(
    network: Network, params: dict, given: Bool[Array, " items"], heads: Int[Array, "rows heads"]
) -> list[Float[Array, "rows _"]]:
    bound = network.bind({"params": params})
    known = bound.knowing(given[None], heads)
    sizes, *labels = bound.head_logits(bound(known))
    return [jax.nn.softmax(logits) for logits in (possible_sizes(sizes, known.held), *labels)]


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
    ) -> np.ndarray:
        """Rows that agree so far share their odds, so the network sees each such case once."""
        cases, case = np.array([[UNKNOWN, *request.labels]], np.int32), np.zeros(len(uniforms), int)
        for head in np.flatnonzero(cases[0] == UNKNOWN):
            parts = (cases[tile] for tile in tiles(np.arange(len(cases))))
            shares = np.concatenate(
                [head_shares(self.network, self.params, given, part)[head] for part in parts]
            )
            below = shares[: len(cases)].cumsum(axis=1, dtype=float)
            # Each case's cumulative shares lie end to end, so one search serves all rows.
            line = np.arange(len(cases))[:, None] + below / below[:, -1:]
            found = np.searchsorted(line.ravel(), case + uniforms[:, head], side="right")
            distinct, case = np.unique(found, return_inverse=True)
            cases = cases[distinct // line.shape[1]]
            cases[:, head] = distinct % line.shape[1]
            cases[:, 0] = np.maximum(cases[:, 0], len(request.items))
        return cases[case]

    def draw(self, request: Request, block: int, count: int) -> Rows:
        head_rng, item_rng = np.random.default_rng([request.seed, block]).spawn(2)
        given = jax.device_put(np.isin(np.arange(self.network.items), request.items))
        heads = self.draw_heads(
            request, given, head_rng.random((count, 1 + len(request.labels)), "f")
        )
        left = np.minimum(heads[:, 0], self.items) - len(request.items)
        starts, uniforms = np.cumsum(left) - left, item_rng.random((left.sum() + 1, 2), "f")
        turns = np.arange(self.network.sizes - 1)[:, None]

        def draw_rows(tile: np.ndarray) -> Sets:
            own = uniforms[np.minimum(starts[tile] + turns, len(uniforms) - 1)]
            drawn = draw_tile(self.network, self.params, given, heads[tile], own)
            return Sets.from_padded(np.asarray(drawn).T, self.items)

        # A tile takes as many rounds as its longest row, so rows of one size go together.
        order = np.argsort(left, kind="stable")
        first, *rest = tiles(order)
        with ThreadPoolExecutor(THREADS) as pool:
            drawn = Sets.stack([draw_rows(first), *pool.map(draw_rows, rest)])
        drawn = drawn.take(np.arange(count))
        rows = np.concatenate([order[drawn.rows], np.repeat(np.arange(count), len(request.items))])
        ids = np.concatenate([drawn.ids, np.tile(request.items, count)])
        return Rows(Sets.from_pairs(rows, ids, count, self.items), heads[:, 1:])
