"""Finds the mark between the items of cells or lines that hold different numbers of them."""

import collections
from collections.abc import Iterable, Sequence

SEPARATORS = (";", ",", "|", "\t", "\n")
# Names hold these too often for them to count without more evidence.
WEAK_SEPARATORS = ("、", "，", "；", "•", "·", "/", "+", "&", ":")  # noqa: RUF001
FREELY_MIXED = 0.3


def split_on(texts: Iterable[str], mark: str) -> list[list[str]]:
    return [[name for part in text.split(mark) if (name := part.strip())] for text in texts]


def mixing(rows: Sequence[Sequence[str]]) -> float:
    """The share of the recurring names that stand at more than one place in their rows.

    Items do so. A table's values, and the two halves of "Smith, John", keep to their places.
    """
    counts = collections.Counter(name for row in rows for name in row if name)
    places = collections.defaultdict(set)
    for row in rows:
        for place, name in enumerate(row):
            places[name].add(place)
    recurring = {name: count for name, count in counts.items() if count > 1}
    moving = sum(count for name, count in recurring.items() if len(places[name]) > 1)
    return moving / max(sum(recurring.values()), 1)


def share_holding(texts: Sequence[str], mark: str) -> float:
    return sum(mark in text for text in texts) / max(len(texts), 1)


def novelty(texts: Sequence[str], mark: str) -> float:
    """The share of distinct names. A wrong mark leaves items stuck together, which seldom recur."""
    names = [name for row in split_on(texts, mark) for name in row]
    return len(set(names)) / max(len(names), 1)


def splits_into_items(texts: Sequence[str], mark: str) -> bool:
    return share_holding(texts, mark) >= 0.5 and mixing(split_on(texts, mark)) >= FREELY_MIXED


def likely_separators(texts: Sequence[str]) -> list[str]:
    """One mark if it is clear, several if they do about as well, and none if there is none."""
    held = {mark: share_holding(texts, mark) for mark in SEPARATORS}
    if max(held.values()) < 0.05:
        for mark in WEAK_SEPARATORS:
            if splits_into_items(texts, mark) and novelty(texts, mark) < novelty(texts, "\0"):
                return [mark]
        words = [word for text in texts for word in text.split()]
        are_numbers = all(word.lstrip("-").isdigit() for word in words)
        are_codes = all(any(map(str.isdigit, word)) for word in words)
        if len(words) > len(texts) and (
            are_numbers or (are_codes and splits_into_items(texts, " "))
        ):
            return [" "]
    common = [mark for mark, share in held.items() if share > max(held.values()) / 10]
    novel = {mark: novelty(texts, mark) for mark in common}
    best = [mark for mark in common if novel[mark] < 1.2 * min(novel.values())]
    return [mark for mark in best if 2 * held[mark] > max(held[other] for other in best)]
