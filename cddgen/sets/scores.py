"""Scores synthetic rows against real ones that the generator never saw, between two floors."""

import dataclasses
import functools
import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

from cddgen.files.cells import folded
from cddgen.records.labels import UNKNOWN
from cddgen.records.records import Records
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets import metrics
from cddgen.sets.methods.independent.sampling import flip

COMMON_ITEMS = 200  # What the detector and the correlations look at.
COVERED_COUNT = 10  # Coverage asks for the items that this many training rows hold.
LONG_ROW = 5  # Shorter rows repeat by chance.
NEAR = 0.7
DETECTED_ROWS = 8000
COMPARED_ROWS = 5000
FOLDS = 3

Scores = dict[str, float | None]


def shuffled(count: int, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)[:most]


def long_rows(sets: Sets) -> Sets:
    return sets.take(np.flatnonzero(sets.sizes >= LONG_ROW))


def coin_flips(train: Rows, count: int) -> Rows:
    """Rows with the training rows' labels, and each item flipped alone at its label's rate."""
    combinations, groups = np.unique(train.labels, axis=0, return_inverse=True)
    drawn = np.random.default_rng(0).choice(groups, count)
    members = Sets.from_pairs(groups, np.arange(len(groups)), len(combinations), len(groups))
    rates = (members.matrix() @ train.sets.matrix()).toarray() / members.sizes[:, None]
    return Rows(flip(rates, drawn, [0, 1]), combinations[drawn])


def detection_auc(rows: Rows, test: Rows) -> float | None:
    """How well gradient-boosted trees tell the two apart: 0.5 is not at all."""
    count = min(len(rows.sets), len(test.sets), DETECTED_ROWS)
    if count < FOLDS:
        return None

    def features(of: Rows) -> np.ndarray:
        part = of.take(shuffled(len(of.sets), count))
        common = part.sets.matrix()[:, :COMMON_ITEMS].toarray()
        return np.column_stack([common, part.sets.sizes, common.sum(axis=1), part.labels])

    trees = HistGradientBoostingClassifier(max_iter=60, early_stopping=False, random_state=0)
    x, is_real = np.vstack([features(rows), features(test)]), np.arange(2 * count) >= count
    # On so few rows a second thread gains little, and on a busy machine it costs minutes.
    with threadpool_limits(1):
        return float(cross_val_score(trees, x, is_real, cv=FOLDS, scoring="roc_auc").mean())


def label_accuracy(rows: Rows, test: Rows, column: int) -> float | None:
    """The accuracy on real rows of a logistic regression that learnt from `rows`."""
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


@dataclasses.dataclass
class Scorer:
    """Holds the real rows, so that their floors are computed once for any number of samples."""

    schema: Schema
    train: Rows
    test: Rows
    train_names: Sequence[str]
    coin_rows: int
    _similarities: dict[bytes, np.ndarray] = dataclasses.field(default_factory=dict)

    @classmethod
    def of(
        cls, train: Records, test: Records, floor: int = 5, bins: int = 10, coin_rows: int = 50_000
    ) -> "Scorer":
        """Items in fewer than `floor` training rows are left out of every score."""
        schema = Schema.learn(train, floor, bins)
        return cls(schema, schema.encode(train), schema.encode(test), train.names, coin_rows)

    def encode(self, records: Records) -> Rows:
        """A label that is not scored is dropped."""
        scored = {folded(label.name) for label in self.schema.labels}
        labels = [name for name in records.layout.labels if folded(name) in scored]
        layout = dataclasses.replace(records.layout, labels=labels)
        return self.schema.encode(dataclasses.replace(records, layout=layout))

    def similarities(self, sets: Sets) -> np.ndarray:
        """How like its nearest training row each of some long rows is."""
        long = long_rows(sets)
        compared = long.take(shuffled(len(long), COMPARED_ROWS))
        key = metrics.row_hashes(compared).tobytes()
        if key not in self._similarities:  # The scores, the verdict and the page all ask.
            self._similarities[key] = metrics.nearest_similarity(compared, self.train.sets)
        return self._similarities[key]

    def scores(self, rows: Rows, unseen: Sets | None = None, invented: int = 0) -> Scores:
        """Copies are counted in `unseen` where it is given, and else in `rows`."""
        sets, test, train = rows.sets, self.test.sets, self.train.sets
        unseen = sets if unseen is None else unseen
        often, near = train.counts >= COVERED_COUNT, self.similarities(unseen) >= NEAR
        scores: Scores = {
            "frequency_mse": metrics.frequency_error(sets, test),
            "cooccurrence_mae": metrics.cooccurrence_error(sets, test),
            "correlation_rmse": metrics.correlation_error(sets, test, COMMON_ITEMS),
            "size_distance": metrics.size_distance(sets, test),
            "detection_auc": detection_auc(rows, self.test),
            "coverage": float(np.mean(sets.counts[often] > 0)) if often.any() else None,
            "copies": metrics.copy_share(long_rows(unseen), train),
            "near_copies": float(near.mean()) if len(near) else 0.0,
            "invented_items": invented,
        }
        if self.schema.labels:
            as_many = rows.take(shuffled(len(sets), len(train)))
            each = [label_accuracy(as_many, self.test, n) for n in range(len(self.schema.labels))]
            known = [accuracy for accuracy in each if accuracy is not None]
            scores["label_accuracy"] = float(np.mean(known)) if known else None
        return {name: value and float(f"{value:.4g}") for name, value in scores.items()}

    @functools.cached_property
    def coins(self) -> Rows:
        return coin_flips(self.train, self.coin_rows)

    @functools.cached_property
    def floors(self) -> dict[str, Scores]:
        real = self.scores(self.train, unseen=self.test.sets)
        return {"real": real, "independent": self.scores(self.coins)}

    def report(self, synthetic: Records) -> dict[str, Scores]:
        """`gap` places a score between the floors: 0 is as good as real, 1 as bad as coin flips."""
        used = np.array(synthetic.names, object)[synthetic.sets.counts > 0]
        invented = len(set(used) - set(self.train_names))
        ours = self.scores(self.encode(synthetic), invented=invented)
        gap: Scores = {}
        for name in ("correlation_rmse", "detection_auc"):
            own, real, coins = (scores[name] for scores in (ours, *self.floors.values()))
            if own is None or real is None or coins is None or coins <= real:
                gap[name] = None  # The floors leave no room to stand between.
            else:
                gap[name] = round((own - real) / (coins - real), 3)
        return {"synthetic": ours, **self.floors, "gap": gap}
