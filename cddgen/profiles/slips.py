"""Tells a typing slip from another name."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from cddgen.profiles.names import key_of

# The shortest word in which each kind of slip is believed. "mssql" is not a slip for "mysql".
SHORTEST = {"swap": 5, "double": 5, "gap": 6, "change": 7}
WORD = re.compile(r"[^\W\d_]+")
LONGEST_KEY = 60


def shortened(key: str) -> Iterator[str]:
    """The key, and the key less each letter. Two keys one slip apart share one of these."""
    yield key
    if len(key) <= LONGEST_KEY:
        yield from (key[:n] + key[n + 1 :] for n in range(len(key)))


def first_difference(a: str, b: str) -> int:
    return next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def word_at(name: str, place: int) -> tuple[str, int]:
    """The word of `name` that holds that place of its key, and the place within the word."""
    words, end = name.split(), 0
    for count, word in enumerate(words, 1):
        start, end = end, len(key_of(" ".join(words[:count])))
        if place < end or count == len(words):
            return key_of(word), place - start
    return "", 0


def differing_words(first: str, second: str) -> tuple[str, str]:
    """The longest word of each name that the other lacks."""
    ours, theirs = WORD.findall(first), WORD.findall(second)
    return (
        max((word for word in ours if word not in theirs), key=len, default=""),
        max((word for word in theirs if word not in ours), key=len, default=""),
    )


def is_slip(wrong: str, right: str, leeway: int = 0) -> bool:
    """Whether one believable slip turns `right` into `wrong`. `leeway` admits shorter words."""
    a, b = key_of(wrong), key_of(right)
    if OSA.distance(a, b, score_cutoff=1) != 1 or WORD.sub("", a) != WORD.sub("", b):
        return False
    at = first_difference(a, b)
    word, place = word_at(right, at)
    if len(a) == len(b):
        kind = "change" if a[at + 1 :] == b[at + 1 :] else "swap"
    else:
        longer = max(a, b, key=len)
        kind = "double" if at and longer[at] == longer[at - 1] else "gap"
    # A word's first and last letters make other words: "manage", "manager" and "managed".
    at_edge = place == 0 or place >= len(word) - (len(a) <= len(b))
    if at_edge and kind in ("change", "gap"):
        return leeway > 0 and len(word) >= SHORTEST[kind]
    return len(word) >= SHORTEST[kind] - leeway
