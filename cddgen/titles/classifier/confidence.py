"""The chance that a person would give the same code: a logistic regression on the evidence.

`experiments.benchmarks.title_accuracy --fit` fits the weights. A model stores those that it
was trained with, so new ones change no saved model.
"""

from collections.abc import Mapping

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

type Evidence = dict[str, Float[np.ndarray, " titles"]]

WEIGHTS = {
    "bias": -3.6,
    "lead": 0.24,
    "nearest_name": 0.93,
    "main_name": 2.23,
    "known_share": 0.61,
    "generic": -1.38,
    "unknown_word": -0.17,
    "encoded": 1.81,
    "occupations": 0.14,
    "names": 0.14,
    "names_lead": 0.09,
    "crowded_english": -0.68,
    "crowded_lead": 0.1,
    "encoded_lead": 0.38,
}
LARGEST_SHARE = 0.999


def shares_of(
    config: ConfigDict, scores: Float[np.ndarray, "titles best"]
) -> Float[np.ndarray, "titles best"]:
    """A softmax over the shortlist, which the lower ranks continue."""
    odds = np.exp((scores - scores[:, :1]).astype(float) / config.temperature)
    return odds / odds[:, : config.shortlist].sum(axis=1, keepdims=True)


def lead_of(shares: Float[np.ndarray, "titles best"]) -> Float[np.ndarray, " titles"]:
    """The log odds of the best occupation against the rest."""
    first = np.minimum(shares[:, 0], LARGEST_SHARE)
    return np.log(first / (1 - first))


def confidences(
    weights: Mapping[str, float],
    evidence: Evidence,
    shares: Float[np.ndarray, "titles best"],
    ceilings: Float[np.ndarray, " titles"],
) -> Float[np.ndarray, "titles best"]:
    """Lower ranks keep their ratio to the first, unless they would bring the sum above 1."""
    terms: list[np.ndarray] = [weight * evidence[name] for name, weight in weights.items()]
    odds_against: np.ndarray = np.exp(-np.sum(terms, axis=0))
    unbounded: np.ndarray = 1 / (1 + odds_against)
    first = np.minimum(unbounded, ceilings)
    rest = np.maximum(1 - shares[:, 0], 1 - LARGEST_SHARE)
    ratio: np.ndarray = first / shares[:, 0]
    largest_ratio: np.ndarray = (1 - first) / rest
    chances = shares * np.minimum(ratio, largest_ratio)[:, None]
    chances[:, 0] = first
    return chances
