"""A table of label combinations and set sizes with their counts, to draw conditions from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from jaxtyping import Bool, Int

from cddgen.errors import UserError
from cddgen.records.holdings import headcounts
from cddgen.records.labels import UNKNOWN
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import BLOCK, Request


def common_sizes(
    sizes: Int[np.ndarray, " rows"], people: Int[np.ndarray, " rows"], floor: int
) -> list[tuple[int, int]]:
    """Each size that `floor` people have, and its count. A rarer size joins the nearest of them."""
    values, groups, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    common = values[headcounts(groups, people, len(values)) >= floor]
    if not len(common):
        common = np.array([pd.Series(sizes).groupby(people).median().median()])
    nearest = np.abs(values[:, None] - common).argmin(axis=1)
    merged = np.bincount(nearest, weights=counts)
    return [(int(size), int(count)) for size, count in zip(common, merged, strict=True)]


def count_conditions(
    labels: Int[np.ndarray, "rows columns"],
    sizes: Int[np.ndarray, " rows"],
    floor: int,
    people: Int[np.ndarray, " rows"] | None = None,
) -> dict[str, np.ndarray]:
    """Each line of the table stands for `floor` people or more. By default, a row is a person."""
    people = np.arange(len(sizes)) if people is None else people
    combinations, groups, totals = np.unique(
        labels, axis=0, return_inverse=True, return_counts=True
    )
    rows_by_group = np.split(np.argsort(groups), np.cumsum(totals)[:-1])
    found = []
    for combination, rows in zip(combinations, rows_by_group, strict=True):
        if len(np.unique(people[rows])) >= floor and UNKNOWN not in combination:
            for size, count in common_sizes(sizes[rows], people[rows], floor):
                found.append((*combination, size, count))
    if not found:
        raise UserError(
            f"No combination of labels is held by {floor} people or more. Use fewer labels, "
            "or the default preset."
        )
    table = np.array(found, np.int32)
    return {"labels": table[:, :-2], "sizes": table[:, -2], "counts": table[:, -1]}


def fitting_conditions(table: dict[str, np.ndarray], request: Request) -> Bool[np.ndarray, " kept"]:
    """Which rows of the table agree with the labels that are asked for."""
    fits = ((table["labels"] == request.labels) | (request.labels == UNKNOWN)).all(axis=1)
    if not fits.any():
        raise UserError(
            "This model has not kept that combination of labels. The default preset takes any."
        )
    return fits


def draw_conditions(
    table: dict[str, np.ndarray], request: Request, block: int
) -> Int[np.ndarray, " block"]:
    """Picks rows of the table that agree with the request, in proportion to their counts."""
    weights = table["counts"] * fitting_conditions(table, request)
    rng = np.random.default_rng([request.seed, block])
    return rng.choice(len(weights), BLOCK, p=weights / weights.sum())


def one_hot(labels: Int[np.ndarray, "rows columns"], label_sizes: Sequence[int]) -> Sets:
    """The paper's professionVector, for each label column side by side."""
    width = sum(label_sizes)
    firsts = np.cumsum([0, *label_sizes])[:-1]
    return Sets.from_padded(np.where(labels == UNKNOWN, width, labels + firsts), width)
