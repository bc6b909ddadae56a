"""Scores synthetic rows against real ones that the generator never saw, between two floors."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from cddgen.records.records import Records
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets import facets, floors, metrics
from cddgen.sets.detection import COMMON_ITEMS, auc_error, detection_auc, label_accuracy
from cddgen.sets.faults import encoded, faults_by_column
from cddgen.sets.metrics import shuffled
from cddgen.sets.tallies import Tally

COVERED_COUNT = 10  # Coverage asks for the items that this many training rows hold.
LONG_ROW = 5  # Shorter rows repeat by chance.
NEAR = 0.7
COMPARED_ROWS = 5000
COUNTED_ITEMS = 50  # Quantities are compared for this many of the commonest items.
MOST_LABELS_OF_SETS = 2
# A gap needs floors that differ by this part of the real one, and by this many standard errors.
LEAST_ROOM, ROOM_ERRORS = 0.02, 4

Scores = dict[str, float | None]


def long_rows(sets: Sets) -> Sets:
    return sets.take(np.flatnonzero(sets.sizes >= LONG_ROW))


def rounded(scores: Mapping[str, float | None]) -> Scores:
    return {name: value and float(f"{value:.4g}") for name, value in scores.items()}


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def gap(
    own: float | None, real: float | None, independent: float | None, error: float = 0
) -> float | None:
    """`error` is the standard error of each floor."""
    if own is None or real is None or independent is None:
        return None
    has_room = independent - real > max(LEAST_ROOM * real, ROOM_ERRORS * error)
    return round((own - real) / (independent - real), 3) if has_room else None


@dataclasses.dataclass
class Scorer:
    """Holds the real rows, so that their floors are computed once for any number of samples."""

    schema: Schema
    train: Rows
    test: Rows
    training_records: Records
    floor: int
    coin_rows: int
    _similarities: dict[bytes, np.ndarray] = dataclasses.field(default_factory=dict)
    _encoded: tuple[Records, Rows] | None = None

    @classmethod
    def of(
        cls, train: Records, test: Records, floor: int = 5, bins: int = 10, coin_rows: int = 50_000
    ) -> "Scorer":
        """Values that fewer than `floor` people hold in `train` are left out of every score."""
        schema = Schema.learn(train, floor, bins, real_numbers=True, number_bins=bins)
        return cls(schema, schema.encode(train), schema.encode(test), train, floor, coin_rows)

    @property
    def is_table(self) -> bool:
        """A table is about how its columns go together, and sets about how their items do."""
        return len(self.schema.item_lists) != 1 or len(self.schema.labels) > MOST_LABELS_OF_SETS

    def encode(self, records: Records) -> Rows:
        """The scores, the verdict and the page all ask for the same records."""
        if self._encoded is None or self._encoded[0] is not records:
            self._encoded = records, encoded(self.schema, records)
        return self._encoded[1]

    def similarities(self, sets: Sets) -> np.ndarray:
        """How like its nearest training row each of some long rows is."""
        long = long_rows(sets)
        compared = long.take(shuffled(len(long), COMPARED_ROWS))
        key = metrics.row_hashes(compared).tobytes()
        if key not in self._similarities:
            self._similarities[key] = metrics.nearest_similarity(compared, self.train.sets)
        return self._similarities[key]

    @functools.cached_property
    def columns(self) -> list[facets.Column]:
        return facets.columns_of(self.schema, self.train, self.floor)

    @functools.cached_property
    def independent(self) -> Rows:
        if self.is_table:
            return floors.shuffled_columns(self.schema, self.train)
        return floors.coin_flips(self.train, self.coin_rows)

    def tally(self, rows: Rows) -> Tally:
        return Tally.of(self.columns, rows)

    @functools.cached_property
    def tallies(self) -> dict[str, Tally]:
        sources = {"test": self.test, "real": self.train, "independent": self.independent}
        return {name: self.tally(rows) for name, rows in sources.items()}

    def item_scores(self, sets: Sets, unseen: Sets) -> Scores:
        test, train = self.test.sets, self.train.sets
        often, near = train.counts >= COVERED_COUNT, self.similarities(unseen) >= NEAR
        scores: Scores = {
            "frequency_mse": metrics.frequency_error(sets, test),
            "cooccurrence_mae": metrics.cooccurrence_error(sets, test),
            "correlation_rmse": metrics.correlation_error(sets, test, self.common_items),
            "size_distance": metrics.size_distance(sets, test),
            "coverage": float(np.mean(sets.counts[often] > 0)) if often.any() else None,
            "copies": metrics.copy_share(long_rows(unseen), train),
            "near_copies": float(near.mean()) if len(near) else 0.0,
            "invented_items": 0,
        }
        if train.quantities is not None:
            edges = facets.edges_of(train.quantities, self.floor)
            scores["quantity_distance"] = metrics.quantity_distance(
                sets, test, edges, COUNTED_ITEMS
            )
        return scores

    @functools.cached_property
    def common_items(self) -> np.ndarray:
        """The commonest of all the lists' items, from the top."""
        return np.argsort(-self.train.sets.counts, kind="stable")[:COMMON_ITEMS]

    def scores(self, rows: Rows, tally: Tally, unseen: Sets | None = None) -> Scores:
        """Copies are counted in `unseen` where it is given, and else in `rows`."""
        auc = detection_auc(self.schema, rows, self.test, roughly=rows is self.independent)
        scores: Scores = {"detection_auc": auc}
        scores["column_distance"] = mean(tally.column_distances(self.tallies["test"]))
        if tally.joint:
            scores["pair_distance"] = mean(tally.pair_distances(self.tallies["test"]).values())
        if self.schema.item_lists:
            scores |= self.item_scores(rows.sets, rows.sets if unseen is None else unseen)
        if self.schema.labels and not self.is_table:
            as_many = rows.take(shuffled(len(rows.sets), len(self.train.sets)))
            labels = range(len(self.schema.labels))
            scores["label_accuracy"] = mean(label_accuracy(as_many, self.test, n) for n in labels)
        return rounded(scores)

    @functools.cached_property
    def floors(self) -> dict[str, Scores]:
        return {
            "real": self.scores(self.train, self.tallies["real"], unseen=self.test.sets),
            "independent": self.scores(self.independent, self.tallies["independent"]),
        }

    def report(self, synthetic: Records) -> dict[str, Any]:
        """`gap` places a score between the floors: 0 is real, and 1 is independent."""
        rows = self.encode(synthetic)
        tally = self.tally(rows)
        ours = self.scores(rows, tally)
        faults = faults_by_column(self.schema, self.training_records, synthetic)
        if lists := len(self.schema.item_lists):
            ours["invented_items"] = sum(own.invented for own in faults[:lists])
        sources = {"synthetic": ours, **self.floors}
        real, independent = self.floors["real"], self.floors["independent"]
        errors = {"correlation_rmse": 0, "detection_auc": auc_error(*[len(self.test.sets)] * 2)}
        gaps = {
            name: gap(ours.get(name), real.get(name), independent.get(name), error)
            for name, error in errors.items()
        }

        test, names = self.tallies["test"], [column.name for column in self.columns]
        tallies = {name: (self.tallies | {"synthetic": tally})[name] for name in sources}
        singles = {name: own.column_distances(test) for name, own in tallies.items()}
        pairs = {name: own.pair_distances(test) for name, own in tallies.items()}
        return sources | {
            "gap": gaps,
            "columns": [
                {"name": column.name, "type": column.type, "invented": own.invented}
                | rounded({"out_of_range": own.out_of_range})
                | rounded({name: singles[name][place] for name in ("synthetic", "real")})
                for place, (column, own) in enumerate(zip(self.columns, faults, strict=True))
            ],
            "pairs": [
                {"columns": [names[a], names[b]]}
                | rounded({name: own[a, b] for name, own in pairs.items()})
                for a, b in tally.joint
            ],
        }
