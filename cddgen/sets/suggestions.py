"""Suggests the likeliest labels for each set, and the items that it lacks."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from cddgen.errors import UserError, unknown
from cddgen.progress import progress_bar
from cddgen.records.labels import MISSING, Label
from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.method import Adviser
from cddgen.sets.methods.registry import method_of
from cddgen.sets.model import Model
from cddgen.top_k import top_k

METHODS = ("direct", "generated")
BATCH_SIZE = 32  # A lone query pays for a whole batch, and a larger one makes a file no quicker.
LABEL_CANDIDATES = 3


class Candidate(NamedTuple):
    name: str
    probability: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class Suggestion:
    """The items that one set lacks, and the likeliest values of each label. The best is first."""

    items: list[Candidate]
    labels: dict[str, list[Candidate]]


def adviser_for(model: Model, method: str | None) -> Adviser:
    if not model.schema.items:
        raise UserError("This model has no list, so it has no items to suggest.")
    direct = method_of(model.config).adviser
    if method not in (None, *METHODS):
        raise unknown("method", method, METHODS)
    if method == "direct" and not direct:
        raise UserError("Only the default preset gives direct advice. Use the method 'generated'.")
    if direct and method != "generated":
        return direct(model.config, model.schema, model.arrays)
    from cddgen.sets import set_difference  # scikit-learn takes half a second to import.

    return set_difference.Adviser(model)


def suggestions(
    schema: Schema, adviser: Adviser, queries: Rows, top: int, progress: bool = False
) -> Iterator[Suggestion]:
    """A suggestion of up to `top` items for each query."""
    if top < 1:
        raise UserError(f"Ask for one suggestion or more, not {top}.")
    count = len(queries.sets)
    for first in progress_bar(range(0, count, BATCH_SIZE), delay=2, shown=progress):
        # The last batch is filled up, so that a query's answer never depends on how many there are.
        batch = queries.take(np.minimum(np.arange(first, first + BATCH_SIZE), count - 1))
        probabilities = adviser.probabilities(batch)
        probabilities.items[batch.sets.rows, batch.sets.ids] = 0

        size = min(BATCH_SIZE, count - first)
        items = ranked(probabilities.items[:size], schema.items, top)
        values = {
            label.name: likeliest_values(label, shares[:size])
            for label, shares in zip(schema.labels, probabilities.labels, strict=True)
        }
        for row in range(size):
            labels = {name: candidates[row] for name, candidates in values.items()}
            yield Suggestion(items=items[row], labels=labels)


def likeliest_values(
    label: Label, probabilities: Float[np.ndarray, "rows values"]
) -> list[list[Candidate]]:
    """Where the empty value stands for all the withheld ones, it is offered only alone."""
    rows = ranked(probabilities, label.values, LABEL_CANDIDATES + 1)
    if label.pooled:
        rows = [[own for own in row if own.name != MISSING] or row for row in rows]
    return [row[:LABEL_CANDIDATES] for row in rows]


def ranked(
    probabilities: Float[np.ndarray, "rows names"], names: Sequence[str], top: int
) -> list[list[Candidate]]:
    """Each row's likeliest names, less any that cannot be."""
    places, best = top_k(probabilities, top)
    return [
        [Candidate(names[place], min(p, 1.0)) for place, p in zip(*row, strict=True) if p > 0]
        for row in zip(places.tolist(), best.tolist(), strict=True)
    ]
