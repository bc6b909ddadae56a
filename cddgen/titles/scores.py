"""How well a ranking of occupations agrees with the codes that people assigned."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from cddgen.titles.ranking import Ranking

SOC = re.compile(r"\d\d-\d{4}")
CALIBRATION_BINS = 10


def in_tuning_half(titles: Sequence[str]) -> Bool[np.ndarray, " titles"]:
    """By a hash of the title, so that one title is never in both halves."""
    digests = (hashlib.sha256(title.casefold().strip().encode()).digest() for title in titles)
    return np.array([digest[0] % 2 == 0 for digest in digests])


def true_ranks(
    ranking: Ranking, codes: Sequence[str], truth: Sequence[str]
) -> Float[np.ndarray, " n"]:
    """From 1, or infinite. Against six digits of SOC, O*NET's finer codes count as one."""
    ranks = []
    for places, right in zip(ranking.places.tolist(), truth, strict=True):
        digits = len(right) if SOC.fullmatch(right) else None
        ranked = list(dict.fromkeys(codes[place][:digits] for place in places))
        ranks.append(ranked.index(right) + 1 if right in ranked else np.inf)
    return np.array(ranks)


def summary(
    ranks: Float[np.ndarray, " n"], confidences: Float[np.ndarray, " n"]
) -> dict[str, float]:
    order = np.argsort(-confidences, kind="stable")
    right, sure = ranks[order] == 1, confidences[order]
    bins = np.array_split(right - sure, min(CALIBRATION_BINS, len(right)))
    scores = {
        "mrr": np.mean(1 / ranks),
        "top1": right.mean(),
        "top5": np.mean(ranks <= 5),
        "top1_of_confident_half": right[: max(len(right) // 2, 1)].mean(),
        "calibration_error": np.mean([abs(part.mean()) for part in bins]),
    }
    return {name: round(float(value), 4) for name, value in scores.items()}
