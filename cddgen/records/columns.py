"""`--all-columns`: which columns are lists, which are labels, and which are ids or free text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cddgen.files.cells import folded, is_nested, numbered, values_of
from cddgen.files.grid import TOP_ROWS
from cddgen.records import lists
from cddgen.records.inference import (
    CODE_WORDS,
    MAX_VALUES,
    LabelRules,
    Tally,
    typed_label,
    words_of,
)
from cddgen.records.labels import Date, Number
from cddgen.records.people import KEY, LEAST_DISTINCT_SHARE, is_named_for_people

USUAL_RULES = LabelRules(min_count=5, label_bins=10, real_numbers=True)
ID_WORDS = {"id", "uuid", "guid", "key", "nbr"}
PERSONAL = re.compile(
    r"(first|last|middle|given|family|sur|fore|user|nick)name|.*(phone|email)(number|no|address)?"
    r"|mobile(number|no)|(street|home|ip)?address\d?"
)
FEW_CELLS = 25  # A column of so few different cells is a category, whatever commas it holds.
MANY_IDS = 20
LONG_NUMBER = 7
SENTENCE_WORDS = 6
LIST, LABEL, ID, TEXT = "further lists", "labels", "ids", "free text"


def holds_objects(column: pd.Series) -> bool:
    return any(isinstance(cell, dict) for cell in values_of(column))


def role_of(name: str, column: pd.Series) -> str:
    if name.startswith("Unnamed: "):
        return ID
    if is_nested(column):
        return TEXT if holds_objects(column.head(TOP_ROWS)) else LIST
    tally = Tally.of(column)
    texts = np.compress(tally.is_filled, tally.texts).tolist()
    counts, label = tally.counts[tally.is_filled], typed_label(name, tally, USUAL_RULES, None)
    if isinstance(label, Date):
        return LABEL
    if is_personal(name, column, len(texts)) or are_serial(column, texts, counts):
        return ID
    if not isinstance(label, Number) and is_list(values_of(column), texts):
        return LIST
    if is_named_as_id(name, column, len(texts)):
        return ID
    if isinstance(label, Number):
        return LABEL
    is_varied = len(texts) > max(counts.sum() / 2, MANY_IDS)
    is_prose = sum(len(text.split()) for text in texts) >= SENTENCE_WORDS * len(texts)
    is_mostly_rare = np.sum(counts == 1) > max(len(texts) / 2, MANY_IDS)
    if is_varied or (is_prose and is_mostly_rare) or np.sum(counts >= 5) > MAX_VALUES:
        return ID if all(map(KEY.fullmatch, texts)) else TEXT
    return ID if texts and all("@" in text for text in texts) else LABEL


def is_personal(name: str, column: pd.Series, distinct: int) -> bool:
    is_a_detail = PERSONAL.fullmatch(re.sub(r"[^a-z\d]", "", folded(name)))
    return is_named_for_people(name, column) or bool(is_a_detail and distinct > MANY_IDS)


def is_named_as_id(name: str, column: pd.Series, distinct: int) -> bool:
    """A "ward_id" with a few values is a category."""
    words = words_of(name)
    is_code = words & (CODE_WORDS - ID_WORDS - {"no"})
    is_many = distinct > min(max(LEAST_DISTINCT_SHARE * len(column), MANY_IDS), len(column) - 1)
    return bool(words & ID_WORDS and not is_code and is_many)


def are_serial(column: pd.Series, texts: Sequence[str], counts: np.ndarray) -> bool:
    """Whole numbers that never repeat, and that count upwards or are long and all as long."""
    if len(texts) <= MANY_IDS or counts.max() > 1 or not all(map(str.isdecimal, texts)):
        return False
    lengths = set(map(len, texts))
    if len(lengths) == 1 and min(lengths) >= LONG_NUMBER:
        return True
    places, all_texts = numbered(column)
    numbers = np.array([text if text.isdecimal() else "nan" for text in all_texts], float)[places]
    numbers = numbers[~np.isnan(numbers)]
    return bool((np.diff(numbers) > 0).all() or np.ptp(numbers) < 2 * len(numbers))


def is_list(cells: Sequence[object], texts: Sequence[str]) -> bool:
    """Commas need clear evidence, since names such as "Lyon, France" hold them too."""
    styles = lists.likely_styles(cells)
    if any(map(lists.is_unmistakable, styles)):
        return True
    verdict = lists.holds_lists(cells)
    if any(lists.mark_of(style) in ";|\t\n" for style in styles):
        return verdict is not False
    lengths = {text.count(",") for text in texts}
    return verdict is True and len(texts) > FEW_CELLS and lengths != {1}
