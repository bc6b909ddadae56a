"""Whose record each one is. The floor counts people: six stays of one patient count once."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.files.cells import folded, is_nested, numbered
from cddgen.records import keys
from cddgen.records.inference import Tally, find_date_format
from cddgen.records.options import MISSING_MARKERS
from cddgen.records.records import Records

PERSON_WORDS = "person|patient|customer|cust|client|member|user|subject|respondent|participant"
PERSON_WORDS += "|employee|student|candidate|applicant|beneficiary|bene|pat|pt|author|account"
KEY_WORDS = "id|nbr|no|num|number|key|code|name|uuid|hash|ref"
# Names are compared in lower case, and with letters only.
PERSON_NAME = re.compile(
    rf"({PERSON_WORDS})({KEY_WORDS})?|(full)?name|email(address)?|mrn|ssn|[pu]id"
)
KEY = re.compile(r"\S*@\S+|(?=\D*\d)[\w-]+")
NO_KEY = {"", *map(folded, MISSING_MARKERS)}
# A column with fewer values than this, for each record, is more likely a category.
LEAST_DISTINCT_SHARE = 0.1
FEWEST_PEOPLE = 10


def people_in(table: pd.DataFrame, key: Sequence[str]) -> Int[np.ndarray, " rows"]:
    """Numbers the people from 0. A record without a key is taken to be a person's only one."""
    people = keys.key_numbers(table, key)
    has_no_key = np.ones(len(table), bool)
    for name in key:
        places, texts = numbered(table[name])
        has_no_key &= np.array([text.casefold() in NO_KEY for text in texts])[places]
    people[has_no_key] = len(table) + np.arange(has_no_key.sum())
    return pd.factorize(people)[0]


def with_people(records: Records, *, infer: bool) -> Records:
    """Where each record is a person of its own, `people` stays None."""
    key = records.layout.person or (likely_key(records) if infer else ())
    if not key:
        return records
    people = people_in(records.table, key)
    count = people.max() + 1
    if count == len(people):
        return records
    note = f"The records are of {count:,} people, by {' and '.join(map(repr, key))}."
    if not records.layout.person:
        note += " If that is not a person's key, give --person COL or --set infer_people=false."
    layout = dataclasses.replace(records.layout, person=list(key))
    return dataclasses.replace(records, people=people, layout=layout).noting(note)


def likely_key(records: Records) -> Sequence[str]:
    """A column that is named for people, or an id that repeats, or a column shaped like one."""
    table, layout = records.table, records.layout
    taken = {"", layout.items, layout.quantity, *layout.labels, *layout.spread, *records.varying}
    names = list(table.columns.drop_duplicates(keep=False))
    for part in layout.parts.values():
        names = [name for name in names if name in part.ignored]
    if layout.kind == "wide":
        names = [name for name in names if name in (*layout.ids, *layout.ignored)]
    names = [name for name in names if name not in taken and not is_nested(table[name])]
    named = [name for name in names if is_named_for_people(name, table[name])]
    if named:
        return [min(named, key=lambda name: people_in(table, [name]).max())]
    ids_repeat = layout.ids and people_in(table, layout.ids).max() + 1 < len(table)
    if ids_repeat and not all(holds_dates(table[name]) for name in layout.ids):
        return layout.ids
    return [name for name in names if groups_like_a_key(table[name])][:1]


def holds_dates(column: pd.Series) -> bool:
    return find_date_format(Tally.of(column)) is not None


def is_named_for_people(name: str, column: pd.Series) -> bool:
    """A column "member" can also say yes or no, and "customer" can say "retail" or "trade"."""
    if not PERSON_NAME.fullmatch(re.sub("[^a-z]", "", folded(name))):
        return False
    return len(numbered(column)[1]) >= min(FEWEST_PEOPLE, len(column))


def groups_like_a_key(column: pd.Series) -> bool:
    """Many values that each recur a few times, and that are neither measures nor dates."""
    places, texts = numbered(column)
    tally = Tally(texts, np.bincount(places))
    filled = np.compress(tally.is_filled, texts).tolist()
    if len(filled) < max(FEWEST_PEOPLE, LEAST_DISTINCT_SHARE * len(places)):
        return False
    if tally.counts[tally.is_filled].max() == 1 or find_date_format(tally):
        return False
    is_grouped = int(np.count_nonzero(np.diff(places))) + 1 == len(texts)
    if not all(map(str.isdigit, filled)):
        return all(map(KEY.fullmatch, filled)) or is_grouped
    # Serial numbers are all as long, and do not favour round values as prices and salaries do.
    lengths = set(map(len, filled))
    are_serial = len(lengths) == 1 and min(lengths) > 3
    are_round = keys.share([text.endswith("0") for text in filled]) > 0.5
    return (are_serial or is_grouped) and not are_round
