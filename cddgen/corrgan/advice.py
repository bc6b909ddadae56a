"""Suggests the likeliest labels for each set, and the items that it lacks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from tqdm import tqdm

from cddgen.corrgan.model import Labels, Model
from cddgen.corrgan.sequential.advice import Adviser
from cddgen.data.cells import tidy
from cddgen.data.labels import UNKNOWN
from cddgen.data.layouts import Layout
from cddgen.data.records import Records, listed_sets
from cddgen.data.schema import Rows
from cddgen.data.set_reader import Data, read_like
from cddgen.errors import UserError, unknown

if TYPE_CHECKING:
    from cddgen.corrgan import generated_advice

METHODS = ("direct", "generated")
TILE = 256
JOINER = ";"


def suggest(
    model: Model,
    queries: Data | None = None,
    *,
    given: Sequence[str] = (),
    labels: Labels = None,
    top: int = 10,
    method: str | None = None,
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
        encoding: That of a text file, if not UTF-8, UTF-16 or Windows-1252.
        progress: Show progress on standard error.
    """
    if top < 1:
        raise UserError(f"Ask for one suggestion or more, not {top}.")
    schema, wanted = model.schema, model.wanted_labels(labels)
    given = [given] if isinstance(given, str) else list(given)
    if queries is None:
        records = lone_query(schema.layout, given)
    else:
        records = with_items(read_like(queries, schema.layout, encoding), given)
    rows = schema.encode(records, any_case=True)
    rows = rows._replace(labels=np.where(wanted == UNKNOWN, rows.labels, wanted))
    adviser = adviser_for(model, method)
    firsts = range(0, len(rows.sets), TILE)
    answers = pd.concat(
        [answer(model, adviser, rows, n, top) for n in tqdm(firsts, delay=2, disable=not progress)],
        ignore_index=True,
    )
    strangers = schema.item_ids(records.names, any_case=True) == UNKNOWN
    unread = records.sets.keep(strangers[records.sets.ids])
    parts = np.split(np.array(records.names, object)[unread.ids], unread.offsets[1:-1])
    answers.insert(2, "unrecognized_items", [JOINER.join(names) for names in parts])
    own = records.table.rename(columns={name: f"{name}_raw" for name in answers.columns})
    return pd.concat([own, answers], axis=1)


def adviser_for(model: Model, method: str | None) -> Adviser | generated_advice.Adviser:
    direct = model.config.method == "sequential"
    if method not in (None, *METHODS):
        raise unknown("method", method, METHODS)
    if method == "direct" and not direct:
        raise UserError("Only the default preset gives direct advice. Use the method 'generated'.")
    if direct and method != "generated":
        return Adviser(model)
    from cddgen.corrgan import generated_advice  # scikit-learn takes half a second to import.

    return generated_advice.Adviser(model)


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


def answer(
    model: Model, adviser: Adviser | generated_advice.Adviser, rows: Rows, first: int, top: int
) -> pd.DataFrame:
    """The advice for one tile of queries. The last tile is filled up, so that all are alike."""
    tile = rows.take(np.minimum(np.arange(first, first + TILE), len(rows.sets) - 1))
    odds, items, top = adviser.odds(tile), model.schema.items, min(top, tile.sets.width)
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
    return pd.DataFrame(columns).head(len(rows.sets) - first)
