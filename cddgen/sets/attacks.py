"""What someone who holds synthetic rows can learn about a real row. Rows are sorted sets of ids."""

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.records.sets import Sets
from cddgen.sets import metrics

PAIRED_ENTRIES = 24  # A row's pairs grow with the square of its size, so only these count.


def nearest_rows(rows: Sets, synthetic: Sets) -> Int[np.ndarray, " rows"]:
    return metrics.nearest(rows, synthetic)[1]


def pair_lift(rows: Sets, synthetic: Sets) -> Float[np.ndarray, " rows"]:
    """How much commoner a row's pairs are in the synthetic rows than their parts explain."""
    rows = rows.keep(rows.places < PAIRED_ENTRIES)
    partners = rows.take(rows.rows)  # For each entry, all the entries of its row.
    a, b = rows.ids[partners.rows], partners.ids
    a, b, row = a[a < b], b[a < b], rows.rows[partners.rows][a < b]
    if not len(row):
        return np.zeros(len(rows))
    x = synthetic.keep(rows.counts[synthetic.ids] > 0).matrix()
    together, counts = (x.T @ x).tocsr()[a, b], synthetic.counts
    expected = counts[a] * counts[b] / len(synthetic)
    lift = np.log((together + 0.5) / (expected + 0.5))
    pairs = np.bincount(row, minlength=len(rows))
    return np.bincount(row, lift, len(rows)) / np.maximum(pairs, 1)


def inferred(rows: Sets, synthetic: Sets, first_label: int) -> Bool[np.ndarray, " rows"]:
    """Whether the synthetic row nearest to the rest of a row holds a part that was hidden.

    That part is one of its labels, whose ids start at `first_label`, or else one of its items.
    """
    priority = np.random.default_rng(0).random(len(rows.ids)) + (rows.ids >= first_label)
    is_hidden = rows.highest(1, priority)
    neighbours = synthetic.take(nearest_rows(rows.keep(~is_hidden), synthetic))
    return (rows.keep(is_hidden).matrix() * neighbours.matrix()).sum(axis=1) > 0
