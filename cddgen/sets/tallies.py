"""How often each value of each column occurs, alone and with each value of every other."""

import dataclasses
import itertools
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from scipy import sparse

from cddgen.records.schema import Rows
from cddgen.sets.facets import Column
from cddgen.sets.metrics import total_variation

Pair = tuple[int, int]


@dataclasses.dataclass(frozen=True)
class Tally:
    """`counts` has each facet's values, by column. `joint` has a table for each pair of columns."""

    rows: int
    counts: list[list[Float[np.ndarray, " _"]]]
    joint: dict[Pair, Float[np.ndarray, "_ _"]]

    @classmethod
    def of(cls, columns: Sequence[Column], rows: Rows) -> "Tally":
        held = [[facet.held(rows) for facet in column.facets] for column in columns]
        x = sparse.hstack([first.matrix() for first, *_ in held], format="csr", dtype=float)
        x.sum_duplicates()
        together = (x.T @ x).toarray()
        ends = itertools.accumulate((first.width for first, *_ in held), initial=0)
        parts = list(itertools.starmap(slice, itertools.pairwise(ends)))
        pairs = itertools.combinations(range(len(columns)), 2)
        joint = {(a, b): together[parts[a], parts[b]] for a, b in pairs}
        types = [column.type for column in columns]
        if types.count("list") == 1 and "quantity" in types:
            # An item goes with its own quantity, and not with all those of its record.
            a, b = types.index("list"), types.index("quantity")
            joint[a, b] = np.zeros_like(joint[a, b])
            np.add.at(joint[a, b], (held[a][0].ids, held[b][0].ids), 1)
        counts = [[sets.counts.astype(float) for sets in own] for own in held]
        return cls(len(rows.sets), counts, joint)

    def column_distances(self, other: "Tally") -> list[float]:
        """Each column is as far off as the worst of its facets."""
        return [
            max(map(total_variation, ours, theirs, strict=True))
            for ours, theirs in zip(self.counts, other.counts, strict=True)
        ]

    def pair_distances(self, other: "Tally") -> dict[Pair, float]:
        return {pair: total_variation(own, other.joint[pair]) for pair, own in self.joint.items()}


def association(table: Float[np.ndarray, "firsts seconds"]) -> float:
    """Cramér's V: 0 for columns that are independent, and 1 where one decides the other."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0.0
    shares = table / table.sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    return float(np.sqrt(((shares - expected) ** 2 / expected).sum() / (min(table.shape) - 1)))
