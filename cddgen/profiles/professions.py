"""Free-text titles to professions."""

import collections
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cddgen.files.cells import folded
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import MappingRow, in_order
from cddgen.profiles.merging import Merge, spelling_merges
from cddgen.profiles.settings import CleaningSettings
from cddgen.text.tokens import spelling
from cddgen.titles.model import Model as TitleModel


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


def coded_titles(
    titles: Sequence[str], model: TitleModel
) -> tuple[dict[str, Merge], dict[str, float]]:
    """Each title's likeliest occupation, and the confidence in it."""
    coded = model.normalize(titles)
    confidences = dict(zip(titles, coded["confidence_1"].tolist(), strict=True))
    merges = {
        title: Merge(occupation, f"model, confidence {confidences[title]:.2f}")
        for title, occupation in zip(titles, coded["occupation_1"], strict=True)
    }
    return merges, confidences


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


def edited(title: str, merge: Merge, edits: Mapping[str, str]) -> Merge:
    """The user's edits apply to a title, and again to what it was merged into."""
    to = edits.get(folded(title), merge.to)
    if folded(to) != folded(title):
        to = edits.get(folded(to), to)
    return merge if to == merge.to else Merge(to, "yours")


def as_professions(
    titles: Sequence[str],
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

    named = {title: count for title, count in counts.items() if plain_title(title, lexicon)}
    if model:
        found, confidences = coded_titles(list(named), model)
    else:
        found, confidences = grouped_titles(named, lexicon, settings), {}
    merges = {
        title: edited(title, found.get(title, Merge("", "no title")), edits) for title in counts
    }
    unused = {title: Merge(to, "yours") for title, to in edits.items() if title not in commonest}
    rows = (
        MappingRow("title", title, merge.to, counts[title], merge.why)
        for title, merge in (merges | unused).items()
        if title != merge.to or merge.why == "yours"
    )
    confidences |= {title: 1.0 for title, own in merges.items() if own.why == "yours" and own.to}
    spelt = [commonest[folded(title)] for title in titles]
    return Professions(
        names=[merges[title].to for title in spelt],
        confidences=[confidences.get(t, math.nan) if merges[t].to else math.nan for t in spelt],
        merges=in_order(rows),
    )
