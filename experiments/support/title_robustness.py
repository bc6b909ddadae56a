"""How often a change that should not matter changes a title's code."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from cddgen.text.misspelling import mistyped
from cddgen.titles.ranking import Ranker

# Some of each kind are in the parser's own word lists, and some are not.
SENIORITY = ("Senior {}", "Jr. {}", "{} II", "Lead {}", "Trainee {}", "Principal {}")
PLACES = ("{} - Chicago, IL", "{} (Leeds)", "{} in Toronto", "Dublin {}", "{} Melbourne")
SALARIES = ("{} $18/hr", "{} - £32,000 per annum", "{} (up to 60k + bonus)", "{} RM3000-4000")
ABBREVIATIONS = {
    "manager": "mgr",
    "assistant": "asst.",
    "engineer": "eng",
    "executive": "exec",
    "technician": "tech",
    "supervisor": "supvr",
    "worker": "wkr",
    "operator": "oper",
}
REGULAR_NOUN_END = re.compile(r"(?<=[a-z]{3}[rtekn])$", re.IGNORECASE)
GIBBERISH_TITLES = 500


def changes(rng: np.random.Generator) -> dict[str, Callable[[str], str]]:
    long_word = re.compile(rf"\b({'|'.join(ABBREVIATIONS)})\b", re.IGNORECASE)
    return {
        "seniority": lambda title: rng.choice(SENIORITY).format(title),
        "plural": lambda title: REGULAR_NOUN_END.sub("s", title),
        "abbreviation": lambda title: long_word.sub(lambda m: ABBREVIATIONS[m[0].lower()], title),
        "typo": lambda title: mistyped([title], 1.0, rng)[0],
        "place": lambda title: rng.choice(PLACES).format(title),
        "salary": lambda title: rng.choice(SALARIES).format(title),
    }


def robustness(ranker: Ranker, titles: Sequence[str]) -> dict[str, float]:
    """The share of codes that each change alters, among the titles that it applies to."""
    rng, titles = np.random.default_rng(0), [title.strip() for title in titles]
    codes = ranker.rank(titles, 1).indices[:, 0]
    scores = {}
    for name, change in changes(rng).items():
        changed = [change(title) for title in titles]
        applies = np.array([new != old for old, new in zip(titles, changed, strict=True)])
        differs = ranker.rank(changed, 1).indices[:, 0] != codes
        scores[f"changed_by_{name}"] = differs[applies].sum() / max(applies.sum(), 1)
    noise = gibberish(GIBBERISH_TITLES, rng)
    scores["gibberish_confidence"] = ranker.rank(noise, 1).confidences.mean()
    return {name: round(float(value), 4) for name, value in scores.items()}


def gibberish(count: int, rng: np.random.Generator) -> list[str]:
    letters = list("abcdefghijklmnopqrstuvwxyz   ")
    return ["x" + "".join(rng.choice(letters, rng.integers(4, 20))) for _ in range(count)]
