"""Draws rows from a trained generator and decoder."""

import dataclasses
from collections.abc import Iterator

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.errors import UserError
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import draw_conditions, fitting_conditions
from cddgen.sets.methods.corrgan import drawing
from cddgen.sets.methods.corrgan.matrices import as_dense
from cddgen.sets.methods.corrgan.model import Condition, Gan
from cddgen.sets.methods.method import Request
from cddgen.training.batches import Packed, pack

TILE = 512  # Only this many rows are ever dense at once.


@jax.jit(static_argnums=0)
def draw_tile(
    gan: Gan, weights: dict, key: PRNGKeyArray, condition: Condition
) -> Bool[Array, "batch items"]:
    z_key, item_key = jax.random.split(key)
    logits = gan.logits(weights, z_key, gan.features(weights, condition))
    uniform = jax.random.uniform(item_key, logits.shape, minval=jnp.finfo(jnp.float32).tiny)
    noisy = logits + gan.config.temperature * drawing.noise(gan, uniform)
    sets = drawing.draw(gan, noisy, condition, capacity=gan.batch_size * gan.max_size)
    return as_dense(sets, gan.batch_size, gan.items) > 0


@jax.jit(static_argnums=0)
def chance_of_item(
    gan: Gan, weights: dict, key: PRNGKeyArray, condition: Condition, item: Int[Array, ""]
) -> Float[Array, " batch"]:
    logits = gan.logits(weights, key, gan.features(weights, condition))
    return drawing.chances(gan, logits, condition)[:, item]


def tiles(
    key: PRNGKeyArray, given: Rows, sizes: Int[np.ndarray, " rows"]
) -> Iterator[tuple[PRNGKeyArray, Condition]]:
    """The last tile is filled up with the last row, so that all have one shape."""
    # A power of two, so that few shapes are compiled.
    capacity = TILE * 2 ** int(given.sets.sizes.max()).bit_length()
    for first in range(0, len(sizes), TILE):
        rows = np.minimum(np.arange(first, first + TILE), len(sizes) - 1)
        packed = pack(given.sets.take(rows), TILE, capacity)
        items = Packed(rows=packed.rows[0], ids=packed.ids[0])
        labels = jnp.asarray(given.labels[rows])
        condition = Condition(labels=labels, sizes=jnp.asarray(sizes[rows]), given=items)
        yield jax.random.fold_in(key, first), condition


class Sampler:
    """A row's labels and size come from the table of conditions, and its items from the GAN."""

    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.table = arrays["conditions"]
        self.weights = jax.device_put(arrays["weights"])
        self.gan = Gan(
            config=FrozenConfigDict(config),
            items=len(schema.items),
            label_sizes=schema.label_sizes,
            max_size=max(int(self.table["sizes"].max()), 1),
            batch_size=TILE,
        )
        self.last_request: tuple[tuple, dict] | None = None

    def draw(self, request: Request, block: int, count: int) -> Rows:
        if len(request.items) and not self.gan.config.given_share:
            raise UserError("This model was fitted with given_share=0, so it takes no items.")
        chosen = draw_conditions(self.table_given(request), request, block)[:count]
        given = self.each_holding(request.items, self.table["labels"][chosen])
        key = jax.random.fold_in(jax.random.key(request.seed), block)
        return Rows(self.complete(key, given, self.table["sizes"][chosen]), given.labels)

    def complete(self, key: PRNGKeyArray, given: Rows, sizes: Int[np.ndarray, " rows"]) -> Sets:
        """A set for each row of `given`, which holds that row's items."""
        sizes = np.maximum(sizes, given.sets.sizes)
        gan = dataclasses.replace(self.gan, max_size=max(self.gan.max_size, int(sizes.max())))
        parts = [
            Sets.from_dense(np.asarray(draw_tile(gan, self.weights, tile_key, condition)))
            for tile_key, condition in tiles(key, given, sizes)
        ]
        return Sets.stack(parts).take(np.arange(len(sizes)))

    def each_holding(
        self, items: Int[np.ndarray, " given"], labels: Int[np.ndarray, "rows columns"]
    ) -> Rows:
        return Rows(Sets.from_padded(np.tile(items, (len(labels), 1)), self.gan.items), labels)

    def table_given(self, request: Request) -> dict[str, np.ndarray]:
        """The table of conditions, weighted by Bayes' rule for the given items.

        Given "photoshop", a row is then likelier to be a designer's. The chance that a set
        holds all the items is the product of each one's chance, given those before it.
        """
        candidates = np.flatnonzero(fitting_conditions(self.table, request))
        if not len(request.items) or len(candidates) == 1:
            return self.table
        asked = (request.items.tolist(), request.labels.tolist())
        if self.last_request is None or self.last_request[0] != asked:
            log_chances = sum(
                self.log_chances(candidates, request.items[:place], item)
                for place, item in enumerate(request.items)
            )
            weights = np.zeros(len(self.table["counts"]))
            weights[candidates] = np.exp(log_chances - np.max(log_chances))
            self.last_request = asked, self.table | {"counts": self.table["counts"] * weights}
        return self.last_request[1]

    def log_chances(
        self,
        candidates: Int[np.ndarray, " candidates"],
        held: Int[np.ndarray, " given"],
        item: np.integer,
    ) -> Float[np.ndarray, " candidates"]:
        """That a set with the `held` items has `item` too, for each of these conditions."""
        draws = self.gan.config.given_draws
        repeated = np.repeat(candidates, draws)
        given = self.each_holding(held, self.table["labels"][repeated])
        key = jax.random.key(len(held))
        parts = [
            chance_of_item(self.gan, self.weights, tile_key, condition, item)
            for tile_key, condition in tiles(key, given, self.table["sizes"][repeated])
        ]
        chances = np.concatenate(parts)[: len(repeated)].reshape(-1, draws).mean(axis=1)
        # With a floor, the largest sets remain if none is large enough for all the items.
        return np.log(np.maximum(chances, np.finfo(np.float32).tiny).astype(float))
