"""How often a change that should not matter changes a title's code."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from cddgen.text.misspelling import mistyped
from cddgen.titles.ranking import Ranker

# Some of each kind are in the title reader's own lists, and some are not.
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


def changes(rng: np.random.Generator) -> dict[str, Callable[[str], str]]:
    long_word = re.compile(rf"\b({'|'.join(ABBREVIATIONS)})\b", re.IGNORECASE)
    return {
        "seniority": lambda title: rng.choice(SENIORITY).format(title),
        "plural": lambda title: re.sub(r"(?i)(?<=[a-z]{3}[rtekn])$", "s", title),
        "abbreviation": lambda title: long_word.sub(lambda m: ABBREVIATIONS[m[0].lower()], title),
        "typo": lambda title: mistyped([title], 1, rng)[0],
        "place": lambda title: rng.choice(PLACES).format(title),
        "salary": lambda title: rng.choice(SALARIES).format(title),
    }


def robustness(ranker: Ranker, titles: Sequence[str]) -> dict[str, float]:
    """Only the titles that a change applies to are counted."""
    rng, before = np.random.default_rng(0), ranker.rank(titles, 1).places[:, 0]
    found = {}
    for name, change in changes(rng).items():
        changed = [change(title.strip()) for title in titles]
        applies = np.array([new != old.strip() for old, new in zip(titles, changed, strict=True)])
        differs = ranker.rank(changed, 1).places[:, 0] != before
        found[f"changed_by_{name}"] = round(
            float(differs[applies].sum() / max(applies.sum(), 1)), 4
        )
    noise = gibberish(500, rng)
    return found | {
        "gibberish_confidence": round(float(ranker.rank(noise, 1).confidences.mean()), 4)
    }


def gibberish(count: int, rng: np.random.Generator) -> list[str]:
    letters = list("abcdefghijklmnopqrstuvwxyz   ")
    return ["x" + "".join(rng.choice(letters, rng.integers(4, 20))) for _ in range(count)]
