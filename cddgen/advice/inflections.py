"""The other forms that the name of a skill takes in a sentence."""

from collections.abc import Iterator

from cddgen.advice.english import English
from cddgen.text.plurals import singular

SHORTEST_INFLECTED = 3
SHORTEST_SINGULAR = 6  # "rails" and "teams" are not plurals.


def inflections(name: str, english: English) -> Iterator[str]:
    """Some are not English, and so are never met."""
    words = name.split()
    if len(name) < SHORTEST_INFLECTED or not words[-1].isalpha():
        return
    yield f"{name}s"
    if len(words) > 1 and len(words[-1]) >= SHORTEST_SINGULAR:
        yield " ".join([*words[:-1], singular(words[-1])])
    for british, american in english.spellings.items():
        if british in name or american in name:
            yield name.replace(british, american)
            yield name.replace(american, british)
    if len(words) == 2:
        # "blueprint reading" and "reading blueprints" are both "read blueprints".
        for gerund, noun in (words, words[::-1]):
            for verb in verb_forms(gerund, english):
                yield from (f"{verb} {noun}", f"{verb} {noun}s")


def verb_forms(gerund: str, english: English) -> list[str]:
    stem = gerund.removesuffix("ing")
    # "to learn machine learning" does not name the skill in its second and third words.
    if stem in (gerund, "learn") or len(stem) < SHORTEST_INFLECTED:
        return []
    regular = [stem + ending for ending in ("", "e", "s", "es", "ed", "ing")]
    return [*regular, english.past_tenses.get(gerund, gerund)]
