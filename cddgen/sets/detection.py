"""Classifiers as judges: can one tell rows from real ones, and does one learn from them?"""

import math
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from cddgen.records.labels import MISSING, UNKNOWN, Date, Number, time_of_day
from cddgen.records.schema import Rows, Schema
from cddgen.sets import metrics
from cddgen.sets.facets import weekdays

COMMON_ITEMS = 200  # What the detector sees of a lone list.
COMMON_VALUES = 60  # What it sees of each category, and of each of several lists.
DETECTED_ROWS = 8000
FOLDS = 3
TREES = 60
MOST_BINS = 255
FAR_FROM_CHANCE = 0.7


def features(schema: Schema, rows: Rows) -> Iterator[np.ndarray]:
    """Blocks of columns. Numbers are seen as they are, so a wrong precision or spike can show."""
    common = COMMON_ITEMS if len(schema.item_lists) == 1 else COMMON_VALUES
    for sets in rows.sets.parts(schema.list_sizes):
        held = sets.matrix()[:, :common].toarray()
        yield held
        yield np.column_stack([sets.sizes, held.sum(axis=1)])
    if rows.sets.quantities is not None:
        yield np.column_stack([metrics.totals(rows.sets), metrics.largest_quantities(rows.sets)])
    assert rows.numbers is not None
    for label, places, numbers in zip(schema.labels, rows.labels.T, rows.numbers.T, strict=True):
        if isinstance(label, Date):
            yield np.column_stack([weekdays(numbers), time_of_day(numbers)])
        if isinstance(label, Number):
            yield numbers[:, None]
        # To withhold a rare value is no fault, so it counts as an empty cell.
        is_empty = (places == UNKNOWN) | (places == label.places_of([MISSING]))
        yield np.where(is_empty, UNKNOWN, places)[:, None]
        if not isinstance(label, Number):
            commonest = np.argsort(-np.bincount(places[~is_empty]))[:COMMON_VALUES]
            yield places[:, None] == commonest


def auc_error(rows: int, other_rows: int) -> float:
    """The standard error of an AUC between two samples of one population."""
    return math.sqrt((1 / rows + 1 / other_rows) / 12)


def detection_auc(schema: Schema, rows: Rows, test: Rows, *, roughly: bool = False) -> float | None:
    """How well gradient-boosted trees tell the two apart: 0.5 is not at all.

    With many rows, `roughly` tries one fold only. That is enough for a floor far from 0.5.
    """
    count = min(len(rows.sets), len(test.sets), DETECTED_ROWS)
    if count < FOLDS:
        return None
    both = Rows.stack([own.take(metrics.shuffled(len(own.sets), count)) for own in (rows, test)])
    x, is_real = np.hstack(list(features(schema, both)), dtype=float), np.arange(2 * count) >= count
    distinct = np.array([len(pd.unique(column[~np.isnan(column)])) for column in x.T])
    x = x[:, distinct > 0]
    # Bins that no feature needs change nothing, and would take a third of the time.
    bins = int(np.clip(distinct.max(), 2, MOST_BINS))

    def fold_auc(fold: tuple[np.ndarray, np.ndarray]) -> float:
        taught, tried = fold
        trees = HistGradientBoostingClassifier(
            max_iter=TREES, max_bins=bins, early_stopping=False, random_state=0
        )
        # On so few rows OpenMP's threads gain little, and on a busy machine they cost minutes.
        with threadpool_limits(1, "openmp"):
            guesses = trees.fit(x[taught], is_real[taught]).decision_function(x[tried])
        return float(roc_auc_score(is_real[tried], guesses))

    folds = list(StratifiedKFold(FOLDS).split(x, is_real))
    aucs = [fold_auc(folds.pop(0))] if roughly and count == DETECTED_ROWS else []
    if not (aucs and aucs[0] > FAR_FROM_CHANCE):
        with ThreadPoolExecutor(FOLDS) as pool:
            aucs += pool.map(fold_auc, folds)
    return float(np.mean(aucs))


def label_accuracy(rows: Rows, test: Rows, column: int) -> float | None:
    """The accuracy on real rows of a logistic regression that learnt from the items of `rows`."""
    rows, test = (r.take(np.flatnonzero(r.labels[:, column] != UNKNOWN)) for r in (rows, test))
    targets, truth = rows.labels[:, column], test.labels[:, column]
    if not len(targets) or not len(truth):
        return None
    if len(set(targets)) == 1:
        return float(np.mean(truth == targets[0]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The cap is part of the measure.
        model = LogisticRegression(max_iter=60, tol=1e-3).fit(rows.sets.matrix(), targets)
    return float(model.score(test.sets.matrix(), truth))
