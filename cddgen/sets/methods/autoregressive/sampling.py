"""Draws rows: the size first, then each label, then the items. What is given is just known."""

import functools
import math
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.records.conditions import Conditions
from cddgen.records.derived import Level, ListSize
from cddgen.records.drafts import DRAFT_ROWS, Draft, drawing_order
from cddgen.records.labels import UNKNOWN
from cddgen.records.progressions import pick
from cddgen.records.rules import ITEMS
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive.drawing import Barring, draw_items, group_shape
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
        self.params, self.schema = jax.device_put(params), schema
        foes = schema.bans.foes
        foe_rows = np.zeros(self.network.items, np.int32)
        foe_rows[list(foes)] = 1 + np.arange(len(foes))
        table = np.zeros((1 + len(foes), schema.bans.reach), bool)
        for item, own in foes.items():
            table[foe_rows[item], own] = True
        self.foes = jax.device_put((table, foe_rows))

    def shares(
        self, given: Array, heads: Int[np.ndarray, "rows heads"], head: int
    ) -> Float[np.ndarray, "rows _"]:
        """The network sees each distinct row of `heads` once."""
        distinct, rows = np.unique(heads, axis=0, return_inverse=True)
        shares = [
            head_shares(self.network, self.params, given, distinct[tile])[head]
            for tile in tiles(np.arange(len(distinct)))
        ]
        return np.concatenate(shares)[rows]

    def draw_heads(
        self,
        request: Request,
        given: Array,
        picks: Float[np.ndarray, "rows heads"],
        details: Float[np.ndarray, "rows labels 2"],
    ) -> tuple[Int[np.ndarray, "rows heads"], Float[np.ndarray, "rows labels"]]:
        """Each row's size and labels, and its numbers. A label with a range is drawn first."""
        schema, size = self.schema, np.full(len(picks), UNKNOWN, np.int32)

        def label_shares(labels: np.ndarray, head: int) -> np.ndarray:
            return self.shares(given, np.column_stack([size, labels]), 1 + head)

        conditions = Conditions(request.labels, request.ranges)
        draft = Draft(schema, conditions, request.items, picks[:, 1:], details, label_shares)
        draft.fill(sorted(request.ranges))
        list_heads = schema.heads_of(ListSize)
        # Several lists need their total first only to make up for how given items were revealed.
        if len(request.items) or not list_heads:
            drawn = pick(label_shares(draft.labels, -1), picks[:, 0].astype(float))
            size[:] = np.maximum(drawn, len(request.items)) if self.items else 0
        given_sets = Sets.from_sizes(request.items, np.array([len(request.items)]), self.items)
        for head, own in list_heads:
            held = len(given_sets.parts(schema.list_sizes)[own.list].ids)
            fewest = min(max(held, own.smallest), own.largest)
            draft.labels[:, head] = np.maximum(
                draft.draw(head, np.arange(own.size) >= fewest), held
            )
        if list_heads:
            size[:] = draft.labels[:, self.network.list_heads].sum(axis=1)
        draft.fill(drawing_order(schema))
        for head, _ in schema.heads_of(Level):
            draft.labels[:, head] = draft.draw(head)
        return np.column_stack([size, draft.labels]), draft.numbers

    def barring(self, request: Request, labels: Int[np.ndarray, "rows heads"]) -> Barring | None:
        bans = self.schema.bans
        if not bans.reach:
            return None
        return Barring(
            bans.barred(ITEMS, labels) | bans.barred_by(ITEMS, request.items), *self.foes
        )

    def draw(self, request: Request, block: int, count: int) -> Rows:
        head_rng, item_rng, number_rng = np.random.default_rng([request.seed, block]).spawn(3)
        given = jax.device_put(np.isin(np.arange(self.network.items), request.items))
        picks = head_rng.random((count, 1 + len(request.labels)), np.float32)
        details = number_rng.random((count, len(self.schema.labels), 2))
        parts = [slice(first, first + DRAFT_ROWS) for first in range(0, count, DRAFT_ROWS)]
        drafts = [self.draw_heads(request, given, picks[part], details[part]) for part in parts]
        heads, numbers = map(np.concatenate, zip(*drafts, strict=True))
        sets = self.draw_sets(request, given, heads, item_rng) if self.items else Sets.empty(count)
        return Rows(sets, heads[:, 1:], None, numbers)

    def draw_sets(
        self,
        request: Request,
        given: Array,
        heads: Int[np.ndarray, "rows heads"],
        item_rng: np.random.Generator,
    ) -> Sets:
        # Each row has its own stretch of the uniforms, so it does not depend on later rows.
        missing = np.minimum(heads[:, 0], self.items) - len(request.items)
        starts = np.cumsum(missing) - missing
        uniforms = item_rng.random((missing.sum() + 1, 2), np.float32)
        longest = sum(own.largest for _, own in self.schema.heads_of(ListSize))
        turns, count = np.arange(max(self.network.sizes - 1, longest))[:, None], len(heads)

        def draw_rows(tile: np.ndarray) -> Sets:
            tile_uniforms = uniforms[np.minimum(starts[tile] + turns, len(uniforms) - 1)]
            barring = self.barring(request, heads[tile, 1:])
            drawn = draw_tile(self.network, self.params, given, heads[tile], tile_uniforms, barring)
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
        return Sets.from_pairs(rows, ids, count, self.items)
