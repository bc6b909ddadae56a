"""Draws rows: the size first, then each label, then the items. What is given is just known."""

import dataclasses
import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from jaxtyping import Bool, Float, Int
from ml_collections import ConfigDict
from threadpoolctl import threadpool_limits

from cddgen.arrays import softmax
from cddgen.records.conditions import Conditions
from cddgen.records.derived import Level, ListSize
from cddgen.records.drafts import DRAFT_ROWS, Draft, drawing_order
from cddgen.records.labels import UNKNOWN
from cddgen.records.progressions import pick
from cddgen.records.rules import ITEMS
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive.drawing import Barring, draw_items, group_shape
from cddgen.sets.methods.autoregressive.heads import HeadLogits, filled_up
from cddgen.sets.methods.autoregressive.layers import Layers
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, saved_network
from cddgen.sets.methods.autoregressive.sizes import possible_sizes
from cddgen.sets.methods.method import Request

# A tile's logits should stay in the processor's cache.
TILE_LOGITS, FEWEST_TILE_ROWS, MOST_TILE_ROWS = 2**20, 64, 2048
MOST_THREADS = 4


class Sampler:
    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.items, self.schema, params = len(schema.items), schema, dict(arrays["params"])
        padded = math.prod(group_shape(self.items))
        padding = padded - self.items
        params["item_table"] = np.pad(params["item_table"], ((0, padding), (0, 0)))
        params["item_bias"] = np.pad(params["item_bias"], (0, padding), constant_values=IMPOSSIBLE)
        params["item_kernel"] = np.pad(params["item_kernel"], ((0, 0), (0, padding)))
        self.network = dataclasses.replace(saved_network(config, schema, params), items=padded)
        self.layers = Layers(self.network, params)
        rows = 2 ** round(math.log2(TILE_LOGITS / max(padded, 1)))
        self.tile_rows = min(max(rows, FEWEST_TILE_ROWS), MOST_TILE_ROWS)
        foes = schema.bans.foes
        foe_rows = np.zeros(self.network.items, np.int32)
        foe_rows[list(foes)] = 1 + np.arange(len(foes))
        table = np.zeros((1 + len(foes), schema.bans.reach), bool)
        for item, own in foes.items():
            table[foe_rows[item], own] = True
        self.foes = table, foe_rows

    def draw_heads(
        self,
        request: Request,
        given: Bool[np.ndarray, " items"],
        picks: Float[np.ndarray, "rows heads"],
        details: Float[np.ndarray, "rows labels 2"],
    ) -> tuple[Int[np.ndarray, "rows heads"], Float[np.ndarray, "rows labels"]]:
        """Each row's size and labels, and its numbers. A label with a range is drawn first."""
        schema, size = self.schema, np.full(len(picks), UNKNOWN, np.int32)
        logits_of = HeadLogits(self.layers, given, len(picks))

        def label_shares(labels: np.ndarray, head: int) -> np.ndarray:
            return softmax(logits_of(np.column_stack([size, labels]), 1 + head))

        conditions = Conditions(request.labels, request.ranges)
        draft = Draft(schema, conditions, request.items, picks[:, 1:], details, label_shares)
        draft.fill(sorted(request.ranges))
        list_heads = schema.heads_of(ListSize)
        # Several lists need their total first only to make up for how given items were revealed.
        if len(request.items) or not list_heads:
            logits = logits_of(np.column_stack([size, draft.labels]), 0)
            shares = softmax(possible_sizes(logits, np.full(len(size), len(request.items))))
            drawn = pick(shares, picks[:, 0].astype(float))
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
        given = np.isin(np.arange(self.network.items), request.items)
        picks = head_rng.random((count, 1 + len(request.labels)), np.float32)
        details = number_rng.random((count, len(self.schema.labels), 2))
        parts = [slice(first, first + DRAFT_ROWS) for first in range(0, count, DRAFT_ROWS)]
        threads = min(os.process_cpu_count() or 1, MOST_THREADS)
        # The matrices are too small for BLAS to share out, so each thread takes rows of its own.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
            drafts = pool.map(
                lambda part: self.draw_heads(request, given, picks[part], details[part]), parts
            )
            heads, numbers = map(np.concatenate, zip(*drafts, strict=True))
            sets = Sets.empty(count)
            if self.items:
                sets = self.draw_sets(request, given, heads, item_rng, pool)
        return Rows(sets, heads[:, 1:], None, numbers)

    def draw_sets(
        self,
        request: Request,
        given: Bool[np.ndarray, " items"],
        heads: Int[np.ndarray, "rows heads"],
        item_rng: np.random.Generator,
        pool: ThreadPoolExecutor,
    ) -> Sets:
        # Each row has its own stretch of the uniforms, so it does not depend on later rows.
        missing = np.minimum(heads[:, 0], self.items) - len(request.items)
        starts = np.cumsum(missing) - missing
        uniforms = item_rng.random((missing.sum() + 1, 2), np.float32)

        def draw_rows(tile: np.ndarray) -> Sets:
            turns = np.arange(max(missing[tile].max(), 0))[:, None]
            tile_uniforms = uniforms[np.minimum(starts[tile] + turns, len(uniforms) - 1)]
            barring = self.barring(request, heads[tile, 1:])
            drawn = draw_items(self.layers, given, heads[tile], tile_uniforms, barring)
            return Sets.from_padded(drawn.T, self.items)

        # A tile takes as many rounds as its longest row, so rows of one size go together.
        order, count = np.argsort(missing, kind="stable"), len(heads)
        tiles = np.split(filled_up(order), range(self.tile_rows, count, self.tile_rows))
        drawn = Sets.stack(list(pool.map(draw_rows, tiles)))
        drawn = drawn.take(np.arange(count))

        rows = np.concatenate([order[drawn.rows], np.repeat(np.arange(count), len(request.items))])
        ids = np.concatenate([drawn.ids, np.tile(request.items, count)])
        return Sets.from_pairs(rows, ids, count, self.items)
