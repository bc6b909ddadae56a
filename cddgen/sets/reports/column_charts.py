"""The report's charts of each column, and of pairs of columns. None shows a count of a few rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cddgen.sets.facets import Column
from cddgen.sets.reports.charts import Heatmap, heatmap
from cddgen.sets.tallies import Pair, Tally, association

DETAILED_PAIRS = 3


class Bars(NamedTuple):
    """Each value's name, real share and synthetic share. A real share of too few rows is None."""

    name: str
    shares: list[tuple[str, float | None, float]]
    top: float


def bars(columns: Sequence[Column], real: Tally, made: Tally, floor: int) -> Iterator[Bars]:
    for column, *counts in zip(columns, real.counts, made.counts, strict=True):
        for facet, theirs, ours in zip(column.facets, *counts, strict=True):
            # A list's items are shares of the rows, and so need not add up to 1.
            is_items = column.type == "list" and facet is column.facets[0]
            totals = (real.rows, made.rows) if is_items else (theirs.sum(), ours.sum())
            a, b = theirs / max(totals[0], 1), ours / max(totals[1], 1)
            shown = np.flatnonzero((theirs + ours)[: -1 if is_items else None])
            shares = [
                (facet.values[n], None if 0 < theirs[n] < floor else a[n], b[n]) for n in shown
            ]
            yield Bars(facet.name, shares, max([1e-9, *a[shown], *b[shown]]))


def association_maps(columns: Sequence[Column], tallies: dict[str, Tally]) -> dict[str, Heatmap]:
    strengths = {name: np.full((len(columns),) * 2, np.nan) for name in tallies}
    for name, tally in tallies.items():
        for (a, b), table in tally.joint.items():
            strengths[name][a, b] = strengths[name][b, a] = association(table)
    limit = max(float(np.nanquantile(list(strengths.values()), 0.97)), 0.1)
    names = [column.name for column in columns]
    return {name: heatmap(own, names, names, limit) for name, own in strengths.items()}


def joint_maps(
    columns: Sequence[Column], real: Tally, made: Tally, pair: Pair, floor: int
) -> dict[str, Heatmap]:
    tables = {"real": real.joint[pair], "synthetic": made.joint[pair]}
    both = tables["real"] + tables["synthetic"]
    kept = np.flatnonzero(both.any(axis=1)), np.flatnonzero(both.any(axis=0))
    down, across = (
        [columns[column].facets[0].values[place] for place in places.tolist()]
        for column, places in zip(pair, kept, strict=True)
    )
    # As shares of each line, or one common value would leave all the others white.
    shares = {name: own / np.maximum(own.sum(axis=1)[:, None], 1) for name, own in tables.items()}
    limit = max(float(np.quantile(shares["real"].max(axis=1), 0.75)), 0.1)
    shares["real"][(tables["real"] > 0) & (tables["real"] < floor)] = np.nan
    return {
        name: heatmap(own[np.ix_(*kept)], down, across, limit, ".0%")
        for name, own in shares.items()
    }


def worst_pairs(
    columns: Sequence[Column], real: Tally, made: Tally, floor: int
) -> dict[str, dict[str, Heatmap]]:
    distances = made.pair_distances(real)
    worst = sorted(distances, key=distances.__getitem__, reverse=True)[:DETAILED_PAIRS]
    return {
        f"{columns[a].name} (down) and {columns[b].name} (across)": joint_maps(
            columns, real, made, (a, b), floor
        )
        for a, b in worst
    }
