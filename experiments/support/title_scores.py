"""How well a ranking of occupations agrees with the codes that people assigned."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from cddgen.titles.ranking import NO_CODE, Ranking

SOC = re.compile(r"\d\d-\d{4}")
CALIBRATION_BINS = 10


def in_tuning_half(titles: Sequence[str]) -> Bool[np.ndarray, " titles"]:
    """By a hash of the title, so that one title is never in both halves."""
    digests = (hashlib.sha256(title.casefold().strip().encode()).digest() for title in titles)
    return np.array([digest[0] % 2 == 0 for digest in digests])


def true_ranks(
    ranking: Ranking, codes: Sequence[str], truth: Sequence[str]
) -> Float[np.ndarray, " titles"]:
    """From 1, or infinite. Against six digits of SOC, O*NET's finer codes count as one."""
    ranks = []
    for indices, right in zip(ranking.indices.tolist(), truth, strict=True):
        ranked = [codes[index] for index in indices if index != NO_CODE]
        if SOC.fullmatch(right):
            ranked = list(dict.fromkeys(code[: len(right)] for code in ranked))
        ranks.append(ranked.index(right) + 1 if right in ranked else np.inf)
    return np.array(ranks, float)


def summary(
    ranks: Float[np.ndarray, " titles"], confidences: Float[np.ndarray, " titles"]
) -> dict[str, float]:
    """The calibration error is the mean gap between accuracy and confidence, over equal bins."""
    surest_first = np.argsort(-confidences, kind="stable")
    is_right = ranks[surest_first] == 1
    gaps = is_right - confidences[surest_first]
    bins = np.array_split(gaps, min(CALIBRATION_BINS, len(gaps)))
    scores = {
        "mrr": np.mean(1 / ranks),
        "top1": is_right.mean(),
        "top5": np.mean(ranks <= 5),
        "top1_of_confident_half": is_right[: max(len(is_right) // 2, 1)].mean(),
        "calibration_error": np.mean([abs(part.mean()) for part in bins]),
    }
    return {name: round(float(value), 4) for name, value in scores.items()}


def by_share_coded(
    ranks: Float[np.ndarray, " titles"],
    confidences: Float[np.ndarray, " titles"],
    shares: Sequence[float],
) -> list[dict[str, float]]:
    """If only the surest titles are coded: the threshold that keeps each share, and their top-1."""
    surest_first = np.argsort(-confidences, kind="stable")
    coded = {share: surest_first[: max(round(share * len(ranks)), 1)] for share in shares}
    return [
        {
            "share": share,
            "min_confidence": round(float(confidences[rows[-1]]), 2),
            "top1": round(float(np.mean(ranks[rows] == 1)), 4),
        }
        for share, rows in coded.items()
    ]
