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
from cddgen.files.cells import values_of
from cddgen.files.table_writer import holds_lists, write_tables
from cddgen.progress import progress_bar
from cddgen.records.conditions import conditions_of
from cddgen.records.label_cells import label_cells, label_texts, with_wanted_numbers
from cddgen.records.layouts import Layout
from cddgen.records.records import Records
from cddgen.records.rule_texts import described
from cddgen.records.schema import Rows, Schema
from cddgen.records.tabulator import Tabulator
from cddgen.sets.methods.method import BLOCK, Sampler
from cddgen.sets.methods.registry import method_of, presets
from cddgen.sets.requests import completed, request_for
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

    @property
    def rules(self) -> list[str]:
        """What holds in every sampled row, in words."""
        return [described(self.schema, rule) for rule in self.schema.rules]

    def sample(
        self, rows: int, *, labels: Labels = None, given: Sequence[str] = (), seed: int = 0
    ) -> pd.DataFrame:
        """Draws `rows` records in the layout that `fit` read. Each holds `labels` and `given`.

        A label's value can be a range, as "30..40", "30.." or (30, 40). Among several lists, an
        item is given as "COLUMN=item".
        """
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
        if self.config.get("epsilon") and out and out.is_file() and not overwrite:
            raise UserError(
                f"{out} exists, and a private model cannot tell if it is the training data. "
                "Choose another file, or give --overwrite."
            )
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
        return Records(
            sets=drawn.sets,
            names=list(schema.items),
            table=pd.DataFrame(label_texts(schema, drawn), index=pd.RangeIndex(rows)),
            layout=schema.layout,
            list_sizes=schema.list_sizes,
        )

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
        request = request_for(self.schema, method_of(self.config), labels or {}, given, seed)

        def blocks() -> Iterator[Rows]:
            with progress_bar(total=rows, unit=" rows", delay=2, shown=progress) as bar:
                for block, first in enumerate(range(0, rows, BLOCK)):
                    drawn = self.sampler.draw(request, block, min(BLOCK, rows - first))
                    bar.update(len(drawn.sets))
                    yield completed(self.schema, drawn, request, block)

        return blocks()

    def _tables(
        self, blocks: Iterator[Rows], layout: Layout, wanted: Mapping[str, object]
    ) -> Iterator[pd.DataFrame]:
        conditions = conditions_of(self.schema, wanted)
        schema = with_wanted_numbers(self.schema, wanted, conditions)
        tabulator, next_id = Tabulator(layout, schema), 1
        flags = sum(len(column.wide_order) for column in schema.item_lists)
        for block in blocks:
            count = len(block.sets)
            step = max(int(TABLE_CELLS / max(flags or block.sets.sizes.mean(), 1)), 1)
            for first in range(0, count, step):
                part = block.take(np.arange(first, min(first + step, count)))
                yield tabulator.table(part.sets, label_cells(schema, part, conditions), next_id)
                next_id += len(part.sets)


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
