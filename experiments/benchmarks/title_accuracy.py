"""Accuracy, calibration and robustness of models of titles, or new weights for their confidence."""

import argparse
import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import cddgen
from cddgen.titles.classifier.ranker import ClassifierRanker
from cddgen.titles.model import Model
from cddgen.titles.ranking import NO_CODE, Ranking
from cddgen.training.store import is_model
from experiments.support import title_scores
from experiments.support.title_cases import (
    CASES,
    TAXONOMIES,
    Case,
    labelled_half,
    small_taxonomy,
)
from experiments.support.title_robustness import robustness
from experiments.support.title_study import DEPTH

POSTINGS = "postings.csv.xz"
SHARES_CODED = (0.2, 0.4, 0.6, 0.8)
ROWS_A_CASE = 1000  # In the fit, each case weighs as much as this many titles.


def model_for(name: str, flags: argparse.Namespace) -> Model:
    """A model that an earlier call left in the work directory is used again."""
    case = CASES[name]
    parts = [name, flags.postings and "postings", flags.encoder and Path(flags.encoder).name]
    path = flags.workdir / "-".join(filter(None, parts))
    if is_model(path):
        return cddgen.titles.load(path)
    whole = [flags.data / TAXONOMIES[own] for own in case.taxonomies]
    return cddgen.titles.train(
        small_taxonomy(flags.data, case) if case.occupations else whole,
        postings=flags.data / POSTINGS if flags.postings else None,
        encoder=flags.encoder,
        out=path,
    )


def halves(
    model: Model, case: Case, data: Path, *, tuning: bool
) -> Iterator[tuple[str, list[str], list[str]]]:
    """A small taxonomy is scored on the titles that have one of its codes."""
    for name in case.labelled:
        titles, truth = labelled_half(data, name, tuning=tuning)
        fits = [not case.occupations or code in model.occupations.codes for code in truth]
        yield name, list(itertools.compress(titles, fits)), list(itertools.compress(truth, fits))


def scores_of(model: Model, titles: Sequence[str], truth: Sequence[str]) -> dict[str, object]:
    ranking = model.ranker.rank(titles, DEPTH)
    ranks = title_scores.true_ranks(ranking, model.occupations.codes, truth)
    confidences = ranking.confidences[:, 0]
    return {
        "titles": len(titles),
        **title_scores.summary(ranks, confidences),
        "uncoded": round(float(np.mean(ranking.indices[:, 0] == NO_CODE)), 4),
        "by_share_coded": title_scores.by_share_coded(ranks, confidences, SHARES_CODED),
    }


def evidence_of(model: Model, titles: Sequence[str], truth: Sequence[str]) -> pd.DataFrame:
    """A row for each title that gets a code, with whether that `is_right`."""
    ranker = model.ranker
    assert isinstance(ranker, ClassifierRanker)
    query = ranker.query(titles)
    best = ranker.scorer.best(query.vectors, 1)
    first = Ranking(best.indices[:, :1], best.scores[:, :1])
    is_right = title_scores.true_ranks(first, model.occupations.codes, truth) == 1
    table = pd.DataFrame(ranker.evidence(query, best))
    return table.assign(is_right=is_right, weight=ROWS_A_CASE / len(titles))[query.is_job]


def fitted_weights(evidence: pd.DataFrame) -> dict[str, float]:
    inputs = evidence.drop(columns=["is_right", "weight"])
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    regression.fit(inputs, evidence["is_right"], evidence["weight"])
    return dict(zip(inputs, regression.coef_[0].round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds the taxonomies and the labelled files")
    add("--cases", nargs="+", choices=CASES, default=list(CASES))
    add("--postings", action="store_true", help="learn from the postings too")
    add("--encoder", metavar="NAME|FOLDER")
    add("--robustness", action="store_true", help="also add typos, places and the like")
    add("--fit", action="store_true", help="fit the confidence on the tuning halves instead")
    add("--workdir", type=Path, default=Path("runs/benchmarks/title_accuracy"))
    flags = parser.parse_args()
    for name in flags.cases:
        model = model_for(name, flags)
        for file, titles, truth in halves(model, CASES[name], flags.data, tuning=flags.fit):
            if flags.fit:
                path = flags.workdir / f"{name}-{file}-{Path(flags.encoder or 'none').name}.parquet"
                evidence_of(model, titles, truth).to_parquet(path)
                continue
            scores = scores_of(model, titles, truth)
            scores |= robustness(model.ranker, titles) if flags.robustness else {}
            print(json.dumps({"case": name, "labelled": file, **scores}), flush=True)
    if flags.fit:
        # Earlier calls count too, so that one fit covers models with and without an encoder.
        evidence = pd.concat(map(pd.read_parquet, sorted(flags.workdir.glob("*.parquet"))))
        print(json.dumps(fitted_weights(evidence)))


if __name__ == "__main__":
    main()
