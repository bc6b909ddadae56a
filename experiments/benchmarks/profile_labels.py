"""Scores cleaning against the files in labels/, which are model-labelled.

Those about real adverts hold row numbers, spans and hashes, and no text.
"""

import collections
import hashlib
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

import cddgen
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import key_of
from cddgen.profiles.rows import RowReader
from cddgen.profiles.settings import CleaningSettings

LABELS = Path(__file__).with_name("labels")
BEYOND_SPELLING = re.compile("alias|brackets|initials|vendor|version|qualifier")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def clean_skills(cells: Sequence[str]) -> "cddgen.profiles.Cleaned":
    table = pd.DataFrame({"title": "", "skills": cells})
    return cddgen.profiles.clean(table, title="title", skills="skills")


def merge_precision(mapping: pd.DataFrame) -> dict[str, float]:
    """Of the labelled merges that are still made; and of those that are more than spelling."""
    labels = pd.read_csv(LABELS / "merges.csv", dtype={"digest": str})
    made = mapping.assign(digest=(mapping["from"] + ">" + mapping["to"]).map(digest))
    scored = labels.merge(made.drop_duplicates("digest"), on="digest")
    synonyms = scored[scored["why"].str.contains(BEYOND_SPELLING)]
    return {
        "labelled": len(labels),
        "still_made": len(scored),
        "precision": scored["right"].mean(),
        "synonyms": len(synonyms),
        "synonym_precision": synonyms["right"].mean(),
    }


def synonym_recall(file: str, mapping: pd.DataFrame) -> dict[str, dict[str, int]]:
    """For each band of a file's commonest names, how many pairs of synonyms are joined."""
    merged = dict(zip(mapping["from"].map(digest), mapping["to"].map(digest), strict=True))
    labels, found = pd.read_csv(LABELS / "synonyms.csv", dtype=str), {}
    for ranks, groups in labels[labels["file"] == file].groupby("ranks")["names"]:
        pairs = [pair for group in groups for pair in itertools.combinations(group.split(), 2)]
        joined = sum(merged.get(a, a) == merged.get(b, b) for a, b in pairs)
        found[str(ranks)] = {"pairs": len(pairs), "joined": joined}
    return found


def made_up_scores() -> list[dict]:
    """Each pair is cleaned as a file of two rows, so only the shipped lists can help."""
    pairs = pd.read_csv(LABELS / "made_up_pairs.csv")
    names = pairs[["first", "second"]].to_numpy().tolist()
    pairs["joined"] = [clean_skills(pair).table["skills"].nunique() == 1 for pair in names]
    counts = pairs.groupby(["field", "same"])["joined"].agg(pairs="size", joined="sum")
    return counts.reset_index().to_dict("records")


def overlap(first: str, second: str) -> bool:
    a, b = (f" {text.replace('/', ' ')} " for text in (first, second))
    return a in b or b in a


def extraction_scores(cells: Sequence[str]) -> dict[str, float]:
    """A found skill is right if it overlaps a labelled one; `exact` asks for the same words."""
    reader = RowReader(
        cells,
        edits={},
        dictionary=[],
        word_model=None,
        lexicon=Lexicon(),
        settings=CleaningSettings(),
    )
    right, exact, recalled = [], [], []
    for row, spans in pd.read_csv(LABELS / "dice_prose.csv", keep_default_na=False).to_numpy():
        text = cells[row]
        bounds = (map(int, span.split("-")) for span in spans.split())
        labelled = [text[start:end].casefold() for start, end in bounds]
        found = collections.defaultdict(list)
        for mention in reader.vocabulary.extractor.mentions(text):
            found[mention.skill].append(text[mention.start : mention.end].casefold())

        for spellings in found.values():
            pairs = list(itertools.product(spellings, labelled))
            right.append(any(overlap(a, b) for a, b in pairs))
            exact.append(any(key_of(a) == key_of(b) for a, b in pairs))
        every_spelling = list(itertools.chain(*found.values()))
        recalled += [any(overlap(a, b) for a in every_spelling) for b in labelled]
    return {
        "found": len(right),
        "labelled": len(recalled),
        "precision": sum(right) / len(right),
        "recall": sum(recalled) / len(recalled),
        "exact_precision": sum(exact) / len(right),
        "exact_recall": sum(exact) / len(recalled),
    }
