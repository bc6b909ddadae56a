"""Fills the report's one self-contained HTML page."""

from typing import Any

import jinja2

from cddgen.records.records import Records
from cddgen.sets.detection import COMMON_ITEMS
from cddgen.sets.disclosure import CHECKS
from cddgen.sets.reports import column_charts
from cddgen.sets.reports.item_charts import item_charts
from cddgen.sets.scores import COUNTED_ITEMS, Scorer

# Each score's name for people, and how to read it.
GUIDE = {
    "detection_auc": (
        "Detection",
        "How well a classifier tells these rows from real unseen ones. 0.5 means not at all.",
    ),
    "column_distance": (
        "Column distance",
        "The share of a column's values that would have to change to match the real ones.",
    ),
    "pair_distance": ("Pair distance", "The same for two columns together. Lower is better."),
    "quantity_distance": (
        "Quantity distance",
        f"The same for the quantities of each of the {COUNTED_ITEMS} commonest items.",
    ),
    "correlation_rmse": (
        "Correlation error",
        f"How far the correlations of the {COMMON_ITEMS} commonest items are off. Lower is better.",
    ),
    "frequency_mse": (
        "Frequency error",
        "How far each item's frequency is off. It proves little alone: see the independent rows.",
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


def render(scorer: Scorer, synthetic: Records, report: dict[str, Any]) -> str:
    """`report` is what `evaluate` returns."""
    rows, columns, floor = scorer.encode(synthetic), scorer.columns, scorer.floor
    real, made = scorer.tallies["real"], scorer.tally(rows)
    tallies = {"real": real, "synthetic": made}
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cddgen.sets.reports", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template("report.html").render(
        report=report,
        checks=CHECKS,
        guide={name: text for name, text in GUIDE.items() if name in report["synthetic"]},
        is_table=scorer.is_table,
        bars=column_charts.bars(columns, real, made, floor),
        associations=column_charts.association_maps(columns, tallies) if len(columns) > 2 else {},
        worst_pairs=column_charts.worst_pairs(columns, real, made, floor),
        item_charts=item_charts(scorer, rows.sets) if scorer.schema.item_lists else None,
        rows={"train": real.rows, "test": len(scorer.test.sets), "synthetic": made.rows},
        floor=floor,
    )
