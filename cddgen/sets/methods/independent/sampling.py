"""Flips the coins."""

import dataclasses

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import draw_conditions
from cddgen.sets.methods.method import Request


def flip(
    rates: Float[np.ndarray, "groups items"], groups: Int[np.ndarray, " rows"], seed: list[int]
) -> Sets:
    """Draws how many rows of a group hold each item, then which: the work grows with the hits."""
    rng, rows, ids = np.random.default_rng(seed), [np.zeros(0, int)], [np.zeros(0, int)]
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        hits = rng.binomial(len(members), rates[group])
        rows += [rng.choice(members, count, replace=False) for count in hits[hits > 0]]
        ids.append(np.repeat(np.arange(len(hits)), hits))
    return Sets.from_pairs(np.concatenate(rows), np.concatenate(ids), len(groups), rates.shape[1])


@dataclasses.dataclass(frozen=True)
class Sampler:
    config: ConfigDict
    schema: Schema
    arrays: dict

    def draw(self, request: Request, block: int, count: int) -> Rows:
        table, rates = self.arrays["conditions"], self.arrays["rates"].copy()
        rates[:, request.items] = 1
        groups = draw_conditions(table, request, block)
        sets = flip(rates, groups, [request.seed, block, 1])
        return Rows(sets, table["labels"][groups]).take(np.arange(count))
