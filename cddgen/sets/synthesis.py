"""`synthesize`: holds out some people, fits the rest, samples, and judges the sample."""

import dataclasses
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from cddgen.errors import UserError
from cddgen.files import atomic
from cddgen.files.atomic import StrPath
from cddgen.records.names import in_one_spelling
from cddgen.records.reader import Data
from cddgen.records.records import Records
from cddgen.sets.fitting import fit
from cddgen.sets.holding_out import HELD_OUT_SHARE, Split
from cddgen.sets.methods.private.guarantee import is_private
from cddgen.sets.model import Model
from cddgen.sets.reports.evaluation import SCORED_ROWS, assess
from cddgen.training import devices, store

log = logging.getLogger("cddgen")


@dataclasses.dataclass(frozen=True)
class Synthesis:
    """`scores` is what `evaluate` returns. Of several processes, only the first has any."""

    model: Model
    rows: int
    seed: int
    scores: dict[str, Any] = dataclasses.field(repr=False)

    def table(self) -> pd.DataFrame:
        """The synthetic rows that were judged, and written if `out` was given."""
        return self.model.sample(self.rows, seed=self.seed)


def synthesize(
    data: Data,
    *,
    out: StrPath | None = None,
    rows: int | None = None,
    report: StrPath | None = None,
    model: StrPath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **fitting: Any,
) -> Synthesis:
    """Makes synthetic rows like those of `data`, and scores them against people who were held out.

    Args:
        data: As for `fit`.
        out: A file to write the rows to.
        rows: How many records to make. By default, as many as `data` has.
        report: Where to write the HTML report.
        model: A folder to save the model in. The same call then resumes its training.
        overwrite: Let `out` or `report` replace an input, and `model` an earlier model.
        progress: Show progress on standard error.

    The other arguments are those of `fit`. Its `seed` also picks the people and the rows.
    """
    if rows is not None and rows < 1:
        raise UserError(f"Ask for one row or more, not {rows}.")
    require_places([out, report], [data, fitting.get("vocabulary")], model, overwrite)
    split = Split(data)
    fitted = fit(split, out=model, overwrite=overwrite, progress=progress, **fitting)
    train, test, seed = split.train, split.test, fitted.config.seed
    if is_private(fitted.config):
        rows = rows or max(round(fitted.config.people / (1 - HELD_OUT_SHARE)), 1)
        if not fitted.config.keep_case:
            train, test = case_merged(train), case_merged(test)
    rows = rows or len(train.sets) + len(test.sets)
    if not devices.is_leader():
        return Synthesis(fitted, rows, seed, {})

    if out is not None:
        fitted.write(out, rows, seed=seed, overwrite=overwrite, progress=progress)
        log.info(f"Wrote {rows:,} synthetic records to {out}.")
    made = fitted.records(min(rows, SCORED_ROWS), seed=seed)
    scores = assess(train, test, made, fitted, report)
    for line in findings(scores, report):
        log.info(line)
    return Synthesis(fitted, rows, seed, scores)


def case_merged(records: Records) -> Records:
    """A private fit reads each spelling as an item of its own."""
    layout = dataclasses.replace(records.layout, keep_case=False)
    return in_one_spelling(dataclasses.replace(records, layout=layout))


def require_places(
    outputs: list[StrPath | None], inputs: list[object], model: StrPath | None, overwrite: bool
) -> None:
    """Refuses now what would otherwise fail, or be lost, after all the training."""
    paths = [Path(path) for path in outputs if path is not None]
    everything = [*paths, *atomic.paths_among([model])]
    if len({path.resolve() for path in everything}) < len(everything):
        raise UserError("The rows, the report and the model each need a place of their own.")
    for path in paths:
        store.require_writable(path, inputs, (), overwrite)
        if not path.exists():
            with atomic.scratch_folder(path.parent):
                pass


def findings(scores: dict[str, Any], report: StrPath | None) -> Iterator[str]:
    if (gap := scores["gap"]["detection_auc"]) is not None:
        yield f"The detection gap is {gap:.2f}: 0 is as good as real, and 1 is independent rows."
    elif (auc := scores["synthetic"]["detection_auc"]) is not None:
        yield (
            f"A classifier tells them from real rows with an AUC of {auc:.2f}, where 0.5 is "
            "chance. On these held-out rows it cannot tell independent ones, so there is no gap."
        )
    if scores["verdict"]["shareable"]:
        yield "The rows pass the checks for sharing."
    else:
        yield "Do not share these rows."
        yield from (f"  {reason}" for reason in scores["verdict"]["reasons"])
    if report is not None:
        yield f"The report is {report}."
