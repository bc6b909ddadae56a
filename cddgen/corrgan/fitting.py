"""From a file or a DataFrame of sets to a model."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict

from cddgen.corrgan.methods import make_plan
from cddgen.corrgan.model import Model
from cddgen.corrgan.presets import preset_config
from cddgen.data.cells import numbered
from cddgen.data.files import Place, source_digests
from cddgen.data.labels import UNKNOWN
from cddgen.data.records import Records
from cddgen.data.schema import Schema
from cddgen.data.set_reader import Data, Reading, label_names, read_sets
from cddgen.training import devices, saved
from cddgen.training.loop import train_in
from cddgen.training.run import Run, digest_of

log = logging.getLogger("cddgen")


def fit(
    data: Data,
    *,
    items: str | None = None,
    id: str | None = None,
    labels: str | Sequence[str] = (),
    preset: str = "default",
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: Place | None = None,
    workdir: Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
    layout: str | None = None,
    separator: str | None = None,
    header: bool = True,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> Model:
    """Learns a generator from a file, a DataFrame or a list of baskets.

    Args:
        data: The sets, in any layout of docs/files.md.
        items: The column that holds the items.
        id: The column that tells which rows are one set.
        labels: Columns to generate with the items, and to condition on.
        preset: `default`, `paper`, `medgan` or `independent`.
        seed: One seed gives one model. It is 0 unless set.
        settings: Changes to the preset's fields.
        out: A folder to save the model in.
        workdir: A folder for checkpoints and metrics, from which the same call resumes.
            It is `out` with ".run" added, unless set. With neither, nothing is written.
        overwrite: Replace a model in `out`, and a run in `workdir` that differs from this one.
        progress: Show progress on standard error.
        layout: `list`, `long`, `wide` or `baskets`, where the data is ambiguous.
        separator: What is between the items of a cell or of a basket.
        header: False if the first row is data. Columns are then named "1", "2" and so on.
        delimiter: What is between the columns of a text file.
        encoding: That of a text file, if not UTF-8, UTF-16 or Windows-1252.
    """
    config = preset_config(preset, settings, seed)
    workdir = saved.workdir_for(out, workdir, overwrite)
    reading = Reading(
        items=items,
        id=id,
        labels=label_names(labels),
        layout=layout,
        separator=separator,
        header=header,
        delimiter=delimiter,
        encoding=encoding,
    )
    training = Training(config, read_sets(data, reading))
    digests = source_digests(data)
    notes = training.summary()
    for line in notes:
        log.info(line)
    model = training.run(workdir, restart=overwrite, progress=progress)
    model = dataclasses.replace(model, notes=notes, source_digests=digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


class Training:
    """One config applied to one set of records."""

    def __init__(self, config: ConfigDict, records: Records) -> None:
        self.config, self.records = config, records
        self.schema = Schema.learn(records, config.min_count, config.label_bins)
        self.rows = self.schema.encode(records)
        self.plan = make_plan(config, self.schema, self.rows)

    def run(self, workdir: Path | None, *, restart: bool = False, progress: bool = True) -> Model:
        phases, start, digest = self.plan.phases, lambda: self.plan.state, self._digest()
        return self._model(train_in(workdir, phases, start, self.config, digest, restart, progress))

    def model_at(self, workdir: Path, step: int | None = None) -> Model:
        """The model as it was at a saved step of the run in `workdir`, or at the last."""
        if not self.plan.phases and step is None:
            return self._model(self.plan.state)
        return self._model(Run(workdir).restore(self.plan.state, step)[0])

    def _model(self, state: object) -> Model:
        return Model(self.config, self.schema, jax.device_get(self.plan.export(state)))

    def _digest(self) -> str:
        names = [self.schema.items, [label.values for label in self.schema.labels]]
        return digest_of(self.rows.sets.ids, self.rows.sets.offsets, self.rows.labels, names=names)

    def summary(self) -> list[str]:
        """What was read and what is withheld, in words."""
        records, layout, floor = self.records, self.records.layout, self.config.min_count
        total = len(records.sets)
        split = f", separated by {layout.separator!r}" if len(layout.separator) < 3 else ""
        how = f"{layout.kind} layout{split if layout.kind in ('list', 'baskets') else ''}"
        lines = [f"Read {total:,} sets of {len(records.names):,} distinct items ({how})."]
        used = {*layout.columns, *(records.names if layout.kind == "wide" else ())}
        if unused := [name for name in records.table.columns if name not in used]:
            lines.append(f"Columns left out: {', '.join(map(repr, unused))}. --label keeps one.")
        if floor == 1:
            return [*lines, "Nothing is withheld: this model can reveal what a single row holds."]
        rare = len(records.names) - len(self.schema.items)
        share = 1 - len(self.rows.sets.ids) / len(records.sets.ids)
        lines.append(
            f"Withheld {rare:,} items held by fewer than {floor} rows: {share:.1%} of all entries."
        )
        for label, places in zip(self.schema.labels, self.rows.labels.T, strict=True):
            hidden = numbered(records.table[label.name])[0][places == UNKNOWN]
            if label.edges is not None:
                lines.append(f"Binned the numbers of {label.name!r} in {len(label.edges) + 1}.")
            if len(hidden):
                lines.append(
                    f"Withheld {len(np.unique(hidden)):,} values of {label.name!r} held by fewer "
                    f"than {floor} rows: {len(hidden) / total:.1%} of the rows."
                )
        return lines
