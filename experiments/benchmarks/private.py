"""The detection gap of `fit --epsilon`, with and without a public vocabulary.

No set comes with a public vocabulary, so one is made from its training file. `scored` has the
items that five rows hold, which are all that the scores see. `every` has the rarer ones too.
Noise comes from the operating system, so each repeat differs.
"""

import itertools
import json
import time
from pathlib import Path

import cddgen
from cddgen.cli.options import assignment
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.records.records import Records
from cddgen.records.schema import Rows
from cddgen.sets.detection import detection_auc
from cddgen.sets.scores import Scorer, gap
from experiments.benchmarks.measure import arguments, files, labels_of

VOCABULARIES = ("scored", "every", "none")
ROWS = 10_000  # The detector reads fewer than this.


class Detector:
    """The detection gap alone, which takes a fraction of the time of `evaluate`."""

    def __init__(self, train: Path, test: Path) -> None:
        self.train = read_sets(train, ReadOptions(items="items", labels=labels_of(train)))
        self.scorer = Scorer.of(self.train, read_like(test, self.train.layout))
        self.floors = self.auc(self.scorer.train), self.auc(self.scorer.independent)

    def auc(self, rows: Rows) -> float | None:
        return detection_auc(self.scorer.schema, rows, self.scorer.test)

    def gap(self, synthetic: Records) -> float | None:
        return gap(self.auc(self.scorer.encode(synthetic)), *self.floors)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--epsilons", nargs="+", type=float, default=[1, 4, 10])
    parser.add_argument("--vocabulary", nargs="+", choices=VOCABULARIES, default=VOCABULARIES)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--set", action="append", default=[], type=assignment, dest="settings")
    flags = parser.parse_args()
    for name in flags.sets:
        paths = files(flags.data, name)
        labels, detector = labels_of(paths[0]), Detector(*paths)
        scored = sorted(detector.scorer.schema.items)
        vocabularies = {"scored": scored, "every": detector.train.names, "none": None}
        runs = itertools.product(range(flags.repeats), flags.epsilons, flags.vocabulary)
        for seed, epsilon, vocabulary in runs:
            started = time.process_time()
            model = cddgen.fit(
                paths[0],
                labels=labels,
                epsilon=epsilon,
                vocabulary=vocabularies[vocabulary],
                seed=seed,
                settings=dict(flags.settings),
                progress=False,
            )
            seconds = round(time.process_time() - started)
            row = {
                "set": name,
                "epsilon": epsilon,
                "vocabulary": vocabulary,
                "cpu_seconds": seconds,
                "items": len(model.schema.items),
                "gap": detector.gap(model.records(ROWS)),
            }
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
