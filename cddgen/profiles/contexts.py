"""How alike two skills are, by the skills that stand beside them."""

import collections
import functools
import math
from collections.abc import Collection, Iterable

from cddgen.profiles.settings import CleaningSettings


class Contexts:
    """A name's context counts the other names of its lists. Rare neighbours weigh more."""

    def __init__(self, lists: Iterable[Collection[str]], settings: CleaningSettings) -> None:
        self.fewest_rows = settings.context_rows
        self.list_count = 0
        self.lists_with = collections.defaultdict[str, list[Collection[str]]](list)
        for names in lists:
            if 1 < len(names) <= settings.longest_context:
                self.list_count += 1
                for name in names:
                    self.lists_with[name].append(names)
        self.context = functools.cache(self._context)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of their contexts, or 0 if either name is too rare to judge."""
        a, b = self.context(first), self.context(second)
        return math.fsum(a[name] * b[name] for name in a.keys() & b.keys())

    def _context(self, name: str) -> dict[str, float]:
        lists = self.lists_with.get(name, [])
        if len(lists) < self.fewest_rows:
            return {}
        neighbours = collections.Counter(other for own in lists for other in own if other != name)
        weights = {
            other: count * math.log1p(self.list_count / len(self.lists_with[other]))
            for other, count in neighbours.items()
        }
        length = math.sqrt(math.fsum(weight**2 for weight in weights.values()))
        return {other: weight / length for other, weight in weights.items()}
