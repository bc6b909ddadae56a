"""Tells a typo of a skill from the name of another skill."""

import re

from cddgen.profiles.names import key_of
from cddgen.profiles.settings import ReadingSettings
from cddgen.text.typos import Edit
from cddgen.words.model import Model as WordModel
from cddgen.words.tables import unit

WORD = re.compile(r"[^\W\d_]+")


def word_at(name: str, place: int) -> tuple[str, int]:
    """The word of `name` that holds that place of its key, and the place within the word."""
    words = [word for word in name.split() if key_of(word)]
    start = 0
    for count, word in enumerate(words, start=1):
        end = len(key_of(" ".join(words[:count])))
        if place < end or count == len(words):
            return key_of(word), place - start
        start = end
    return "", 0


def differing_words(first: str, second: str) -> tuple[str, str]:
    """The longest word of each name that the other lacks."""

    def longest_own(name: str, other: str) -> str:
        shared = set(WORD.findall(other))
        return max((word for word in WORD.findall(name) if word not in shared), key=len, default="")

    return longest_own(first, second), longest_own(second, first)


def same_digits_and_marks(first: str, second: str) -> bool:
    return WORD.sub("", key_of(first)) == WORD.sub("", key_of(second))


def is_typo(
    typed: str, meant: str, edit: Edit, settings: ReadingSettings, *, lenient: bool = False
) -> bool:
    """Whether the `edit` between the keys of two names is believable as a typo.

    `lenient` admits words that are a letter shorter, and edits of a word's first or last letter.
    """
    if not same_digits_and_marks(typed, meant):
        return False
    shortest = {
        "swapped": settings.shortest_swapped,
        "doubled": settings.shortest_doubled,
        "added": settings.shortest_added_or_dropped,
        "dropped": settings.shortest_added_or_dropped,
        "changed": settings.shortest_changed,
    }[edit.kind]
    word, place = word_at(meant, edit.place)
    last_place = len(word) if edit.kind == "added" else len(word) - 1
    # A word's first and last letters make other words: "manage", "manager" and "managed".
    at_edge = place == 0 or place >= last_place
    if at_edge and edit.kind not in ("swapped", "doubled"):
        return lenient and len(word) >= shortest
    return len(word) >= (shortest - 1 if lenient else shortest)


def mean_alike(model: WordModel, first: str, second: str, settings: ReadingSettings) -> bool:
    a, b = unit(model.word_vectors([first, second]))
    return bool(a @ b >= settings.least_word_similarity)
