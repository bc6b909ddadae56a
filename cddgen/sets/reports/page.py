"""Fills the report's one self-contained HTML page."""

import base64
import io

import jinja2
import numpy as np
from matplotlib.figure import Figure

from cddgen.records.schema import Rows
from cddgen.records.sets import Sets
from cddgen.sets import metrics
from cddgen.sets.disclosure import CHECKS, Verdict
from cddgen.sets.reports import plots
from cddgen.sets.scores import COMMON_ITEMS, Scorer, Scores

LISTED = 10
# Each score's name for people, and how to read it.
GUIDE = {
    "detection_auc": (
        "Detection",
        "How well a classifier tells these rows from real unseen ones. 0.5 means not at all.",
    ),
    "correlation_rmse": (
        "Correlation error",
        f"How far the correlations of the {COMMON_ITEMS} commonest items are off. Lower is better.",
    ),
    "frequency_mse": (
        "Frequency error",
        "How far each item's frequency is off. Coin flips do well here, so it proves little alone.",
    ),
    "cooccurrence_mae": (
        "Co-occurrence error",
        "How far the frequency of each pair of items is off. Lower is better.",
    ),
    "size_distance": (
        "Size distance",
        "The share of rows that would have to change size to match the real sizes.",
    ),
    "label_accuracy": (
        "Label accuracy",
        "How often a classifier trained on these rows labels real rows rightly. Aim for the real.",
    ),
    "coverage": (
        "Coverage",
        "The share of the items in ten training rows or more that appear at all. Aim for 1.",
    ),
    "invented_items": ("Invented items", "Names that no training row holds. There should be none."),
    "copies": (
        "Copies",
        "Rows of five items or more that equal a training row. More than real is a leak.",
    ),
    "near_copies": (
        "Near copies",
        "Such rows that share 70% of their items with a training row. More than real is a leak.",
    ),
}


def embedded(figure: Figure) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def extremes(names: list[str], real: np.ndarray, made: np.ndarray) -> dict[str, list[tuple]]:
    """Ranks by the difference of square roots, in which chance moves all counts about equally."""
    change = np.sqrt(made) - np.sqrt(real)
    order = np.argsort(change, kind="stable")
    chosen = {"lost": order[change[order] < 0], "overdone": order[change[order] > 0][::-1]}
    return {k: [(names[n], real[n], made[n]) for n in ids[:LISTED]] for k, ids in chosen.items()}


def common_pairs(sets: Sets) -> np.ndarray:
    shares = metrics.cooccurrence(sets.keep(sets.ids < COMMON_ITEMS))
    return shares[:COMMON_ITEMS, :COMMON_ITEMS].toarray()


def pair_extremes(scorer: Scorer, synthetic: Rows, floor: int) -> dict[str, list[tuple]]:
    """Only pairs that `floor` training rows hold: a rarer one's share is a withheld count."""
    train, names = scorer.train.sets, scorer.schema.items
    real, made = common_pairs(train), common_pairs(synthetic.sets)
    pairs = np.nonzero(np.triu(real * len(train) > floor - 0.5))
    both = [f"{names[a]} + {names[b]}" for a, b in zip(*pairs, strict=True)]
    return extremes(both, real[pairs], made[pairs])


def render(
    scorer: Scorer, synthetic: Rows, scores: dict[str, Scores], verdict: Verdict, floor: int
) -> str:
    train = scorer.train.sets
    sets = {"real": scorer.test.sets, "synthetic": synthetic.sets, "independent": scorer.coins.sets}
    largest = max(np.quantile(own.sizes, 0.995) for own in sets.values())
    sizes = {name: own.sizes for name, own in sets.items()}
    distances = {name: 1 - scorer.similarities(own) for name, own in sets.items()}
    figures = {
        "frequencies": plots.frequency_scatter(train, sets),
        "correlations": plots.correlation_maps(sets),
        "sizes": plots.histograms(sizes, np.arange(largest + 2) - 0.5, "items in a set"),
        "distances": plots.histograms(distances, np.linspace(0, 1, 21), "Jaccard distance"),
    }
    shares = metrics.frequencies(train), metrics.frequencies(synthetic.sets)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cddgen.sets.reports", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template("report.html").render(
        scores=scores,
        verdict=verdict,
        checks=CHECKS,
        guide={name: text for name, text in GUIDE.items() if name in scores["synthetic"]},
        figures={name: embedded(figure) for name, figure in figures.items()},
        changes={
            "Items": extremes(list(scorer.schema.items), *shares),
            "Pairs": pair_extremes(scorer, synthetic, floor),
        },
        rows={"train": len(train), "test": len(sets["real"]), "synthetic": len(synthetic.sets)},
        floor=floor,
        mapped=min(plots.MAPPED_ITEMS, train.width),
    )
