"""Suggests the likeliest labels for each set, and the items that it lacks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.cells import tidy
from cddgen.progress import progress_bar
from cddgen.records.labels import UNKNOWN
from cddgen.records.layouts import Layout
from cddgen.records.reader import Data, read_like
from cddgen.records.records import Records, listed_sets
from cddgen.records.schema import Rows
from cddgen.sets.methods.method import Adviser
from cddgen.sets.methods.registry import method_of
from cddgen.sets.model import Labels, Model

METHODS = ("direct", "generated")
TILE = 256
JOINER = ";"
# The advice for a lone query has every label value's probability under this key of its `attrs`.
ODDS = "label_probabilities"


def read_queries(
    model: Model, queries: Data | None, given: Sequence[str], encoding: str | None
) -> Records:
    """Every query holds the `given` items. Without `queries`, they are the only query."""
    given, layout = [given] if isinstance(given, str) else list(given), model.schema.layout
    if queries is None:
        return lone_query(layout, given)
    return with_items(read_like(queries, layout, encoding), given)


def advise(
    model: Model, queries: Records, labels: Labels, top: int, method: str | None, progress: bool
) -> pd.DataFrame:
    """The `suggested_` columns. Wanted `labels` take the place of each query's own."""
    if top < 1:
        raise UserError(f"Ask for one suggestion or more, not {top}.")
    rows, wanted = model.schema.encode(queries), model.wanted_labels(labels)
    rows = rows._replace(labels=np.where(wanted == UNKNOWN, rows.labels, wanted))
    adviser = adviser_for(model, method)
    firsts = progress_bar(range(0, len(rows.sets), TILE), delay=2, shown=progress)
    parts = [answer(model, adviser, rows, first, top) for first in firsts]
    advice = pd.concat(parts, ignore_index=True)
    advice.attrs = parts[0].attrs if len(advice) == 1 else {}
    return advice


def adviser_for(model: Model, method: str | None) -> Adviser:
    direct = method_of(model.config).adviser
    if method not in (None, *METHODS):
        raise unknown("method", method, METHODS)
    if method == "direct" and not direct:
        raise UserError("Only the default preset gives direct advice. Use the method 'generated'.")
    if direct and method != "generated":
        return direct(model.config, model.schema, model.arrays)
    from cddgen.sets import set_difference  # scikit-learn takes half a second to import.

    return set_difference.Adviser(model)


def lone_query(layout: Layout, given: Sequence[str]) -> Records:
    column = layout.items or "items"
    sets, names = listed_sets([given])
    table = pd.DataFrame({column: [JOINER.join(map(tidy, given))]})
    listed = Layout(kind="list", columns=[column], items=column)
    return Records(sets=sets, names=names, table=table, layout=listed)


def with_items(records: Records, given: Sequence[str]) -> Records:
    if not given:
        return records
    held = np.split(np.array(records.names, object)[records.sets.ids], records.sets.offsets[1:-1])
    sets, names = listed_sets([[*own, *given] for own in held])
    return Records(sets=sets, names=names, table=records.table, layout=records.layout)


def answer(model: Model, adviser: Adviser, rows: Rows, first: int, top: int) -> pd.DataFrame:
    """The advice for one tile of queries. The last tile is filled up, so that all are alike."""
    tile = rows.take(np.minimum(np.arange(first, first + TILE), len(rows.sets) - 1))
    odds, items, top = adviser.probabilities(tile), model.schema.items, min(top, tile.sets.width)
    odds.items[tile.sets.rows, tile.sets.ids] = 0
    best = np.argpartition(-odds.items, top - 1, axis=1)[:, :top]
    order = np.lexsort((best, -np.take_along_axis(odds.items, best, axis=1)))
    best = np.take_along_axis(best, order, axis=1)
    chances = np.minimum(np.take_along_axis(odds.items, best, axis=1), 1).tolist()
    ranked = [
        [(items[n], chance) for n, chance in zip(ids, own, strict=True) if chance > 0]
        for ids, own in zip(best.tolist(), chances, strict=True)
    ]
    columns: dict[str, object] = {
        "suggested_items": [JOINER.join(name for name, _ in row) for row in ranked],
        "suggested_probabilities": [JOINER.join(f"{p:.4f}" for _, p in row) for row in ranked],
    }
    for label, shares in zip(model.schema.labels, odds.labels, strict=True):
        name = f"suggested_{label.name}"
        columns[name] = [label.values[n] for n in shares.argmax(axis=1)]
        columns[f"{name}_probability"] = shares.max(axis=1).astype(float).round(4)
    advice = pd.DataFrame(columns).head(len(rows.sets) - first)
    advice.attrs[ODDS] = [shares[0].tolist() for shares in odds.labels]
    return advice
