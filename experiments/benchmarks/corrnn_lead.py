"""The CorrNN against a plain autoencoder, with 95% intervals over the seeds of a sweep."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from scipy import stats

SCORES = ("figure5_mse", "figure6_error", "gap_detection_auc")


def interval(values: pd.Series) -> dict[str, float]:
    """The mean, and half the width of Student's 95% interval around it."""
    margin = stats.t.ppf(0.975, len(values) - 1) * values.sem()
    return {"mean": float(values.mean()), "margin": float(margin)}


def comparison(results: pd.DataFrame, score: str) -> dict[str, dict[str, float]]:
    """A seed gives both methods the same batches and noise, so their difference is paired."""
    by_seed = results.pivot(index="seed", columns="method", values=score)
    return {
        "paper": interval(by_seed["paper"]),
        "medgan": interval(by_seed["medgan"]),
        "difference": interval(by_seed["paper"] - by_seed["medgan"]),
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="results.csv of a sweep of configs/ablation.py")
    results = pd.read_csv(parser.parse_args(argv).results)
    for score in SCORES:
        print(json.dumps({"score": score} | comparison(results, score)))


if __name__ == "__main__":
    main()
