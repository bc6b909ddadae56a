"""What holds in every sampled row. A column is a place among the labels, or ITEMS."""

import dataclasses
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from jaxtyping import Bool, Float, Int

ITEMS = -1


@dataclasses.dataclass(frozen=True, kw_only=True)
class Order:
    """One number or date is never above another. If `strict`, they are never equal either."""

    type: ClassVar[str] = "order"
    low: int
    high: int
    strict: bool = False

    def is_broken(self, numbers: Float[np.ndarray, "rows labels"]) -> Bool[np.ndarray, " rows"]:
        low, high = numbers[:, self.low], numbers[:, self.high]
        return low >= high if self.strict else low > high


@dataclasses.dataclass(frozen=True, kw_only=True)
class Within:
    """As a city is in its country: `parents` has, for each value, the values that it goes with."""

    type: ClassVar[str] = "within"
    column: int
    parent: int
    parents: Sequence[Sequence[int]]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Never:
    """None of the `first` column's `firsts` goes with one of the `second` column's `seconds`.

    A rule that the user `declared` holds even against what is given when sampling.
    """

    type: ClassVar[str] = "never"
    first: int
    firsts: Sequence[int]
    second: int
    seconds: Sequence[int]
    declared: bool = False


type Rule = Order | Within | Never


def is_binding(rule: Rule) -> bool:
    """A pair that the data merely lacks can still be asked for."""
    return not isinstance(rule, Never) or rule.declared


class Bans:
    """The rules about values, as a table of barred pairs for each two columns.

    Attributes:
        reach: The items that a rule names are below this id.
        foes: For each of those items that has any, the items that it never goes with.
    """

    def __init__(self, rules: Sequence[Rule], label_sizes: Sequence[int]) -> None:
        nevers = [rule for rule in rules if isinstance(rule, Never)]
        sides = [side for rule in nevers for side in both_ways(rule)]
        self.reach = max((max(own) + 1 for column, own, *_ in sides if column == ITEMS), default=0)
        self.sizes = dict(enumerate(label_sizes)) | {ITEMS: self.reach}
        self.tables: dict[tuple[int, int], np.ndarray] = {}
        self.foes: dict[int, list[int]] = {}
        for first, firsts, second, seconds in sides:
            if first == second == ITEMS:
                for item in firsts:
                    self.foes.setdefault(item, []).extend(seconds)
            elif first != ITEMS:
                self.table(first, second)[np.ix_(firsts, seconds)] = True
        nested = [rule for rule in rules if isinstance(rule, Within)]
        for rule in nested:
            self.bar(rule.column, rule.parent, ~self.allowed_parents(rule))
        for rule in nested:
            self.inherit(rule)

    def table(self, first: int, second: int) -> Bool[np.ndarray, "firsts seconds"]:
        if (first, second) not in self.tables:
            self.tables[first, second] = np.zeros((self.sizes[first], self.sizes[second]), bool)
        return self.tables[first, second]

    def bar(self, first: int, second: int, pairs: Bool[np.ndarray, "firsts seconds"]) -> None:
        self.table(first, second)[pairs] = True
        if second != ITEMS:
            self.table(second, first)[pairs.T] = True

    def allowed_parents(self, rule: Within) -> Bool[np.ndarray, "values parents"]:
        allowed = np.zeros((self.sizes[rule.column], self.sizes[rule.parent]), bool)
        for value, parents in enumerate(rule.parents):
            allowed[value, list(parents)] = True
        return allowed

    def inherit(self, rule: Within) -> None:
        """What a country never goes with, its cities never do. So a row meets no dead end."""
        allowed = self.allowed_parents(rule).astype(np.float32)
        for (first, other), barred in list(self.tables.items()):
            if first == rule.parent and other != rule.column:
                self.bar(rule.column, other, allowed @ ~barred == 0)

    def barred(
        self, column: int, labels: Int[np.ndarray, "rows heads"]
    ) -> Bool[np.ndarray, "rows _"]:
        """The values of a column that each row's known labels rule out."""
        barred = np.zeros((len(labels), self.sizes[column]), bool)
        for (other, own), table in self.tables.items():
            if own == column:
                barred |= table[labels[:, other]] & (labels[:, other, None] >= 0)
        return barred

    def barred_by(self, column: int, items: Int[np.ndarray, " given"]) -> Bool[np.ndarray, " _"]:
        """The values of a column that these items rule out."""
        if (column, ITEMS) in self.tables:
            return self.tables[column, ITEMS][:, items[items < self.reach]].any(axis=1)
        if column != ITEMS:
            return np.zeros(self.sizes[column], bool)
        foes = [foe for item in items.tolist() for foe in self.foes.get(item, ())]
        return np.isin(np.arange(self.reach), foes)


def both_ways(rule: Never) -> list[tuple[int, Sequence[int], int, Sequence[int]]]:
    return [
        (rule.first, rule.firsts, rule.second, rule.seconds),
        (rule.second, rule.seconds, rule.first, rule.firsts),
    ]
