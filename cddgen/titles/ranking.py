"""What every method of normalizing gives: occupations ranked for each title."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.top_k import top_k

# It stands in a ranking where there is no occupation to give.
NO_CODE = -1
TILE_ROWS = 1024  # Titles are scored against all occupations this many at a time.


class Ranking(NamedTuple):
    """The best occupations for each title, best first, by their indices in the taxonomy."""

    indices: Int[np.ndarray, "titles depth"]
    confidences: Float[np.ndarray, "titles depth"]

    def uncoded_where(self, rows: Bool[np.ndarray, " titles"]) -> "Ranking":
        blank = rows[:, None]
        return Ranking(np.where(blank, NO_CODE, self.indices), np.where(blank, 0, self.confidences))


@runtime_checkable
class Ranker(Protocol):
    """A title's answer never depends on the other titles. Both methods take one title or more."""

    def embed(self, titles: Sequence[str]) -> Float[np.ndarray, "titles dimensions"]: ...

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        """At most `depth` occupations for each title. One that is no job gets NO_CODE."""
        ...


@runtime_checkable
class ContextRanker(Protocol):
    def rank_in_context(
        self, titles: Sequence[str], contexts: Sequence[str], depth: int
    ) -> Ranking:
        """As `rank`, with a text for each title that tells more of the job. It may be empty."""
        ...


def best_by_tiles(
    scores_of: Callable[[slice], np.ndarray], titles: int, depth: int
) -> tuple[Int[np.ndarray, "titles depth"], Float[np.ndarray, "titles depth"]]:
    """The indices and scores of each title's best occupations, with few scores held at once."""
    tiles = (slice(first, first + TILE_ROWS) for first in range(0, titles, TILE_ROWS))
    indices, scores = zip(*(top_k(scores_of(tile), depth) for tile in tiles), strict=True)
    return np.vstack(indices), np.vstack(scores)
