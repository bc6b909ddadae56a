"""Advice from a person's own words: reads them, asks the model, and says how it read them."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cddgen.advice.matching import ItemReader, TitleReader
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table, with_columns
from cddgen.profiles.mapping import Edits, read_mapping
from cddgen.profiles.optional_models import Titles, Words, title_model, word_model
from cddgen.records.labels import UNKNOWN
from cddgen.records.reader import Data
from cddgen.records.records import Records, listed_sets
from cddgen.sets.model import Labels, Model
from cddgen.sets.suggestions import JOINER, advise, read_queries


def suggest(
    model: Model,
    queries: Data | None = None,
    *,
    given: Sequence[str] = (),
    labels: Labels = None,
    top: int = 10,
    method: str | None = None,
    titles: Titles = None,
    words: Words = None,
    mapping: Table | None = None,
    encoding: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Returns each query's columns, then the advice for it.

    Args:
        model: A fitted model.
        queries: Sets in the training data's layout, or a list of baskets. Labels are optional.
        given: Items that every query holds. Without `queries`, they are the only query.
        labels: Wanted labels. They take the place of each query's own.
        top: How many items to suggest.
        method: `direct` asks the default preset's network. `generated` is the paper's set
            difference against generated profiles, and the only method of the other presets.
        titles: The model of titles that made the professions, to read free-text ones.
        words: A model of words, which helps to tell a typo from another word.
        mapping: The mapping file of `profiles.clean`.
        encoding: That of a text file, if not UTF-8, UTF-16 or Windows-1252.
        progress: Show progress on standard error.
    """
    edits, raw = read_mapping(mapping, encoding), read_queries(model, queries, given, encoding)
    records, unread, notes = read_items(
        raw, ItemReader(model.schema.items, edits.skill, word_model(words))
    )
    records, wanted = read_labels(model, records, labels, edits, titles, notes)
    advice = advise(model, records, wanted, top, method, progress)
    advice.insert(2, "unrecognized_items", list(map(JOINER.join, unread)))
    advice["read_as"] = list(map(JOINER.join, notes))
    table = with_columns(raw.table, advice)
    table.attrs = advice.attrs
    return table


def read_items(
    raw: Records, reader: ItemReader
) -> tuple[Records, list[list[str]], list[list[str]]]:
    """The queries in the model's names, and for each what was not read and what was changed."""
    both = {name: reader.read(name) for name in raw.names}
    read = {name: own.items for name, own in both.items()}
    rows = np.split(np.array(raw.names, object)[raw.sets.ids], raw.sets.offsets[1:-1])
    sets, names = listed_sets([[item for name in row for item in read[name]] for row in rows])
    unread = [[part for name in row for part in both[name].unread] for row in rows]
    notes = [
        [f"{name}={', '.join(read[name])}" for name in row if read[name] not in ([], [name])]
        for row in rows
    ]
    return dataclasses.replace(raw, sets=sets, names=names), unread, notes


def read_labels(
    model: Model,
    records: Records,
    labels: Labels,
    edits: Edits,
    titles: Titles,
    notes: list[list[str]],
) -> tuple[Records, dict[str, object]]:
    """Reads the titles of the label `profession`, or else of the first. Adds to `notes`."""
    schema, wanted = model.schema, dict(labels or {})
    names = [folded(label.name) for label in schema.labels]
    column = names.index("profession") if "profession" in names else 0
    if not names or schema.labels[column].edges is not None:
        return records, wanted
    label, table = schema.labels[column], records.table.copy()
    asked = next((name for name in wanted if schema.find_label(name) == column), None)
    own = next((name for name in records.layout.labels if schema.find_label(name) == column), None)
    if asked is None and own is None:
        return records, wanted
    cells = [tidy(wanted[asked])] * len(table) if asked else list(map(tidy, table[own]))
    distinct = list(filter(None, dict.fromkeys(cells)))
    strange = [
        text for text, n in zip(distinct, label.encode(distinct), strict=True) if n == UNKNOWN
    ]
    if not strange:
        return records, wanted
    read = TitleReader(label.values, edits.title, title_model(titles)).read(strange)
    for cell, note in zip(cells, notes, strict=True):
        if cell in read:
            note.append(f"{cell}={read[cell] or '?'}")
    if asked:
        return records, wanted | {asked: read[cells[0]] or cells[0]}
    table[own] = [read.get(cell) or cell for cell in cells]
    return dataclasses.replace(records, table=table), wanted
