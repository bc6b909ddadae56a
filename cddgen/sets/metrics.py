"""CorrGAN's two metrics, and the other statistics by which sets are compared."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float, UInt64
from scipy import sparse

from cddgen.records.sets import Sets

BLOCK_CELLS = 2**23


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


def correlations(sets: Sets, items: int) -> Float[np.ndarray, "items items"]:
    """Pearson's correlation among the first `items`. It is 0 for an item that never varies."""
    x = sets.matrix()[:, :items].astype(np.float64)
    share = frequencies(sets)[:items]
    covariance = (x.T @ x).toarray() / len(sets) - np.outer(share, share)
    spread = np.sqrt(np.outer(share * (1 - share), share * (1 - share)))
    return np.divide(covariance, spread, out=np.zeros_like(covariance), where=spread > 0)


def correlation_error(a: Sets, b: Sets, items: int) -> float:
    difference = correlations(a, items) - correlations(b, items)
    pairs = difference[np.triu_indices(len(difference), k=1)]
    return float(np.sqrt(np.mean(pairs**2))) if len(pairs) else 0.0


def size_shares(sets: Sets, largest: int) -> Float[np.ndarray, " sizes"]:
    return np.bincount(np.minimum(sets.sizes, largest), minlength=largest + 1) / len(sets)


def size_distance(a: Sets, b: Sets) -> float:
    """The total variation distance of the two distributions of set sizes."""
    largest = max(a.sizes.max(), b.sizes.max())
    return float(np.abs(size_shares(a, largest) - size_shares(b, largest)).sum() / 2)


def row_hashes(sets: Sets) -> UInt64[np.ndarray, " rows"]:
    """Equal for rows with the same ids: the sum of a random 64-bit number for each id."""
    numbers = np.random.default_rng(0).integers(0, 2**64, sets.width, np.uint64)
    hashes = np.zeros(len(sets), np.uint64)
    np.add.at(hashes, sets.rows, numbers[sets.ids])
    return hashes


def copy_share(sets: Sets, known: Sets) -> float:
    """The share of `sets` that equal one of `known`."""
    return float(np.isin(row_hashes(sets), row_hashes(known)).mean()) if len(sets) else 0.0


def jaccard_blocks(sets: Sets, known: Sets) -> Iterator[Float[np.ndarray, "_ known"]]:
    """The Jaccard similarity of each row to each row of `known`, a few rows at a time."""
    x, transposed = sets.matrix(), known.matrix().T.tocsr()
    sizes, known_sizes = sets.sizes.astype(np.float32), known.sizes.astype(np.float32)
    step = max(BLOCK_CELLS // len(known), 1)
    for first in range(0, len(sets), step):
        block = slice(first, first + step)
        shared = (x[block] @ transposed).toarray()
        yield shared / np.maximum(sizes[block, None] + known_sizes - shared, 1)


def nearest_similarity(sets: Sets, known: Sets) -> Float[np.ndarray, " rows"]:
    """Each row's largest Jaccard similarity to a row of `known`."""
    nearest = [np.zeros(0), *(block.max(axis=1) for block in jaccard_blocks(sets, known))]
    return np.concatenate(nearest).round(6)  # 7/10 in single precision would fall short of 0.7.
