"""Free-text titles to professions."""

import collections
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from cddgen.files.cells import folded
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import MappingRow, in_order
from cddgen.profiles.merging import Merge, spelling_merges
from cddgen.profiles.settings import CleaningSettings
from cddgen.text.tokens import spelling
from cddgen.titles.model import Model as TitleModel

NO_TITLE = Merge("", "no title")


def plain_title(title: str, lexicon: Lexicon) -> str:
    """Without seniority, plurals and abbreviations. It is empty for the likes of "N/A".

    What follows a comma or a dash is kept only where one word comes before it: "Engineer, Data".
    """
    if lexicon.is_no_title(title):
        return ""
    main, qualifiers = lexicon.title_parser.parse(title)
    return " ".join(main if len(main) > 1 else qualifiers + main)


class Professions(NamedTuple):
    """Each row's profession, a model's confidence in it (else NaN), and the mapping's rows."""

    names: list[str]
    confidences: list[float]
    merges: list[MappingRow]


class Answer(NamedTuple):
    merge: Merge
    confidence: float = math.nan


def coded_titles(
    titles: Sequence[str], skills: Sequence[str], model: TitleModel, settings: CleaningSettings
) -> list[Answer]:
    """Each row's likeliest occupation. Its skills settle a doubtful title."""
    rows = pd.DataFrame({"title": titles, "skills": skills}, dtype=str)
    if model.reads_context:
        least = settings.least_profession_confidence
        coded = model.normalize(rows, context="skills", min_confidence=least)
    else:
        coded = model.normalize(rows)
    return [
        Answer(Merge(name, f"model, confidence {confidence:.2f}"), confidence)
        if name
        else Answer(Merge("", "model, no code"))
        for name, confidence in zip(coded["occupation_1"], coded["confidence_1"], strict=True)
    ]


def grouped_titles(
    counts: Mapping[str, int], lexicon: Lexicon, settings: CleaningSettings
) -> dict[str, Merge]:
    """Groups the variants of a title under the plainest of them, and of those the commonest."""
    plain = {title: plain_title(title, lexicon) for title in counts}
    plain_counts = collections.Counter[str]()
    for title, count in counts.items():
        plain_counts[plain[title]] += count
    merges = spelling_merges(plain_counts, lexicon, settings)

    groups = collections.defaultdict(list)
    for title, words in plain.items():
        groups[merges[words].to if words in merges else words].append(title)
    found: dict[str, Merge] = {}
    for words, members in groups.items():
        plainest = [title for title in members if spelling(title) == words] or members
        name = min(plainest, key=lambda title: (-counts[title], len(title), title))
        found |= dict.fromkeys(members, Merge(name, "variant"))
    return found


def edited(title: str, answer: Answer, edits: Mapping[str, str]) -> Answer:
    """The user's edits apply to a title, and again to what it was merged into."""
    to = edits.get(folded(title), answer.merge.to)
    if folded(to) != folded(title):
        to = edits.get(folded(to), to)
    if to == answer.merge.to:
        return answer
    return Answer(Merge(to, "yours"), 1.0 if to else math.nan)


def shared_merges(titles: Sequence[str], answers: Sequence[Answer]) -> dict[str, Merge]:
    """A title whose rows have several professions has none: passed back, it would join them."""
    answers_of = collections.defaultdict(list)
    for title, answer in zip(titles, answers, strict=True):
        answers_of[title].append(answer)
    return {
        title: min(own, key=lambda answer: answer.confidence).merge
        for title, own in answers_of.items()
        if len({answer.merge.to for answer in own}) == 1
    }


def as_professions(
    titles: Sequence[str],
    skills: Sequence[str],
    edits: Mapping[str, str],
    model: TitleModel | None,
    lexicon: Lexicon,
    settings: CleaningSettings,
) -> Professions:
    """Titles that differ in case share a row of the mapping."""
    commonest: dict[str, str] = {}
    counts = collections.Counter[str]()
    for title, count in collections.Counter(sorted(titles)).most_common():
        counts[commonest.setdefault(folded(title), title)] += count
    spelt = [commonest[folded(title)] for title in titles]

    named = {title: count for title, count in counts.items() if plain_title(title, lexicon)}
    if model:
        found = coded_titles(spelt, skills, model, settings)
    else:
        grouped = grouped_titles(named, lexicon, settings)
        found = [Answer(grouped.get(title, NO_TITLE)) for title in spelt]
    answers = [
        edited(title, answer if title in named else Answer(NO_TITLE), edits)
        for title, answer in zip(spelt, found, strict=True)
    ]
    unused = {title: Merge(to, "yours") for title, to in edits.items() if title not in commonest}
    rows = (
        MappingRow("title", title, merge.to, counts[title], merge.why)
        for title, merge in (shared_merges(spelt, answers) | unused).items()
        if title != merge.to or merge.why == "yours"
    )
    return Professions(
        names=[answer.merge.to for answer in answers],
        confidences=[answer.confidence for answer in answers],
        merges=in_order(rows),
    )
