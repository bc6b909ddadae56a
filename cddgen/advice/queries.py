"""The people whom advice is asked for, in their own words."""

import dataclasses
from collections.abc import Container, Iterable, Mapping, Sequence

import pandas as pd

from cddgen.advice.answer import joined, unique
from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy, values_of
from cddgen.files.sources import is_workbook
from cddgen.records import brackets
from cddgen.records.lists import mark_of, split_cell
from cddgen.records.reader import Data, read_like
from cddgen.records.records import Records
from cddgen.sets.model import Model


@dataclasses.dataclass(frozen=True, kw_only=True)
class Queries:
    """Each attribute has a row for each person.

    Attributes:
        texts: The names, lists or sentences that tell of their items.
        labels: Their own values of the labels that the queries have, by the model's names.
        table: Their columns, which pass through to the output.
    """

    texts: Sequence[Sequence[str]]
    labels: Mapping[str, Sequence[str]]
    table: pd.DataFrame


def distinct(texts: Iterable[str]) -> list[str]:
    return unique(map(tidy, texts))


def own_texts(records: Records, known: Container[str], usual: str) -> list[list[str]]:
    """A cell that holds more than the model's names is read as written: it may be a whole CV.

    `usual` is the separator of the training data.
    """
    named, layout = records.sets.named(records.names), records.layout
    if layout.kind != "list" or layout.separator in brackets.WRITERS:
        return named
    no_answers = set(map(folded, layout.missing))

    def texts(cell: object, names: list[str]) -> list[str]:
        parts = list(map(tidy, split_cell(cell, mark_of(layout.separator))))
        if all(part in known or not part or folded(part) in no_answers for part in parts):
            return names
        is_spaced_list = layout.separator == usual == " "
        return [cell] if isinstance(cell, str) and not is_spaced_list else parts

    return list(map(texts, values_of(records.table[layout.items]), named, strict=True))


def read_queries(
    model: Model,
    source: Data | None,
    given: Sequence[str],
    encoding: str | None = None,
    sheet: str | None = None,
) -> Queries:
    """Every query holds the `given` items. Without a `source`, they are the only query."""
    given, schema = [given] if isinstance(given, str) else list(given), model.schema
    if sheet is not None and not is_workbook(source):
        raise UserError("--sheet is for workbooks, and the queries are not in one.")
    if source is None:
        table = pd.DataFrame({schema.layout.items or "items": [joined(map(tidy, given))]})
        return Queries(texts=[distinct(given)], labels={}, table=table)

    records = read_like(source, schema.layout, encoding, sheet, free_text=True)
    texts = [
        distinct([*own, *given])
        for own in own_texts(records, set(schema.items), schema.layout.separator)
    ]
    labels = {
        schema.labels[schema.find_label(name)].name: list(map(tidy, values_of(records.table[name])))
        for name in records.layout.labels
    }
    return Queries(texts=texts, labels=labels, table=records.table)
