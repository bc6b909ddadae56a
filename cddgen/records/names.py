"""What every layout's items go through: no e-mail addresses, no "NA", and one spelling each."""

import dataclasses
import re

import numpy as np
from jaxtyping import Bool

from cddgen.records.records import Records

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b", re.IGNORECASE)


def with_clean_names(records: Records) -> Records:
    records = without_emails(records)
    if records.layout.kind != "wide":
        records = without_missing_markers(records)
    return records if records.layout.keep_case else in_one_spelling(records)


def without(records: Records, dropped: Bool[np.ndarray, " names"]) -> Records:
    new_ids = np.where(dropped, -1, np.cumsum(~dropped) - 1)
    names = [name for name, drop in zip(records.names, dropped, strict=True) if not drop]
    return dataclasses.replace(
        records, sets=records.sets.renumber(new_ids, len(names)), names=names
    )


def without_emails(records: Records) -> Records:
    emails = np.array(["@" in name and bool(EMAIL.search(name)) for name in records.names], bool)
    if not emails.any():
        return records
    return without(records, emails).noting(f"E-mail addresses left out: {emails.sum():,}.")


def without_missing_markers(records: Records) -> Records:
    """A marker that stands beside an item is an item: "NA" is also Namibia and North America."""
    sets, layout = records.sets, records.layout
    markers = {marker.casefold() for marker in layout.missing}
    is_marker = np.array([name.casefold() in markers for name in records.names], bool)
    if not is_marker.any():
        return records
    has_item = sets.keep(~is_marker[sets.ids]).sizes > 0
    is_beside_item = sets.keep(has_item[sets.rows]).counts > 0
    names = np.array(records.names, object)
    items = {name.casefold() for name in names[is_marker & is_beside_item]}
    missing = [marker for marker in layout.missing if marker.casefold() not in items]
    records = dataclasses.replace(records, layout=dataclasses.replace(layout, missing=missing))
    no_answer = is_marker & ~is_beside_item
    if not no_answer.any():
        return records
    spelt = ", ".join(map(repr, names[no_answer]))
    return without(records, no_answer).noting(f"Read {spelt} as no answer.")


def in_one_spelling(records: Records) -> Records:
    """Names that differ only in letter case become the commonest of them."""
    keys = records.layout.item_keys(records.names)
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    merged = len(keys) - len(places)
    if not merged:
        return records
    commonest: dict[str, str] = {}
    for place in np.argsort(-records.sets.counts, kind="stable"):
        commonest.setdefault(keys[place], records.names[place])
    sets = records.sets.renumber(np.array([places[key] for key in keys]), len(places))
    records = dataclasses.replace(records, sets=sets, names=[commonest[key] for key in places])
    return records.noting(
        f"Spellings merged into an item that differs only in letter case: {merged:,}. "
        "--keep-case keeps them apart."
    )
