"""What every method of normalizing gives: occupations ranked for each title."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from jaxtyping import Bool, Float, Int

from cddgen.top_k import top_k

# It stands in a ranking where there is no occupation to give.
NO_CODE = -1
TILE_ROWS = 256  # Titles are scored against all occupations this many at a time.
GROUP_SIZE = 8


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


def top_of_many(
    scores: Float[np.ndarray, "titles occupations"], depth: int
) -> tuple[Int[np.ndarray, "titles depth"], Float[np.ndarray, "titles depth"]]:
    """As `top_k`, but sooner: the best are all in the `depth` groups with the highest maxima."""
    titles, count = scores.shape
    groups = count // GROUP_SIZE
    if groups <= 2 * depth:
        return top_k(scores, depth)
    grouped = groups * GROUP_SIZE
    maxima = scores[:, :grouped].reshape(titles, GROUP_SIZE, groups).max(axis=1)
    chosen = np.sort(np.argpartition(maxima, -depth, axis=1)[:, -depth:], axis=1)
    members = np.arange(0, grouped, groups)[None, :, None] + chosen[:, None, :]
    rest = np.tile(np.arange(grouped, count), (titles, 1))
    candidates = np.hstack([members.reshape(titles, -1), rest])
    order, best = top_k(scores.take(candidates + count * np.arange(titles)[:, None]), depth)
    return np.take_along_axis(candidates, order, axis=1), best


def best_by_tiles(
    scores_of: Callable[[slice], np.ndarray], titles: int, depth: int
) -> tuple[Int[np.ndarray, "titles depth"], Float[np.ndarray, "titles depth"]]:
    """The indices and scores of each title's best occupations, with few scores held at once."""
    tiles = (slice(first, first + TILE_ROWS) for first in range(0, titles, TILE_ROWS))
    indices, scores = zip(*(top_of_many(scores_of(tile), depth) for tile in tiles), strict=True)
    return np.vstack(indices), np.vstack(scores)
