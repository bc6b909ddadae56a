"""A canary audit of `fit --epsilon`, in one run (Steinke, Nasr and Jagielski, 2023).

Each canary is a person who alone holds some pair of items, and a coin decides whether they are in
the data. From the saved model, the audit guesses the coins that it is surest of. Many right
guesses prove that epsilon is at least some bound, which must stay under the stated one.
"""

import argparse
import itertools
import json

import numpy as np
from scipy import special, stats

import cddgen
from experiments.benchmarks.membership import probabilities

ITEMS = [f"item {number}" for number in range(40)]
SINGLES_OF_EACH = 20
GUESSES_EACH_WAY = 100
CONFIDENCE = 0.999


def lower_bound(right: int, guesses: int) -> float:
    """With privacy of epsilon, a guess is right with odds of at most exp(epsilon).

    Delta is left out, which can only raise the bound.
    """
    interval = stats.binomtest(right, guesses, alternative="greater").proportion_ci(CONFIDENCE)
    return max(float(special.logit(interval.low)), 0.0)


def audit(epsilon: float, settings: dict | None = None) -> dict[str, float]:
    pairs = np.array(list(itertools.combinations(ITEMS, 2)))
    is_in = np.random.default_rng(0).random(len(pairs)) < 0.5
    rows = pairs[is_in].tolist() + [[item] for item in ITEMS] * SINGLES_OF_EACH
    model = cddgen.fit(rows, epsilon=epsilon, vocabulary=ITEMS, settings=settings, progress=False)

    # The lift of each item given another. An item that the model lacks gives NaN.
    given = np.log(probabilities(model, [[item] for item in ITEMS]) + 1e-9)
    given = given[:, model.schema.item_ids(ITEMS)]
    np.fill_diagonal(given, np.nan)
    lifts = np.ma.masked_invalid(given).anom(axis=0).anom(axis=1).filled(0)
    order = np.argsort((lifts + lifts.T)[np.triu_indices(len(ITEMS), 1)])
    right = int(np.sum(~is_in[order[:GUESSES_EACH_WAY]]) + np.sum(is_in[order[-GUESSES_EACH_WAY:]]))
    return {"epsilon": epsilon, "right": right, "bound": lower_bound(right, 2 * GUESSES_EACH_WAY)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epsilons", nargs="+", type=float, default=[1, 4, 10])
    for epsilon in parser.parse_args().epsilons:
        print(json.dumps(audit(epsilon)), flush=True)
