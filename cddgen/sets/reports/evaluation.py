"""`evaluate`: scores a model, or any tool's file, and writes the report."""

import dataclasses
import logging
import os
from pathlib import Path
from typing import Any, Unpack

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath, write_text
from cddgen.files.cells import folded
from cddgen.records.layouts import Layout
from cddgen.records.options import ReadArguments, ReadOptions
from cddgen.records.reader import Data, read_like, read_sets
from cddgen.records.records import Records
from cddgen.sets import disclosure
from cddgen.sets.faults import broken_rules
from cddgen.sets.methods.private.guarantee import is_private
from cddgen.sets.methods.registry import presets
from cddgen.sets.model import Model, load
from cddgen.sets.reports.page import render
from cddgen.sets.schemas import learn_schema
from cddgen.sets.scores import Scorer
from cddgen.settings import override
from cddgen.training.store import require_writable

SCORED_ROWS = 50_000
GUARANTEE = ("epsilon", "delta")
log = logging.getLogger("cddgen")


def evaluate(
    train: Data,
    test: Data,
    *,
    model: Model | StrPath | None = None,
    synthetic: Data | None = None,
    out: StrPath | None = None,
    rows: int = SCORED_ROWS,
    seed: int = 0,
    min_count: int | None = None,
    overwrite: bool = False,
    **reading: Unpack[ReadArguments],
) -> dict[str, Any]:
    """Returns the `synthetic` scores, the `real` and `independent` floors, and the `gap`.

    `columns` and `pairs` have the distances of each, and `rules` how often each is broken.
    `verdict` says whether the synthetic rows may be shared, and `disclosure` has its figures.

    Args:
        train: The rows that the generator learnt from.
        test: Real rows that it never saw, in the same layout.
        model: A model or its folder, to draw `rows` rows from with `seed`.
        synthetic: Rows from any tool, in place of a model.
        out: Where to write the HTML report.
        min_count: Items and labels in fewer training rows are neither scored nor named.
            It is 5, or the model's floor if that is higher.
        overwrite: Let `out` replace an input.

    The other arguments describe `train`, as for `fit`. A model brings its own description.
    """
    if (model is None) == (synthetic is None):
        raise UserError("Give either a model or a synthetic file.")
    require_writable(None if out is None else Path(out), [train, test, synthetic], (), overwrite)
    model = load(model) if isinstance(model, str | os.PathLike) else model
    options = ReadOptions(**reading)

    def read(data: Data, layout: Layout) -> Records:
        return read_like(data, layout, options.encoding, options.sheet, options.names)

    if model and not options.describes_layout:
        real = read(train, model.schema.layout)
    else:
        real = read_sets(train, options)
        real = real if model else with_usual_label(real)
    if model:
        made = model.records(rows, seed=seed)
    else:
        assert synthetic is not None
        made = read(synthetic, real.layout)
    unseen = read(test, real.layout)
    for name, records in {"test": unseen, "synthetic": made}.items():
        lacking = set(map(folded, real.layout.labels)) - set(map(folded, records.layout.labels))
        if lacking:
            raise UserError(f"The {name} rows lack the label column {lacking.pop()!r}.")

    return assess(real, unseen, made, model, out, min_count)


def assess(
    real: Records,
    unseen: Records,
    made: Records,
    model: Model | None,
    out: StrPath | None,
    min_count: int | None = None,
) -> dict[str, Any]:
    """`evaluate`, for records that have been read."""
    usual = presets().config()
    config = model.config if model else usual
    if min_count is None:
        min_count = max(config.min_count, usual.min_count)
    floor = max(min_count, 1)
    scorer = Scorer.of(real, unseen, floor, usual.label_bins, len(made.sets))
    verdict = disclosure.judge(scorer, real, unseen, made, floor)
    # A model's rules may have been asked for. Any other tool's rows are held to those of the data.
    ruled = model.schema if model else learn_schema(override(usual, {"min_count": floor}), real)
    report = scorer.report(made) | {
        "rules": broken_rules(ruled, synthetic=made, unseen=unseen),
        "privacy": {name: config[name] for name in GUARANTEE} if is_private(config) else None,
        "disclosure": {
            name: {part: round(figure, 4) for part, figure in check._asdict().items()}
            for name, check in verdict.checks.items()
        },
        "verdict": {"shareable": verdict.shareable, "reasons": verdict.reasons},
    }
    if out is not None:
        write_text(Path(out), render(scorer, made, report))
    return report


def with_usual_label(records: Records) -> Records:
    """With no label named, a column called "label" is one."""
    usual = [name for name in records.table.columns if folded(name) == "label"]
    if records.layout.labels or len(usual) != 1 or records.layout.kind in ("wide", "baskets"):
        return records
    log.info("Scoring the column %r as a label.", usual[0])
    columns = [*records.layout.columns, *usual]
    layout = dataclasses.replace(records.layout, labels=usual, columns=columns)
    return dataclasses.replace(records, layout=layout)
