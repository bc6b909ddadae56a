"""From a ranking to output columns: corrections, broader groups and empty titles."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cddgen.text.tokens import spelling
from cddgen.titles.groups import groups_at
from cddgen.titles.ranking import SHORTLIST, Ranker, Ranking
from cddgen.titles.taxonomy import Occupations

NONE = -1
RANKED_CELLS = 2**18  # Titles times depth, at once.
GROUP_DEPTH = 64  # A group's confidence is the sum over its members among this many occupations.


def rolled_up(ranking: Ranking, groups: np.ndarray) -> Ranking:
    """A group stands at its likeliest member. The other members become NONE, at the end."""
    own = groups[ranking.places]
    keys = own + np.arange(len(own))[:, None] * (groups.max() + 1)
    _, firsts, members = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    totals = np.full(own.size, -1.0)
    totals[firsts] = np.bincount(members, ranking.confidences.ravel()).clip(max=1)
    order = np.argsort(-totals.reshape(own.shape), axis=1, kind="stable")
    totals = np.take_along_axis(totals.reshape(own.shape), order, axis=1)
    return Ranking(np.where(totals < 0, NONE, np.take_along_axis(ranking.places, order, 1)), totals)


class Coder:
    def __init__(
        self,
        ranker: Ranker,
        occupations: Occupations,
        top: int,
        level: str | None,
        corrections: dict[str, str],
    ) -> None:
        self.ranker, self.level = ranker, level
        codes = groups_at(occupations, level) if level else occupations.codes
        self.groups = np.unique(codes, return_inverse=True)[1]
        self.top = min(top, len(set(codes)))
        self.depth = min(max(self.top, GROUP_DEPTH if level else 1), len(codes))
        self.most_titles = max(RANKED_CELLS // max(self.depth, SHORTLIST), 1)
        places = {code: place for place, code in enumerate(occupations.codes)}
        self.fixed = {title: places[code] for title, code in corrections.items()}
        self.codes, self.names = (pd.array([*own, ""], str) for own in (codes, occupations.names))

    def ranking(self, titles: Sequence[str]) -> Ranking:
        places = np.full((len(titles), self.depth), NONE)
        confidences = np.zeros(places.shape)
        spellings = list(map(spelling, titles))
        if asked := [n for n, words in enumerate(spellings) if words]:
            ranking = self.ranker.rank([titles[n] for n in asked], self.depth)
            for row, n in enumerate(asked if self.fixed else ()):
                if (place := self.fixed.get(spellings[n])) is not None:
                    others = ranking.places[row][ranking.places[row] != place]
                    ranking.places[row] = [place, *others[: self.depth - 1]]
                    ranking.confidences[row] = np.arange(self.depth) == 0
            places[asked], confidences[asked] = (
                rolled_up(ranking, self.groups) if self.level else ranking
            )
        return Ranking(places, np.where(places == NONE, np.nan, confidences.round(4)))

    def columns(self, titles: Sequence[str]) -> pd.DataFrame:
        """Each distinct title is ranked once."""
        which, distinct = pd.factorize(np.array(titles, object))
        ranking, columns = self.ranking(distinct.tolist()), {}
        for rank in range(self.top):
            places = ranking.places[which, rank]
            columns[f"code_{rank + 1}"] = self.codes[places]
            columns[f"occupation_{rank + 1}"] = self.names[places]
            columns[f"confidence_{rank + 1}"] = ranking.confidences[which, rank]
        return pd.DataFrame(columns)
