"""The report's charts of items: their frequencies, their correlations and the sizes of sets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cddgen.records.schema import Schema
from cddgen.records.sets import Sets
from cddgen.sets import metrics
from cddgen.sets.reports import charts
from cddgen.sets.scores import Scorer

LISTED = 10
MAPPED_ITEMS = 24


def item_names(schema: Schema) -> Sequence[str]:
    """An item comes before its list's name, so that it still shows where a name is cut short."""
    if len(schema.item_lists) == 1:
        return schema.items
    return [f"{item} ({own.name})" for own in schema.item_lists for item in own.values]


def extremes(names: Sequence[str], real: np.ndarray, made: np.ndarray) -> dict[str, list[tuple]]:
    """Ranks by the difference of square roots, in which chance moves all counts about equally."""
    change = np.sqrt(made) - np.sqrt(real)
    order = np.argsort(change, kind="stable")
    chosen = {"lost": order[change[order] < 0], "overdone": order[change[order] > 0][::-1]}
    return {k: [(names[n], real[n], made[n]) for n in ids[:LISTED]] for k, ids in chosen.items()}


def pair_extremes(scorer: Scorer, synthetic: Sets) -> dict[str, list[tuple]]:
    """Only pairs that enough training rows hold: a rarer one's share is a withheld count."""
    names = np.array(item_names(scorer.schema), object)[scorer.common_items]
    held = (own.matrix()[:, scorer.common_items] for own in (scorer.train.sets, synthetic))
    real, made = ((x.T @ x).toarray().astype(float) for x in held)
    pairs = np.nonzero(np.triu(real >= scorer.floor, k=1))
    both = [f"{names[a]} + {names[b]}" for a, b in zip(*pairs, strict=True)]
    return extremes(both, real[pairs] / len(scorer.train.sets), made[pairs] / len(synthetic))


def correlation_maps(scorer: Scorer, synthetic: Sets) -> dict[str, charts.Heatmap]:
    items = np.sort(scorer.common_items[:MAPPED_ITEMS])  # So that a list's items stay together.
    sources = {"real": scorer.train.sets, "synthetic": synthetic}
    maps = {name: metrics.correlations(sets, items) for name, sets in sources.items()}
    limit = max(float(np.quantile(np.abs(np.triu(maps["real"], k=1)), 0.99)), 0.05)
    for values in maps.values():
        np.fill_diagonal(values, np.nan)
    names = np.array(item_names(scorer.schema), object)[items].tolist()
    return {name: charts.heatmap(values, names, names, limit) for name, values in maps.items()}


def item_charts(scorer: Scorer, synthetic: Sets) -> dict[str, Any]:
    sets = {"real": scorer.test.sets, "synthetic": synthetic}
    if not scorer.is_table:  # Shuffled columns keep each list whole.
        sets["independent"] = scorer.independent.sets
    largest = max(np.quantile(own.sizes, 0.995) for own in sets.values())
    sizes = {name: own.sizes for name, own in sets.items()}
    distances = {name: 1 - scorer.similarities(own) for name, own in sets.items()}
    shares, least = metrics.frequencies(scorer.train.sets), 0.5 / len(scorer.train.sets)
    return {
        "frequencies": {
            name: charts.scatter(shares, metrics.frequencies(own), least)
            for name, own in sets.items()
        },
        "correlations": correlation_maps(scorer, synthetic),
        "sizes": charts.histogram(sizes, np.arange(largest + 2) - 0.5, whole=True),
        "distances": charts.histogram(distances, np.linspace(0, 1, 21), whole=False),
        "changes": {
            "Items": extremes(item_names(scorer.schema), shares, metrics.frequencies(synthetic)),
            "Pairs of items": pair_extremes(scorer, synthetic),
        },
    }
