"""The options that ask `fit` for differential privacy, and what it then tells the user."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import jax
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.cells import tidy
from cddgen.files.text import read_lines
from cddgen.records.labels import MISSING
from cddgen.records.records import Records
from cddgen.records.schema import MAX_ITEMS, Rows, Schema
from cddgen.records.summary import what_is_learnt
from cddgen.sets.methods.private import METHOD
from cddgen.settings import Fields

PRESET = "private"
type Vocabulary = StrPath | Sequence[str]


def is_private(config: ConfigDict) -> bool:
    return config.method == METHOD.name


def with_guarantee(
    preset: str,
    settings: Fields,
    epsilon: float | None,
    delta: float | None,
    vocabulary: Vocabulary | None,
) -> tuple[str, Fields]:
    """The preset and the settings that these options stand for."""
    if epsilon is None:
        if preset == PRESET or delta is not None or vocabulary is not None:
            raise UserError(
                "Differential privacy needs --epsilon. So do --delta, --vocabulary and the "
                f"preset {PRESET!r}."
            )
        return preset, settings
    if preset not in ("default", PRESET):
        raise UserError(f"--epsilon is for the default preset, and not for {preset!r}.")
    if jax.process_count() > 1:
        raise UserError("--epsilon trains on one host, because each would draw its own noise.")
    given = {"epsilon": epsilon, "public_vocabulary": vocabulary is not None}
    given |= {} if delta is None else {"delta": delta}
    if twice := given.keys() & settings.keys():
        raise UserError(f"{min(twice)} is given twice, as an option and as a config field.")
    return PRESET, {**settings, **given}


def read_vocabulary(source: Vocabulary) -> list[str]:
    lines = read_lines(Path(source)) if isinstance(source, str | os.PathLike) else source
    names = list(dict.fromkeys(filter(None, map(tidy, lines))))
    if not names:
        raise UserError("The vocabulary is empty. It lists the items that may appear, one a line.")
    if len(names) > MAX_ITEMS:
        raise UserError(f"The vocabulary has {len(names):,} items; the limit is {MAX_ITEMS:,}.")
    return names


def what_is_guaranteed(
    config: ConfigDict, records: Records, schema: Schema, rows: Rows
) -> Iterator[str]:
    """These notes count real records, so they are never saved."""
    yield from what_is_learnt(schema)
    if len(records.sets.ids):
        share = 1 - len(rows.sets.ids) / len(records.sets.ids)
        hint = "" if config.public_vocabulary else " A public --vocabulary keeps more."
        yield f"Kept {len(schema.items):,} items. The others are {share:.1%} of all entries.{hint}"
    for label in schema.labels:
        if list(label.values) == [MISSING]:
            yield f"No value of {label.name!r} stands out from the noise, so it will be empty."
    unit = "person" if records.layout.person else "record"
    yield (
        f"Differential privacy for each {unit}: epsilon {config.epsilon:g}, delta {config.delta:g}."
        + ("" if records.layout.person else " If anyone has several, give --person COL.")
    )
