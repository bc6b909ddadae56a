"""Free-text titles to professions."""

from __future__ import annotations

import collections
from collections.abc import Mapping
from typing import TYPE_CHECKING

from cddgen.files.cells import folded
from cddgen.profiles.mapping import Edits
from cddgen.profiles.merging import Merge, merges
from cddgen.profiles.optional_models import Titles, title_model
from cddgen.text.tokens import tokenize
from cddgen.titles.wording import read_title

if TYPE_CHECKING:
    from cddgen import titles

NO_TITLE = frozenset({"", "n", "na", "n a", "none", "null", "nan", "unknown"})


def plain_title(title: str) -> str:
    """What follows a comma or a dash is kept only where one word comes before it."""
    main, aside = read_title(title)
    plain = " ".join(main if len(main) > 1 else aside + main)
    return "" if " ".join(tokenize(title)) in NO_TITLE else plain


def professions(counts: Mapping[str, int], model: titles.Model | None) -> dict[str, Merge]:
    """The profession of each title. An empty title has none."""
    plain = {title: plain_title(title) for title in counts}
    named = [title for title in counts if plain[title]]
    found = {title: Merge("", "no title") for title in counts if not plain[title]}
    if model:
        coded = model.normalize(named)
        answers = zip(named, coded["occupation_1"], coded["confidence_1"], strict=True)
        return found | {t: Merge(name, f"model, confidence {p:.2f}") for t, name, p in answers}
    totals = collections.Counter[str]()
    for title in named:
        totals[plain[title]] += counts[title]
    merged, groups = merges(totals), collections.defaultdict(list)
    for title in named:
        groups[merged[plain[title]].to if plain[title] in merged else plain[title]].append(title)
    for head, members in groups.items():
        # The group is named by its plainest title, and of those the commonest.
        name = min(members, key=lambda t: (" ".join(tokenize(t)) != head, -counts[t], len(t), t))
        found |= {title: Merge(name, "variant") for title in members}
    return found


def as_professions(named: list[str], edits: Edits, titles: Titles) -> tuple[list[str], list[tuple]]:
    """Each row's profession, and the mapping's rows. Titles that differ in case share a row."""
    spellings, counts = dict[str, str](), collections.Counter[str]()
    for title, count in sorted(collections.Counter(named).items(), key=lambda p: (-p[1], p[0])):
        counts[spellings.setdefault(folded(title), title)] += count
    found = professions(counts, title_model(titles))
    for key, title in spellings.items():
        to = edits.title.get(key, found[title].to)
        to = to if folded(to) == key else edits.title.get(folded(to), to)
        if to != found[title].to:
            found[title] = Merge(to, "yours")
    found |= {key: Merge(to, "yours") for key, to in edits.title.items() if key not in spellings}
    rows = [
        ("title", title, to, counts[title], why)
        for title, (to, why) in found.items()
        if title != to or why == "yours"
    ]
    rows.sort(key=lambda row: (row[2], -row[3], row[1]))
    return [found[spellings[folded(title)]].to for title in named], rows
