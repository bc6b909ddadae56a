"""Flips the coins."""

import dataclasses
import math

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import draw_conditions
from cddgen.sets.methods.method import Request


def flip(
    rates: Float[np.ndarray, "groups items"],
    groups: Int[np.ndarray, " rows"],
    seed: list[int],
    count: int | None = None,
) -> Sets:
    """Draws how many rows of a group hold each item, then which: the work grows with the hits.

    The draws cover all rows, so that none depends on `count`. Only the first `count` are kept.
    """
    count = len(groups) if count is None else count
    rng = np.random.default_rng(seed)
    holders, items = [np.zeros(0, np.int32)], [0]
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group).astype(np.int32)
        hits = rng.binomial(len(members), rates[group])
        for item in np.flatnonzero(hits):
            chosen = rng.choice(members, hits[item], replace=False)
            if len(kept := chosen[chosen < count]):
                holders.append(kept)
                items.append(int(item))
    ids = np.repeat(np.array(items, np.int32), list(map(len, holders)))
    return Sets.from_pairs(np.concatenate(holders), ids, count, rates.shape[1])


@dataclasses.dataclass(frozen=True)
class Sampler:
    config: ConfigDict
    schema: Schema
    arrays: dict

    def rare_shares(self, column: int) -> Float[np.ndarray, " values"]:
        return self.arrays["rare_labels"][str(column)]

    def conditions(self, request: Request) -> dict[str, np.ndarray]:
        """The common combinations of labels, and last the group of rare ones if there is one."""
        table = self.arrays["conditions"]
        if "rare_count" not in self.arrays:
            return table
        wanted = [
            (column, place) for column, place in enumerate(request.labels) if place != UNKNOWN
        ]
        share = math.prod(self.rare_shares(column)[place] for column, place in wanted)
        # A combination that no row holds can still be asked for.
        weight = max(self.arrays["rare_count"] * share, np.finfo(float).tiny)
        return {
            "labels": np.vstack([table["labels"], request.labels]),
            "counts": np.append(table["counts"], weight),
        }

    def draw(self, request: Request, block: int, count: int) -> Rows:
        table, rates = self.conditions(request), self.arrays["rates"].copy()
        rates[:, request.items] = 1
        groups = draw_conditions(table, request, block)
        sets = flip(rates, groups, [request.seed, block, 1], count)
        labels = table["labels"][groups[:count]]
        for column in np.flatnonzero((labels == UNKNOWN).any(axis=0)).tolist():
            shares = self.rare_shares(column)
            rng = np.random.default_rng([request.seed, block, 2, column])
            drawn = rng.choice(len(shares), count, p=shares)
            labels[:, column] = np.where(labels[:, column] == UNKNOWN, drawn, labels[:, column])
        return Rows(sets, labels)
