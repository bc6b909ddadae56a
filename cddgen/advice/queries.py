"""The people whom advice is asked for, in their own words."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from cddgen.advice.table import joined
from cddgen.errors import UserError
from cddgen.files.cells import tidy, values_of
from cddgen.files.sources import is_workbook
from cddgen.records.reader import Data, read_like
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
    return sorted(set(map(tidy, texts)) - {""})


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

    records = read_like(source, schema.layout, encoding, sheet)
    texts = [distinct([*own, *given]) for own in records.sets.named(records.names)]
    labels = {
        schema.labels[schema.find_label(name)].name: list(map(tidy, values_of(records.table[name])))
        for name in records.layout.labels
    }
    return Queries(texts=texts, labels=labels, table=records.table)
