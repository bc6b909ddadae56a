"""A fitted generator of sets: saving, loading and sampling."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.cells import as_text, find_name, values_of
from cddgen.files.table_writer import holds_lists, write_tables
from cddgen.progress import progress_bar
from cddgen.records.labels import UNKNOWN, Number
from cddgen.records.layouts import Layout
from cddgen.records.records import Records
from cddgen.records.schema import Rows, Schema
from cddgen.records.tabulator import Tabulator
from cddgen.sets.methods.method import BLOCK, Request, Sampler
from cddgen.sets.methods.registry import method_of, presets
from cddgen.settings import SEED_LIMIT
from cddgen.training import store

KIND = "sets"
TABLE_CELLS = 2**22  # Wide tables and long sets come in parts of about this many cells.
Labels = Mapping[str, object] | None


@dataclasses.dataclass(frozen=True)
class Model:
    """What `fit` returns and `load` reads.

    Attributes:
        config: The resolved settings.
        schema: The layout, items and labels.
        source_digests: Digests of the training file, by which `write` avoids replacing it.
        notes: What `fit` read and withheld. They are not saved: they can tell of single rows.
    """

    config: ConfigDict = dataclasses.field(repr=False)
    schema: Schema = dataclasses.field(repr=False)
    arrays: dict = dataclasses.field(repr=False)
    source_digests: Sequence[str] = ()
    notes: Sequence[str] = ()

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the model to a folder. An earlier model is replaced only with `overwrite`."""
        description = {
            "config": self.config.to_dict(),
            "source_digests": self.source_digests,
            "schema": self.schema.to_json(),
        }
        store.save(Path(path), KIND, description, self.arrays, overwrite=overwrite)

    @functools.cached_property
    def sampler(self) -> Sampler:
        return method_of(self.config).sampler(self.config, self.schema, self.arrays)

    def sample(
        self, rows: int, *, labels: Labels = None, given: Sequence[str] = (), seed: int = 0
    ) -> pd.DataFrame:
        """Draws `rows` sets in the layout that `fit` read. Each holds `labels` and `given`."""
        batches = self.batches(rows, labels=labels, given=given, seed=seed)
        return pd.concat(batches, ignore_index=True)

    def batches(
        self, rows: int, *, labels: Labels = None, given: Sequence[str] = (), seed: int = 0
    ) -> Iterator[pd.DataFrame]:
        """The rows of `sample`, a batch at a time, in constant memory."""
        blocks = self.draw(rows, labels=labels, given=given, seed=seed)
        return map(with_python_lists, self._tables(blocks, self.schema.layout, labels or {}))

    def write(
        self,
        path: StrPath | None,
        rows: int,
        *,
        labels: Labels = None,
        given: Sequence[str] = (),
        seed: int = 0,
        overwrite: bool = False,
        progress: bool = False,
    ) -> None:
        """Streams the rows of `sample` to a file, or to standard output if `path` is None."""
        out, layout = None if path is None else Path(path), self.schema.layout
        store.require_writable(out, (), self.source_digests, overwrite)
        blocks = self.draw(rows, labels=labels, given=given, seed=seed, progress=progress)
        if not holds_lists(out):
            layout = layout.as_text(self.schema.items)
        write_tables(
            self._tables(blocks, layout, labels or {}),
            out,
            header=layout.header,
            basket_separator=layout.separator if layout.kind == "baskets" else None,
        )

    def records(self, rows: int, *, seed: int = 0) -> Records:
        """The rows of `sample` as the readers would give them, for scoring."""
        drawn, schema = Rows.stack(list(self.draw(rows, seed=seed))), self.schema
        columns = {
            label.name: np.array(label.values)[places]
            for label, places in zip(schema.labels, drawn.labels.T, strict=True)
        }
        table = pd.DataFrame(columns, index=pd.RangeIndex(rows))
        return Records(sets=drawn.sets, names=list(schema.items), table=table, layout=schema.layout)

    def draw(
        self,
        rows: int,
        *,
        labels: Labels = None,
        given: Sequence[str] = (),
        seed: int = 0,
        progress: bool = False,
    ) -> Iterator[Rows]:
        """The rows of `sample` as ids into `schema`, a block at a time."""
        if rows < 1:
            raise UserError(f"Ask for one row or more, not {rows}.")
        if not 0 <= seed < SEED_LIMIT:
            raise UserError(f"The seed must be from 0 to {SEED_LIMIT - 1}, not {seed}.")
        names = [given] if isinstance(given, str) else given
        ids = sorted({find_name("item", name, self.schema.items) for name in names})
        request = Request(np.array(ids, np.int32), self.wanted_labels(labels), seed)
        room = len(self.schema.layout.spread)
        if 0 < room < len(ids):
            raise UserError(f"A row has {room} columns for items, but {len(ids)} items are given.")

        def blocks() -> Iterator[Rows]:
            with progress_bar(total=rows, unit=" rows", delay=2, shown=progress) as bar:
                for block, first in enumerate(range(0, rows, BLOCK)):
                    drawn = self.sampler.draw(request, block, min(BLOCK, rows - first))
                    bar.update(len(drawn.sets))
                    yield within_room(drawn, room, request, block) if room else drawn

        return blocks()

    def wanted_labels(self, labels: Labels) -> np.ndarray:
        """The place of each wanted value in its column, and UNKNOWN for the other columns."""
        wanted = np.full(len(self.schema.labels), UNKNOWN, np.int32)
        for name, value in (labels or {}).items():
            column = self.schema.find_label(name)
            wanted[column] = self.schema.labels[column].find(value)
        return wanted

    def _label_columns(
        self, tabulator: Tabulator, wanted: Mapping[str, object]
    ) -> dict[str, pd.Series]:
        """What is written for each value of each label."""
        values = {label.name: list(label.values) for label in self.schema.labels}
        for name, value in wanted.items():
            label = self.schema.labels[self.schema.find_label(name)]
            place = label.find(value)
            if isinstance(label, Number) and label.edges is not None and place <= len(label.edges):
                # A row holds the number that was asked for, not the one that stands for its bin.
                values[label.name][place] = as_text(value)
        return {name: tabulator.typed(name, texts) for name, texts in values.items()}

    def _tables(
        self, blocks: Iterator[Rows], layout: Layout, wanted: Mapping[str, object]
    ) -> Iterator[pd.DataFrame]:
        tabulator = Tabulator(layout, self.schema.items, self.schema.item_list.wide_order)
        columns = self._label_columns(tabulator, wanted)
        next_id = 1
        for block in blocks:
            count = len(block.sets)
            width = len(tabulator.order) if layout.kind == "wide" else block.sets.sizes.mean()
            step = max(int(TABLE_CELLS / max(width, 1)), 1)
            for first in range(0, count, step):
                part = block.take(np.arange(first, min(first + step, count)))
                labels = {
                    name: column.take(places).reset_index(drop=True)
                    for (name, column), places in zip(columns.items(), part.labels.T, strict=True)
                }
                yield tabulator.table(part.sets, labels, next_id)
                next_id += len(part.sets)


def within_room(rows: Rows, room: int, request: Request, block: int) -> Rows:
    """Coin flips can make a set longer than any real one, and so than its columns can hold."""
    priorities = np.random.default_rng([request.seed, block, room]).random(len(rows.sets.ids))
    priorities[np.isin(rows.sets.ids, request.items)] = 1
    return Rows(rows.sets.capped(room, priorities), rows.labels)


def with_python_lists(table: pd.DataFrame) -> pd.DataFrame:
    """Arrow's lists suit the writers, but pandas' own methods expect Python's."""
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.ArrowDtype):
            table[name] = pd.Series(values_of(table[name]), dtype=object)
    return table


def load(path: StrPath) -> Model:
    """Reads a saved model."""
    with store.opened(Path(path), KIND) as (about, arrays):
        config = presets().migrated(about["config"], about["format_version"])
        schema = Schema.from_json(about["schema"], about["format_version"])
        return Model(config, schema, arrays, about["source_digests"])
