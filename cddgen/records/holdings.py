"""Numbers with the people who hold them. What is learnt of them tells of no single person."""

import dataclasses
import functools

import numpy as np
import pandas as pd
from jaxtyping import Float, Int

from cddgen.records.sets import Sets


def headcounts(
    groups: Int[np.ndarray, " rows"], people: Int[np.ndarray, " rows"], width: int
) -> Int[np.ndarray, " width"]:
    """How many different people each of `width` groups has."""
    return Sets.from_pairs(groups, people, width, int(people.max(initial=0)) + 1).sizes


@dataclasses.dataclass(frozen=True)
class Holdings:
    """`numbers` ascend. What fewer than `floor` people hold is withheld."""

    numbers: Float[np.ndarray, " rows"]
    people: Int[np.ndarray, " rows"]
    floor: int

    @classmethod
    def of(cls, numbers: np.ndarray, people: np.ndarray, floor: int) -> "Holdings":
        """Leaves out each NaN."""
        order = np.argsort(numbers, kind="stable")[: np.isfinite(numbers).sum()]
        return cls(numbers[order].astype(float), people[order], floor)

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: np.ndarray | slice) -> "Holdings":
        return Holdings(self.numbers[rows], self.people[rows], self.floor)

    def between(self, low: float, high: float) -> "Holdings":
        """From `low` up to, but without, `high`."""
        return self.take(slice(*np.searchsorted(self.numbers, [low, high])))

    @property
    def are_enough(self) -> bool:
        return len(pd.unique(self.people)) >= self.floor

    @functools.cached_property
    def distinct(self) -> tuple[Float[np.ndarray, " values"], Int[np.ndarray, " values"]]:
        """Each number, and how many rows hold it."""
        return np.unique(self.numbers, return_counts=True)

    @functools.cached_property
    def common(self) -> Float[np.ndarray, " kept"]:
        """The numbers that enough people hold, the most widely held first."""
        values, counts = self.distinct
        holders = headcounts(np.repeat(np.arange(len(values)), counts), self.people, len(values))
        return values[np.argsort(-holders, kind="stable")[: np.sum(holders >= self.floor)]]

    def extremes(self, rank: int) -> tuple[float, float]:
        """The least and the greatest number that `rank` people reach or pass."""
        by_person = pd.Series(self.numbers).groupby(self.people)
        rank = min(rank, (by_person.ngroups + 1) // 2)
        return float(np.sort(by_person.min())[rank - 1]), float(np.sort(by_person.max())[-rank])
