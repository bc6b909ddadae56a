"""The class of answers that name no job: a logistic regression on words, stems and pairs."""

import collections
import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from ml_collections import ConfigDict

from cddgen.titles.parsing import CACHED_WORDS, joined, pieces_of, title_text

ANY_NAME = "*"
STEM_LETTERS = 5
JOINTS = (" ", " ", " and ", " or ")
BIAS = ""
UNKNOWN_SHARE = 0.1
LEAST_WEIGHT = 0.05  # Smaller ones are not stored.


def words_of(text: str) -> list[str]:
    return joined(pieces_of(title_text(text)))


def stem_of(word: str) -> str:
    return f"{word[:STEM_LETTERS]}-"


def features_of(words: Sequence[str]) -> list[str]:
    """The first and last words pair with nothing, which tells "student" from "student nurse"."""
    stems = map(stem_of, words)
    pairs = [f"{first} {second}" for first, second in itertools.pairwise(["", *words, ""])]
    return [BIAS, *words, *stems, *pairs] if words else [BIAS]


def non_job_log_odds(weights: Mapping[str, float], words: Sequence[str]) -> float:
    return sum(map(weights.get, features_of(words), itertools.repeat(0.0)))


class NonJobs:
    """`sure_jobs` are jobs whatever the `weights` say."""

    def __init__(self, weights: Mapping[str, float], sure_jobs: Iterable[str]) -> None:
        self.weights, self.sure_jobs = weights, frozenset(sure_jobs)
        self._best_pair_to = collections.defaultdict[str, float](float)
        for feature, weight in weights.items():
            if weight > 0 and " " in feature:
                word = feature.partition(" ")[2]
                self._best_pair_to[word] = max(self._best_pair_to[word], weight)
        self._most_from = functools.lru_cache(CACHED_WORDS)(self._most_log_odds)

    def _most_log_odds(self, word: str) -> float:
        """The most that a word can add. Nearly every job is cleared by this bound alone."""
        own, stem, last = (self.weights.get(name, 0) for name in (word, stem_of(word), f"{word} "))
        return own + stem + max(last, 0) + self._best_pair_to.get(word, 0)

    def holds(self, words: Sequence[str]) -> bool:
        if self.weights.get(BIAS, 0) + sum(map(self._most_from, words)) <= 0:
            return False
        return non_job_log_odds(self.weights, words) > 0 and " ".join(words) not in self.sure_jobs


def filled_in(examples: Sequence[str], names: Sequence[str], config: ConfigDict) -> list[str]:
    """An example with a * stands for several, each with one of the `names` there."""
    rng, filled = np.random.default_rng(config.seed), []
    for example in examples:
        copies = config.template_names if ANY_NAME in example else 1
        chosen = rng.integers(len(names), size=copies).tolist()
        filled += [example.replace(ANY_NAME, names[index]) for index in chosen]
    return filled


def joined_pairs(examples: Sequence[str], config: ConfigDict) -> list[str]:
    """Two non-answers are one too. From these, a word learns to count outside its own phrase."""
    rng = np.random.default_rng(config.seed)
    others, joints = rng.permutation(len(examples)).tolist(), rng.choice(JOINTS, len(examples))
    return [
        f"{own}{joint}{examples[other]}"
        for own, joint, other in zip(examples, joints, others, strict=True)
    ]


def fit_weights(
    config: ConfigDict, jobs: Sequence[str], non_jobs: Sequence[str]
) -> dict[str, float]:
    """The two classes weigh the same, whatever the size of the taxonomy."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    if not non_jobs:
        return {}
    non_jobs = [*non_jobs, *joined_pairs(non_jobs, config)]
    counter = CountVectorizer(analyzer=lambda text: features_of(words_of(text)))
    # The empty text has only the bias. It stands for all the jobs whose words are unknown.
    counts = counter.fit_transform([*non_jobs, *jobs, ""])
    # A job never weighs less than this, or a name that one occupation lists would not be heard.
    job_weight = max(len(non_jobs) / len(jobs), config.least_job_weight)
    sizes, unknown_weight = [len(non_jobs), len(jobs), 1], UNKNOWN_SHARE * len(non_jobs)
    regression = LogisticRegression(
        alpha=config.non_job_penalty, fit_intercept=False, solver="newton-cg"
    )
    regression.fit(
        counts, np.repeat([1, 0, 0], sizes), np.repeat([1, job_weight, unknown_weight], sizes)
    )
    weights = zip(counter.get_feature_names_out(), regression.coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= LEAST_WEIGHT}
