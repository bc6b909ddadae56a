"""The taxonomies and labelled titles of the accuracy benchmark, large and small."""

import collections
import itertools
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cddgen.files.passthrough import texts, whole_table
from cddgen.titles.taxonomy.reading import read_taxonomy
from experiments.support.title_scores import in_tuning_half

LANGUAGES = ("de", "es", "fr")
TAXONOMIES = {
    "onet": "onet_30_1",
    "esco": "esco/occupations_en.csv",
    **{language: f"melo/{language}.taxonomy.csv.xz" for language in LANGUAGES},
}
LABELLED = {
    "onet": "visa_titles_soc.csv",
    "esco": "vacancy_titles_esco.csv",
    **{language: f"melo/{language}.titles.csv.xz" for language in LANGUAGES},
}


class Case(NamedTuple):
    """A model of the `taxonomies`, scored on each of the `labelled` files.

    A small case keeps only so many `occupations`, with so many `names` each and no sentences.
    """

    taxonomies: tuple[str, ...]
    labelled: tuple[str, ...]
    occupations: int = 0
    names: int = 0


CASES = {
    "onet": Case(("onet",), ("onet",)),
    "esco": Case(("esco",), ("esco", *LANGUAGES)),
    **{language: Case((language,), (language,)) for language in LANGUAGES},
    "all_languages": Case(("esco", *LANGUAGES), ("esco", *LANGUAGES)),
    "onet_30x1": Case(("onet",), ("onet",), occupations=30, names=1),
    "onet_12x8": Case(("onet",), ("onet",), occupations=12, names=8),
    "esco_15x3": Case(("esco",), ("esco",), occupations=15, names=3),
    "esco_100x6": Case(("esco",), ("esco",), occupations=100, names=6),
}


def labelled_half(data: Path, name: str, *, tuning: bool) -> tuple[list[str], list[str]]:
    """The titles of one half, and their codes."""
    table = whole_table(data / LABELLED[name], ["title", "code"])
    table = table[in_tuning_half(texts(table, "title")) == tuning]
    return texts(table, "title"), texts(table, "code")


def small_taxonomy(data: Path, case: Case) -> pd.DataFrame:
    """The occupations that the tuning half has most often, as a user would list their own."""
    _, truth = labelled_half(data, case.labelled[0], tuning=True)
    names_of = collections.defaultdict(list)
    for entry in read_taxonomy(data / TAXONOMIES[case.taxonomies[0]]).entries:
        if entry.is_name:
            names_of[entry.code.removesuffix(".00")].append(entry.text)
    common = (code for code, _ in collections.Counter(truth).most_common() if code in names_of)
    codes = itertools.islice(common, case.occupations)
    rows = [(code, name) for code in codes for name in names_of[code][: case.names]]
    return pd.DataFrame(rows, columns=["code", "title"])
