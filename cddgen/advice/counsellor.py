"""Turns people's own words into answers: reads them, and asks the model."""

import functools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cddgen.advice.answer import Answer, ItemReading, TitleReading
from cddgen.advice.items import ItemReader
from cddgen.advice.queries import Queries
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.titles import TitleReader
from cddgen.files.atomic import StrPath
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import read_mapping
from cddgen.profiles.optional_models import Titles, Words, title_model, word_model
from cddgen.profiles.settings import with_changes
from cddgen.records.labels import UNKNOWN, Label
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.model import Labels, Model
from cddgen.sets.suggestions import adviser_for, suggestions


def title_label(schema: Schema) -> Label | None:
    """The label whose values are titles: `profession`, or else the first, unless it is binned."""
    named = [label for label in schema.labels if folded(label.name) == "profession"]
    label = next(iter(named or schema.labels), None)
    return label if label is not None and not label.binned else None


class Counsellor:
    """Loads what it needs once, and then answers any queries. The arguments are `suggest`'s."""

    def __init__(
        self,
        model: Model,
        *,
        method: str | None = None,
        titles: Titles = None,
        words: Words = None,
        mapping: Table | None = None,
        word_lists: StrPath | None = None,
        settings: Mapping[str, object] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.model, self.title_model = model, title_model(titles)
        self.settings = with_changes(AdviceSettings(), settings)
        self.lexicon = Lexicon(word_lists, self.settings.shortest_plural)
        self.edits = read_mapping(mapping, encoding)
        self.title_label = title_label(model.schema)
        self.item_reader = ItemReader(
            model.schema.items, self.edits.skill, word_model(words), self.lexicon, self.settings
        )
        self.adviser = adviser_for(model, method)

    @functools.cached_property
    def title_reader(self) -> TitleReader:
        values = self.title_label.values if self.title_label else ()
        return TitleReader(values, self.edits.title, self.title_model, self.lexicon, self.settings)

    def answers(
        self, queries: Queries, wanted: Labels = None, top: int = 10, progress: bool = False
    ) -> Iterator[Answer]:
        """An answer for each query. `wanted` labels take the place of each query's own."""
        read = functools.cache(self.item_reader.read)
        readings = [list(map(read, texts)) for texts in queries.texts]
        labels, titles = self._read_labels(queries, wanted or {})
        rows = Rows(self._held_items(readings), labels)
        suggested = suggestions(self.model.schema, self.adviser, rows, top, progress)
        for own, title, suggestion in zip(readings, titles, suggested, strict=True):
            yield Answer(readings=own, title=title, suggestion=suggestion)

    def _held_items(self, readings: Sequence[Sequence[ItemReading]]) -> Sets:
        held = [[item for reading in own for item in reading.items] for own in readings]
        return self.model.schema.item_sets(held)

    def _read_labels(
        self, queries: Queries, wanted: Mapping[str, object]
    ) -> tuple[np.ndarray, list[TitleReading | None]]:
        """Each query's labels as numbers, and how its title was read."""
        schema, count = self.model.schema, len(queries.texts)
        asked = {schema.find_label(name): tidy(value) for name, value in wanted.items()}
        numbers = np.full((count, len(schema.labels)), UNKNOWN, np.int32)
        titles: list[TitleReading | None] = [None] * count
        for column, label in enumerate(schema.labels):
            cells = [asked[column]] * count if column in asked else queries.labels.get(label.name)
            if not cells:
                continue
            if label is self.title_label:
                read = self._read_titles(label, cells)
                titles = [read.get(cell) for cell in cells]
                cells = [
                    title.value if title and title.value else cell
                    for cell, title in zip(cells, titles, strict=True)
                ]
            # A wanted value that the model lacks is an error. A query's own counts as not given.
            numbers[:, column] = label.find(cells[0]) if column in asked else label.encode(cells)
        return numbers, titles

    def _read_titles(self, label: Label, cells: Sequence[str]) -> dict[str, TitleReading]:
        others = sorted(set(cells) - {"", *label.values})
        values = self.title_reader.read(others) if others else {}
        return {typed: TitleReading(typed=typed, value=value) for typed, value in values.items()}
