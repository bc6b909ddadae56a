"""The default's scores, advice and conditions on each set, over several seeds."""

import json

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import cddgen
from cddgen.records.labels import UNKNOWN
from cddgen.records.reader import read_like
from cddgen.records.schema import Rows
from cddgen.records.sets import Sets
from cddgen.sets import metrics
from cddgen.sets.model import Model
from cddgen.sets.scores import Scorer
from cddgen.sets.suggestions import adviser_for
from cddgen.top_k import top_k
from experiments.benchmarks.measure import arguments, files, labels_of

TOP = 10
EASE_PENALTIES = (50, 200, 1000)
CONDITIONS = 10
FEWEST_MATCHES = 50
CONDITIONED_ROWS = 4000


def halved(rows: Rows, seed: int) -> tuple[Rows, Sets]:
    """The shown and the hidden half of each row that has two items or more."""
    rows = rows.take(np.flatnonzero(rows.sets.sizes > 1))
    sets = rows.sets
    mixed = np.lexsort((np.random.default_rng(seed).random(len(sets.ids)), sets.rows))
    shown = np.zeros(len(sets.ids), bool)
    shown[mixed] = sets.places < sets.sizes[sets.rows] // 2
    return Rows(sets.keep(shown), rows.labels), sets.keep(~shown)


def recall(ranked: np.ndarray, hidden: Sets) -> float:
    hits = np.take_along_axis(hidden.dense(), ranked, axis=1) & (ranked >= 0)
    return float(np.mean(hits.sum(axis=1) / np.minimum(hidden.sizes, TOP)))


def ease_recall(train: Sets, shown: Sets, hidden: Sets, penalty: float) -> float:
    """Steck's EASE: ridge regression of each item on all the others."""
    gram = (train.matrix().T @ train.matrix()).toarray()
    precision = np.linalg.inv(gram + penalty * np.eye(len(gram), dtype=gram.dtype))
    scores = np.where(shown.dense(), -np.inf, shown.matrix() @ (precision / -precision.diagonal()))
    return recall(top_k(scores, TOP)[0], hidden)


def advice_scores(model: Model, train: Rows, test: Rows) -> dict[str, float]:
    shown, hidden = halved(test, 0)
    queries = shown.sets.named(model.schema.items)
    ease = max(ease_recall(train.sets, shown.sets, hidden, each) for each in EASE_PENALTIES)
    unlabelled = Rows(shown.sets, np.full_like(shown.labels, UNKNOWN))
    chances = adviser_for(model, None).probabilities(unlabelled).items
    scores = {"recall_ease": ease, "recall_unscreened": recall(top_k(chances, TOP)[0], hidden)}
    for method in ("direct", "generated"):
        advice = cddgen.suggest(model, queries, method=method)
        ranked = advice["suggested_items"].str.split(";", expand=True).fillna("").to_numpy()
        ids = model.schema.item_ids(ranked.ravel().tolist()).reshape(ranked.shape)
        scores[f"recall_{method}"] = recall(ids, hidden)
        for label in model.schema.labels:
            right = label.encode(advice[f"suggested_{label.name}"]) == shown.labels[:, 0]
            scores[f"advised_label_{method}"] = right.mean()
    if model.schema.labels:
        taught = Rows.stack([halved(train, seed)[0] for seed in (1, 2)])
        logistic = LogisticRegression(max_iter=300).fit(taught.sets.matrix(), taught.labels[:, 0])
        scores["advised_label_logistic"] = logistic.score(shown.sets.matrix(), shown.labels[:, 0])
    return scores


def holders(rows: Rows, item: int) -> Sets:
    return rows.sets.take(rows.sets.rows[rows.sets.ids == item])


def condition_scores(model: Model, train: Rows, test: Rows) -> dict[str, float]:
    """The distance of the other items' frequencies from those of the unseen rows that match.

    `pasted` is unconditioned rows with the condition written in; `real` is the training rows.
    """
    plain, errors = next(model.draw(CONDITIONED_ROWS)).sets, []

    def compare(kind: str, unseen: Sets, real: Sets, drawn: Rows, item: list[int]) -> None:
        for name, sets in {"sampled": drawn.sets, "pasted": plain, "real": real}.items():
            difference = np.delete(metrics.frequencies(sets) - metrics.frequencies(unseen), item)
            errors.append((f"given_{kind}_{name}", np.linalg.norm(difference)))

    usable = np.flatnonzero(test.sets.counts >= FEWEST_MATCHES)
    for item in usable[np.linspace(0, len(usable) - 1, CONDITIONS).astype(int)]:
        drawn = next(model.draw(CONDITIONED_ROWS, given=[model.schema.items[item]]))
        compare("item", holders(test, item), holders(train, item), drawn, [item])
    for label in model.schema.labels:
        for place, value in enumerate(label.values):
            unseen, real = (r.sets.take(np.flatnonzero(r.labels == place)) for r in (test, train))
            if len(unseen) >= FEWEST_MATCHES:
                drawn = next(model.draw(CONDITIONED_ROWS, labels={label.name: value}))
                compare("label", unseen, real, drawn, [])
    means = pd.DataFrame(errors).groupby(0)[1].mean()
    return {str(name): mean for name, mean in means.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    flags = parser.parse_args()
    for name in flags.sets:
        paths, scorer = files(flags.data, name), None
        for seed in flags.seeds:
            out = flags.workdir / "quality" / f"{name}-{seed}"
            labels = labels_of(paths[0])
            model = cddgen.fit(paths[0], labels=labels, seed=seed, out=out, overwrite=True)
            train, test = (read_like(path, model.schema.layout) for path in paths)
            scorer = scorer or Scorer.of(train, test)
            scores = scorer.report(model.records(50_000, seed=seed))
            uses = advice_scores(model, scorer.train, scorer.test)
            uses |= condition_scores(model, scorer.train, scorer.test)
            rounded = {key: round(float(value), 4) for key, value in uses.items()}
            print(json.dumps({"set": name, "seed": seed, **scores, **rounded}), flush=True)


if __name__ == "__main__":
    main()
