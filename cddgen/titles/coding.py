"""From a ranking to output columns: corrections, broader groups and the least confidence."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from jaxtyping import Int
from ml_collections import ConfigDict

from cddgen.text.tokens import spelling
from cddgen.titles.ranking import NO_CODE, ContextRanker, Ranker, Ranking
from cddgen.titles.taxonomy.groups import groups_at
from cddgen.titles.taxonomy.taxonomy import Occupations
from cddgen.top_k import top_k

RANKED_CELLS = 2**18  # Titles times depth, at once.
CONFIDENCE_DECIMALS = 4


def apply_corrections(
    ranking: Ranking, titles: Sequence[str], corrections: Mapping[str, int]
) -> None:
    """Puts a corrected title's occupation first, with all of the confidence, or takes its codes."""
    for title, indices, confidences in zip(titles, *ranking, strict=True):
        correct = corrections.get(spelling(title))
        if correct == NO_CODE:
            indices[:], confidences[:] = NO_CODE, 0
        elif correct is not None:
            others = indices[indices != correct][: len(indices) - 1]
            indices[:] = NO_CODE
            indices[: 1 + len(others)] = [correct, *others]
            confidences[:] = 0
            confidences[0] = 1


def rolled_up(ranking: Ranking, group_of: Int[np.ndarray, " occupations"]) -> Ranking:
    """Ranks groups by their members' summed confidence. A group's likeliest member stands for it.

    The other members become NO_CODE, at the end.
    """
    titles, depth = ranking.indices.shape
    no_group = group_of.max() + 1
    groups = np.where(ranking.indices == NO_CODE, no_group, group_of[ranking.indices])
    # One key for each pair of a title and a group.
    keys = groups + np.arange(titles)[:, None] * (no_group + 1)
    _, firsts, key_numbers = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    totals = np.full(keys.size, -np.inf)
    totals[firsts] = np.bincount(key_numbers, ranking.confidences.ravel()).clip(max=1)
    order, totals = top_k(totals.reshape(titles, depth), depth)
    members = np.take_along_axis(ranking.indices, order, axis=1)
    return Ranking(np.where(totals < 0, NO_CODE, members), totals.clip(min=0))


class Coder:
    """One request: the best `top` codes at a `level`, with `corrections` by a title's spelling."""

    def __init__(
        self,
        config: ConfigDict,
        ranker: Ranker,
        occupations: Occupations,
        *,
        top: int,
        level: str | None,
        min_confidence: float,
        corrections: Mapping[str, str],
    ) -> None:
        codes = groups_at(occupations, level) if level else occupations.codes
        index_of = occupations.indices() | {"": NO_CODE}
        self.ranker, self.min_confidence = ranker, min_confidence
        self.corrections = {title: index_of[code] for title, code in corrections.items()}
        self.group_of = np.unique(codes, return_inverse=True)[1] if level else None
        self.top = min(top, len(set(codes)))
        self.depth = max(self.top, config.group_depth) if level else self.top
        self.batch_rows = max(RANKED_CELLS // max(self.depth, config.shortlist), 1)
        # NO_CODE is -1, and so picks the empty text at the end.
        self.codes = pd.array([*codes, ""], str)
        self.names = pd.array([*occupations.names, ""], str)

    def ranking(self, titles: Sequence[str], contexts: Sequence[str] = ()) -> Ranking:
        if not titles:
            return Ranking(np.empty((0, self.depth), int), np.empty((0, self.depth)))
        if contexts:
            assert isinstance(self.ranker, ContextRanker)
            ranking = self.ranker.rank_in_context(titles, contexts, self.depth)
        else:
            ranking = self.ranker.rank(titles, self.depth)
        if self.corrections:
            apply_corrections(ranking, titles, self.corrections)
        if self.group_of is not None:
            ranking = rolled_up(ranking, self.group_of)
        shown = ranking.confidences[:, 0].round(CONFIDENCE_DECIMALS)
        return ranking.uncoded_where(shown < self.min_confidence)

    def columns(self, titles: Sequence[str], contexts: Sequence[str] | None = None) -> pd.DataFrame:
        """Without contexts, each distinct title is ranked once."""
        if contexts:
            rows, ranking = np.arange(len(titles)), self.ranking(titles, contexts)
        else:
            rows, distinct = pd.factorize(np.array(titles, object))
            ranking = self.ranking(distinct.tolist())
        columns = {}
        for rank in range(self.top):
            indices = ranking.indices[rows, rank]
            confidences = ranking.confidences[rows, rank].round(CONFIDENCE_DECIMALS)
            columns[f"code_{rank + 1}"] = self.codes[indices]
            columns[f"occupation_{rank + 1}"] = self.names[indices]
            columns[f"confidence_{rank + 1}"] = np.where(indices == NO_CODE, np.nan, confidences)
        return pd.DataFrame(columns)
