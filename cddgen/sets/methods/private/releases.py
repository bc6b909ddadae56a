"""Noisy counts. Each takes a row for each person, who moves it by a length of at most 1."""

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import special

from cddgen.records.sets import Sets
from cddgen.sets.methods.private import noise
from cddgen.sets.methods.private.budget import Budget

MOST_NAMES = 100  # That one person adds to in a round of `noisy_union`.
PRIOR_POINTS, PRIOR_ROUNDS = 30, 200
CLEAR = 10  # A count of this many standard deviations is taken as it is.


def headcount(people: int, budget: Budget) -> int:
    return max(round(people + budget.headcount_scale * noise.laplace()), 1)


def noisy_weights(held: Sets, deviation: float) -> Float[np.ndarray, " ids"]:
    """A person with k ids adds 1 / sqrt(k) to each. The ids must be known beforehand."""
    weights = np.bincount(held.ids, held.sizes[held.rows] ** -0.5, held.width)
    return weights + deviation * noise.normal(held.width)


def threshold(deviation: float, chance: float) -> float:
    """The names that one person alone holds all stay below it, but for this `chance`."""
    names = np.arange(1, MOST_NAMES + 1)
    return float(np.max(names**-0.5 - deviation * special.ndtri(chance / names)))


def noisy_union(held: Sets, budget: Budget, step: str, floor: int) -> Float[np.ndarray, " ids"]:
    """The noisy weight of each id that enough people hold, and 0 for the others.

    This is the weighted Gaussian set union of Gopi et al. (2020). Its ids may come from the data.
    """
    held, deviation = noise.capped(held, MOST_NAMES), budget.noise(step)
    weights = noisy_weights(held, deviation)
    least = max(threshold(deviation, budget.threshold_chance), floor - 0.5)
    return np.where((held.counts > 0) & (weights > least), weights, 0)


def without(held: Sets, found: Bool[np.ndarray, " ids"]) -> Sets:
    """What is found needs no more weight, so the next round gives more to the rest."""
    return held.keep(~found[held.ids])


def noisy_histograms(
    values: Int[np.ndarray, "people columns"], widths: list[int], deviation: float
) -> tuple[list[Float[np.ndarray, " _"]], float]:
    """Each column's counts, and the deviation of their noise. A negative value counts nowhere."""
    deviation *= len(widths) ** 0.5
    counts = [
        np.bincount(column[column >= 0], minlength=width) + deviation * noise.normal(width)
        for column, width in zip(values.T, widths, strict=True)
    ]
    return counts, deviation


def denoised(counts: Float[np.ndarray, " ids"], deviation: float) -> Float[np.ndarray, " ids"]:
    """Each small count's posterior mean, under the prior that fits them all best.

    Cutting negative counts off would instead give weight to thousands of ids that nobody holds.
    """
    is_small = counts < CLEAR * deviation
    if not is_small.any():
        return counts
    points = (CLEAR + 2) * np.linspace(0, 1, PRIOR_POINTS) ** 2
    seen, places, times = np.unique(
        np.round(counts[is_small] / deviation, 1), return_inverse=True, return_counts=True
    )
    likelihood = np.exp(-((seen[:, None] - points) ** 2) / 2)
    prior = np.ones(PRIOR_POINTS)
    for _ in range(PRIOR_ROUNDS):
        posterior = prior * likelihood
        posterior /= posterior.sum(axis=1, keepdims=True)
        prior = times @ posterior
    counts = counts.copy()
    counts[is_small] = deviation * (posterior @ points)[places]
    return counts
