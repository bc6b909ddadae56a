"""From a file or a DataFrame of sets to a model."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict

from cddgen.files.atomic import StrPath, source_digests
from cddgen.files.cells import numbered
from cddgen.records.labels import UNKNOWN
from cddgen.records.reader import Data, Reading, label_names, read_sets
from cddgen.records.records import Records
from cddgen.records.schema import Schema
from cddgen.sets.methods.registry import method_of, presets
from cddgen.sets.model import Model
from cddgen.training import devices, store
from cddgen.training.run_record import digest_of, run_version
from cddgen.training.trainer import Trainer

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
    out: StrPath | None = None,
    workdir: StrPath | None = None,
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
    workdir = store.workdir_for(out, workdir, overwrite)
    config = presets().config(preset, settings, seed, run_version(workdir, overwrite))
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
    records = read_sets(data, reading)
    schema = Schema.learn(records, config.min_count, config.label_bins)
    trainer = trainer_for(config, records, schema)
    digests = source_digests(data)
    notes = summary(records, schema, config.min_count)
    for line in notes:
        log.info(line)
    model = trainer.run(workdir, restart=overwrite, progress=progress)
    model = dataclasses.replace(model, notes=notes, source_digests=digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def trainer_for(
    config: ConfigDict, records: Records, schema: Schema | None = None
) -> Trainer[Model]:
    schema = schema or Schema.learn(records, config.min_count, config.label_bins)
    rows = schema.encode(records)
    plan = method_of(config).plan(config, schema, rows)
    names = [schema.items, [label.values for label in schema.labels]]
    return Trainer(
        presets=presets(),
        config=config,
        data_digest=digest_of(rows.sets.ids, rows.sets.offsets, rows.labels, names=names),
        phases=plan.phases,
        start=plan.start,
        export=lambda state: Model(config, schema, jax.device_get(plan.export(state))),
    )


def summary(records: Records, schema: Schema, floor: int) -> list[str]:
    """What was read and what is withheld, in words."""
    layout, rows = records.layout, schema.encode(records)
    total = len(records.sets)
    split = f", separated by {layout.separator!r}" if len(layout.separator) < 3 else ""
    how = f"{layout.kind} layout{split if layout.kind in ('list', 'baskets') else ''}"
    lines = [f"Read {total:,} sets of {len(records.names):,} distinct items ({how})."]
    used = {*layout.columns, *(records.names if layout.kind == "wide" else ())}
    if unused := [name for name in records.table.columns if name not in used]:
        lines.append(f"Columns left out: {', '.join(map(repr, unused))}. --label keeps one.")
    if floor == 1:
        return [*lines, "Nothing is withheld: this model can reveal what a single row holds."]
    rare = len(records.names) - len(schema.items)
    share = 1 - len(rows.sets.ids) / len(records.sets.ids)
    lines.append(
        f"Withheld {rare:,} items held by fewer than {floor} rows: {share:.1%} of all entries."
    )
    for label, places in zip(schema.labels, rows.labels.T, strict=True):
        hidden = numbered(records.table[label.name])[0][places == UNKNOWN]
        if label.edges is not None:
            lines.append(f"Binned the numbers of {label.name!r} in {len(label.edges) + 1}.")
        if len(hidden):
            lines.append(
                f"Withheld {len(np.unique(hidden)):,} values of {label.name!r} held by fewer "
                f"than {floor} rows: {len(hidden) / total:.1%} of the rows."
            )
    return lines
