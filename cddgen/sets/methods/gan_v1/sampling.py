"""Draws rows from a trained generator and decoder."""

import jax
import numpy as np
from jaxtyping import Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import draw_conditions, one_hot
from cddgen.sets.methods.gan_v1.model import Gan, for_table
from cddgen.sets.methods.method import Request

TILE = 512
generate_tile = jax.jit(Gan.generate, static_argnums=0)


def generate(
    gan: Gan, weights: dict, key: PRNGKeyArray, y: Sets, sizes: Int[np.ndarray, " rows"]
) -> Sets:
    """One set for each condition, a tile at a time so that only a tile is ever dense."""
    weights, parts = jax.device_put(weights), []
    for first in range(0, len(y), TILE):
        rows = np.minimum(np.arange(first, first + TILE), len(y) - 1)
        given = y.take(rows).dense().astype(np.float32)
        held = generate_tile(gan, weights, jax.random.fold_in(key, first), given, sizes[rows])
        parts.append(Sets.from_dense(np.asarray(held)[: len(y) - first]))
    return Sets.stack(parts)


class Sampler:
    def __init__(self, config: ConfigDict, schema: Schema, arrays: dict) -> None:
        self.schema, self.table, self.weights = schema, arrays["conditions"], arrays["weights"]
        self.gan = for_table(config, schema, self.table)

    def draw(self, request: Request, block: int, count: int) -> Rows:
        if len(request.items):
            raise UserError(
                "This GAN is from an earlier cddgen, and takes labels only. "
                "To give items, fit it again."
            )
        chosen = draw_conditions(self.table, request, block)[:count]
        labels, sizes = self.table["labels"][chosen], self.table["sizes"][chosen]
        key = jax.random.fold_in(jax.random.key(request.seed), block)
        y = one_hot(labels, self.schema.label_sizes)
        return Rows(generate(self.gan, self.weights, key, y, sizes), labels)
