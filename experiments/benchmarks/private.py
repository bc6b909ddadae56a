"""The detection gap of `fit --epsilon`, with and without a public vocabulary.

No set comes with a public vocabulary, so one is made from its training file. `scored` has the
items that five rows hold, which are all that the scores see. `every` has the rarer ones too.
Noise comes from the operating system, so each repeat differs.
"""

import itertools
import json
import time

import cddgen
from cddgen.cli.options import assignment
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.sets.detection import detection_auc
from cddgen.sets.scores import Scorer
from experiments.benchmarks.measure import arguments, files, labels_of

VOCABULARIES = ("scored", "every", "none")
ROWS = 10_000  # The detector reads fewer than this.


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--epsilons", nargs="+", type=float, default=[1, 4, 10])
    parser.add_argument("--vocabulary", nargs="+", choices=VOCABULARIES, default=VOCABULARIES)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--set", action="append", default=[], type=assignment, dest="settings")
    flags = parser.parse_args()
    for name in flags.sets:
        paths = files(flags.data, name)
        labels = labels_of(paths[0])
        train = read_sets(paths[0], ReadOptions(items="items", labels=labels))
        test = read_like(paths[1], train.layout)
        scorer = Scorer.of(train, test)
        real, coins = (
            detection_auc(scorer.schema, own, scorer.test)
            for own in (scorer.train, scorer.independent)
        )
        assert real is not None and coins is not None
        vocabularies = {"scored": sorted(scorer.schema.items), "every": train.names, "none": None}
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
            auc = detection_auc(scorer.schema, scorer.encode(model.records(ROWS)), scorer.test)
            assert auc is not None
            row = {
                "set": name,
                "epsilon": epsilon,
                "vocabulary": vocabulary,
                "cpu_seconds": seconds,
            }
            row |= {
                "items": len(model.schema.items),
                "gap": round((auc - real) / (coins - real), 3),
            }
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
