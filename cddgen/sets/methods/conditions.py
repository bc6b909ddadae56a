"""A table of label combinations and set sizes with their counts, to draw conditions from."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Int

from cddgen.errors import UserError
from cddgen.records.labels import UNKNOWN
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import BLOCK, Request


def count_conditions(
    labels: Int[np.ndarray, "rows columns"], sizes: Int[np.ndarray, " rows"], floor: int
) -> dict[str, np.ndarray]:
    """Keeps no count below `floor`: a rare size joins the nearest common one of its labels."""
    found = []
    combinations, groups = np.unique(labels, axis=0, return_inverse=True)
    for group, combination in enumerate(combinations):
        own = sizes[groups == group]
        if len(own) >= floor and UNKNOWN not in combination:
            values, counts = np.unique(own, return_counts=True)
            common = values[counts >= floor] if counts.max() >= floor else np.median([own], 1)
            nearest = np.abs(values[:, None] - common).argmin(axis=1)
            merged = np.bincount(nearest, counts)
            found += [(*combination, *pair) for pair in zip(common, merged, strict=True)]
    if not found:
        raise UserError(
            f"No combination of labels is held by {floor} rows or more. Use fewer labels, "
            "or the default preset."
        )
    table = np.array(found).astype(np.int32)
    return {"labels": table[:, :-2], "sizes": table[:, -2], "counts": table[:, -1]}


def draw_conditions(
    table: dict[str, np.ndarray], request: Request, block: int
) -> Int[np.ndarray, " block"]:
    """Picks rows of the table that agree with the request, in proportion to their counts."""
    fits = ((table["labels"] == request.labels) | (request.labels == UNKNOWN)).all(axis=1)
    if not fits.any():
        raise UserError(
            "This model has not kept that combination of labels. The default preset takes any."
        )
    weights = table["counts"] * fits
    rng = np.random.default_rng([request.seed, block])
    return rng.choice(len(weights), BLOCK, p=weights / weights.sum())


def one_hot(labels: Int[np.ndarray, "rows columns"], label_sizes: Sequence[int]) -> Sets:
    """The paper's professionVector, for each label column side by side."""
    width = sum(label_sizes)
    firsts = np.cumsum([0, *label_sizes])[:-1]
    return Sets.from_padded(np.where(labels == UNKNOWN, width, labels + firsts), width)
