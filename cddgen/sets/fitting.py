"""From a file or a DataFrame of sets to a model."""

import dataclasses
import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import jax
from jaxtyping import PyTree
from ml_collections import ConfigDict

from cddgen.files.atomic import StrPath, source_digests
from cddgen.records.options import ReadArguments, ReadOptions
from cddgen.records.reader import Data, read_sets
from cddgen.records.records import Records
from cddgen.records.schema import Rows, Schema
from cddgen.records.summary import what_is_kept, what_was_read
from cddgen.sets.holding_out import Split
from cddgen.sets.methods.private.guarantee import (
    Vocabulary,
    is_private,
    read_vocabulary,
    what_is_guaranteed,
    with_guarantee,
)
from cddgen.sets.methods.registry import method_of, presets
from cddgen.sets.methods.shared_fields import missing_markers
from cddgen.sets.model import Model
from cddgen.sets.schemas import learn_schema
from cddgen.settings import override
from cddgen.training import devices, store
from cddgen.training.run_record import digest_of, run_version
from cddgen.training.trainer import Trainer

NO_RULES = "This preset keeps no rules between columns, such as an end after its start."
log = logging.getLogger("cddgen")


def fit(
    data: Data | Split,
    *,
    never: Sequence[Sequence[str]] = (),
    epsilon: float | None = None,
    delta: float | None = None,
    vocabulary: Vocabulary | None = None,
    preset: str = "default",
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: StrPath | None = None,
    workdir: StrPath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **reading: Unpack[ReadArguments],
) -> Model:
    """Learns a generator from a file, a DataFrame, a matrix or a list of baskets.

    Args:
        data: The sets, in any layout of docs/files.md. "-" is standard input.
        never: Pairs that no sampled row holds, such as ("sex=M", "codes=O80").
        epsilon: Learn with this differential privacy for each person. Lower is safer.
        delta: The slack of that guarantee. It is 1e-6 unless set.
        vocabulary: With `epsilon`, the items that may appear, or a file with one a line.
            It must be public knowledge.
        preset: `default`, `paper`, `medgan` or `independent`.
        seed: One seed gives one model, but for the noise of `epsilon`. It is 0 unless set.
        settings: Changes to the preset's fields.
        out: A folder to save the model in.
        workdir: A folder for checkpoints and metrics, from which the same call resumes.
            It is `out` with ".run" added, unless set. With neither, nothing is written.
        overwrite: Replace a model in `out`, and a run in `workdir` that differs from this one.
        progress: Show progress on standard error.

    Keyword Args:
        items: The column that holds the items. "DX1,DX2,DX3" or "DX*" is one list that is
            spread over several columns. A sequence names several lists.
        all_columns: Learn every column but ids and free text, and work out each one's type.
        id: The column that tells which rows are one set, or several that do so together.
        person: The column that tells whose record it is. What too few people hold is withheld.
        labels: Columns to generate with the items, and to condition on.
        quantity: The column of a long table that says how many. Zero means absent.
        types: By column, `category`, `number`, `date` or `list`, in place of what is inferred.
        names: The items that the columns of a NumPy or SciPy matrix stand for.
        layout: `list`, `long`, `wide` or `baskets`, where the data is ambiguous.
        separator: What is between the items of a cell or of a basket.
        header: False if the first row is data. Columns are then named "1", "2" and so on.
        delimiter: What is between the columns of a text file.
        encoding: That of a text file, if not UTF-8, UTF-16 or Windows-1252.
        sheet: The sheet of a workbook, if several hold data.
        keep_case: Keep items apart that differ only in letter case.
    """
    options = ReadOptions(**reading)
    if options.keep_case:
        settings = {**(settings or {}), "keep_case": True}
    preset, settings = with_guarantee(preset, settings or {}, epsilon, delta, vocabulary)
    workdir = store.workdir_for(out, workdir, overwrite)
    config = presets().config(preset, settings, seed, run_version(workdir, overwrite))
    public_items = None if vocabulary is None else read_vocabulary(vocabulary)
    options = options.but(
        # One person could tip which spelling is the commonest, so a private fit merges them later.
        keep_case=config.keep_case or is_private(config),
        missing=missing_markers(config),
        infer_people=config.infer_people,
    )
    source = data.whole if isinstance(data, Split) else data
    records = read_sets(source, options)
    if isinstance(data, Split):
        records = data.hold_out(records, config.seed, private=is_private(config))
    digests = [] if is_private(config) else source_digests(source)
    trainer, kept = prepare(config, records, never, public_items, workdir)
    notes = [*what_was_read(records), *kept]
    for line in notes:
        log.info(line)
    model = trainer.run(workdir, restart=overwrite, progress=progress)
    model = dataclasses.replace(model, notes=notes, source_digests=digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def trainer_for(config: ConfigDict, records: Records) -> Trainer[Model]:
    """For experiments, which read their data once and train several methods on it."""
    return prepare(config, records)[0]


def prepare(
    config: ConfigDict,
    records: Records,
    never: Sequence[Sequence[str]] = (),
    vocabulary: Sequence[str] | None = None,
    workdir: Path | None = None,
) -> tuple[Trainer[Model], Iterator[str]]:
    """Learns the schema. Returns a trainer, and notes on what the schema keeps."""
    if not is_private(config):
        schema = learn_schema(config, records, never)
        rows = schema.encode(records)
        kept = what_is_kept(records, schema, rows, config.min_count)
        if len(schema.labels) > 1 and not method_of(config).draws_each_label:
            kept = itertools.chain(kept, [NO_RULES])
        return trainer_on(config, schema, rows), kept

    from cddgen.sets.methods.private import resuming  # It needs the extra "private".

    found, save = resuming.survey_once(config, records, vocabulary, never, workdir)
    config = override(config, {"people": found.people, "largest_size": found.largest_size})
    rows = found.schema.encode(records)
    trainer = trainer_on(config, found.schema, rows)

    def start() -> PyTree:
        save()  # Only now is the run's folder known to be ours.
        return trainer.start()

    kept = what_is_guaranteed(config, records, found.schema, rows)
    return dataclasses.replace(trainer, start=start), kept


def trainer_on(config: ConfigDict, schema: Schema, rows: Rows) -> Trainer[Model]:
    plan = method_of(config).plan(config, schema, rows)
    names = [schema.items, [label.values for label in schema.labels]]
    arrays = [rows.sets.ids, rows.sets.offsets, rows.labels]
    if rows.people is not None:
        arrays.append(rows.people)
    return Trainer(
        presets=presets(),
        config=config,
        data_digest=digest_of(*arrays, names=names),
        phases=plan.phases,
        start=plan.start,
        export=lambda state: Model(config, schema, jax.device_get(plan.export(state))),
    )
