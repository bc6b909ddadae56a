"""CorrGAN's two metrics, and the other statistics by which sets are compared."""

import itertools

import numpy as np
from jaxtyping import Float, Int, UInt64
from scipy import sparse

from cddgen.records.sets import Sets

BLOCK_CELLS = 2**24
FEWEST_BLOCK_ROWS = 64  # Fewer would waste the processor's vector instructions.


def shuffled(count: int, most: int) -> Int[np.ndarray, " chosen"]:
    return np.random.default_rng(0).permutation(count)[:most]


def total_variation(a: Float[np.ndarray, "*cells"], b: Float[np.ndarray, "*cells"]) -> float:
    """The share of one tally that would have to move to match the other."""
    if not (a.any() and b.any()):
        return float(a.any() or b.any())
    return float(np.abs(a / a.sum() - b / b.sum()).sum() / 2)


def frequencies(sets: Sets) -> Float[np.ndarray, " items"]:
    return sets.counts / len(sets)


def frequency_error(a: Sets, b: Sets) -> float:
    """Figure 5: the mean squared distance of the items' frequencies from the line y = x."""
    return float(np.mean((frequencies(a) - frequencies(b)) ** 2))


def cooccurrence(sets: Sets) -> sparse.csr_array:
    """Algorithm 2: the share of rows that hold each pair of different items."""
    x = sets.matrix().astype(np.float64)
    pairs = sparse.triu(x.T @ x, k=1, format="csr")
    return (pairs + pairs.T) / len(sets)


def cooccurrence_error(a: Sets, b: Sets) -> float:
    """Figure 6: the mean absolute difference of the two matrices of Algorithm 2."""
    return float(abs(cooccurrence(a) - cooccurrence(b)).sum() / a.width**2)


def correlations(sets: Sets, items: Int[np.ndarray, " items"]) -> Float[np.ndarray, "items items"]:
    """Pearson's correlation. It is 0 for an item that never varies."""
    x = sets.matrix()[:, items].astype(np.float64)
    share = frequencies(sets)[items]
    covariance = (x.T @ x).toarray() / len(sets) - np.outer(share, share)
    spread = np.sqrt(np.outer(share * (1 - share), share * (1 - share)))
    return np.divide(covariance, spread, out=np.zeros_like(covariance), where=spread > 0)


def correlation_error(a: Sets, b: Sets, items: Int[np.ndarray, " items"]) -> float:
    difference = correlations(a, items) - correlations(b, items)
    pairs = difference[np.triu_indices(len(difference), k=1)]
    return float(np.sqrt(np.mean(pairs**2))) if len(pairs) else 0.0


def size_shares(sets: Sets, largest: int) -> Float[np.ndarray, " sizes"]:
    return np.bincount(np.minimum(sets.sizes, largest), minlength=largest + 1) / len(sets)


def size_distance(a: Sets, b: Sets) -> float:
    """The total variation distance of the two distributions of set sizes."""
    largest = max(a.sizes.max(), b.sizes.max())
    return total_variation(size_shares(a, largest), size_shares(b, largest))


def row_hashes(sets: Sets) -> UInt64[np.ndarray, " rows"]:
    """Equal for rows with the same ids: the sum of a random 64-bit number for each id."""
    numbers = np.random.default_rng(0).integers(0, 2**64, sets.width, np.uint64)
    hashes = np.zeros(len(sets), np.uint64)
    np.add.at(hashes, sets.rows, numbers[sets.ids])
    return hashes


def copy_share(sets: Sets, known: Sets) -> float:
    """The share of `sets` that equal one of `known`."""
    return float(np.isin(row_hashes(sets), row_hashes(known)).mean()) if len(sets) else 0.0


def nearest(sets: Sets, known: Sets) -> tuple[Float[np.ndarray, " rows"], Int[np.ndarray, " rows"]]:
    """Each row's largest Jaccard similarity to a row of `known`, and that row.

    Among known rows of one size, the nearest shares the most ids. So the work on every pair of
    rows is counting in small integers, and only each size's best is divided.
    """
    order = np.argsort(known.sizes, kind="stable")
    sizes, starts = np.unique(known.sizes[order], return_index=True)
    groups = list(itertools.starmap(slice, itertools.pairwise([*starts, len(known)])))
    small = np.min_scalar_type(sizes[-1])
    x = known.take(order).matrix().astype(small)
    similarities, rows = np.zeros(len(sets)), np.zeros(len(sets), int)
    step = max(BLOCK_CELLS // max(len(known), known.width), FEWEST_BLOCK_ROWS)
    for first in range(0, len(sets), step):
        block = sets.take(np.arange(first, min(first + step, len(sets))))
        shared = x @ block.dense().T.astype(small, order="C")
        most = np.array([shared[group].max(axis=0) for group in groups], int)
        by_size = most / np.maximum(sizes[:, None] + block.sizes - most, 1)
        similarities[first : first + step] = by_size.max(axis=0)
        for row, best in enumerate(by_size.argmax(axis=0)):
            rows[first + row] = order[groups[best]][shared[groups[best], row].argmax()]
    return similarities, rows


def nearest_similarity(sets: Sets, known: Sets) -> Float[np.ndarray, " rows"]:
    return nearest(sets, known)[0]


def quantities(sets: Sets) -> Float[np.ndarray, " entries"]:
    """NaN where they are not known, as in a file that lacks them."""
    return np.full(len(sets.ids), np.nan) if sets.quantities is None else sets.quantities


def totals(sets: Sets) -> Float[np.ndarray, " rows"]:
    return np.bincount(sets.rows, quantities(sets), len(sets)).astype(float)


def largest_quantities(sets: Sets) -> Float[np.ndarray, " rows"]:
    largest = np.full(len(sets), np.nan)
    np.fmax.at(largest, sets.rows, quantities(sets))
    return largest


def quantity_distance(a: Sets, b: Sets, edges: Float[np.ndarray, " edges"], items: int) -> float:
    """The mean distance between an item's binned quantities, over the first `items`."""

    def counts(sets: Sets) -> np.ndarray:
        sets = sets.keep((sets.ids < items) & ~np.isnan(quantities(sets)))
        table = np.zeros((min(items, sets.width), len(edges) + 1))
        np.add.at(table, (sets.ids, np.searchsorted(edges, quantities(sets), "right")), 1)
        return table

    return float(np.mean(list(map(total_variation, counts(a), counts(b), strict=True))))
