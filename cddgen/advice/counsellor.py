"""Turns people's own words into answers: reads them, and asks the model."""

import dataclasses
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cddgen.advice.answer import Answer, Occupation, Reading, TitleReading, Understood
from cddgen.advice.career_change import CareerChangeAdviser
from cddgen.advice.english import English
from cddgen.advice.items import ItemReader
from cddgen.advice.mentions import MentionFinder
from cddgen.advice.onet import Onet
from cddgen.advice.queries import Queries
from cddgen.advice.screening import Screen
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.titles import TitleReader
from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import read_mapping
from cddgen.profiles.optional_models import Titles, Words, title_model, word_model
from cddgen.profiles.settings import with_changes
from cddgen.records.labels import UNKNOWN, Label
from cddgen.records.schema import Rows, Schema
from cddgen.sets.model import Labels, Model
from cddgen.sets.suggestions import Suggestion, adviser_for, suggestions

SPARE_CANDIDATES = 25  # These take the places of the items that are screened out.


def title_label(schema: Schema) -> Label | None:
    """The label whose values are titles: `profession`, or else the first, unless it is binned."""
    named = [label for label in schema.labels if folded(label.name) == "profession"]
    label = next(iter(named or schema.labels), None)
    return label if label is not None and not label.binned else None


def own_names(schema: Schema) -> dict[str, str]:
    """Each item's name without that of its list."""
    names = (name for column in schema.item_lists for name in column.values)
    return dict(zip(schema.items, names, strict=True))


def items_by_name(names: Mapping[str, str]) -> dict[str, str]:
    """A name without its list's stands for the first list that has it."""
    items: dict[str, str] = {}
    for item, name in names.items():
        items.setdefault(name, item)
    return items | {item: item for item in names}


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
        onet: StrPath | None = None,
        word_lists: StrPath | None = None,
        settings: Mapping[str, object] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.model, self.title_model = model, title_model(titles)
        self.settings = with_changes(AdviceSettings(), settings)
        self.lexicon = Lexicon(word_lists, self.settings.shortest_plural)
        self.edits = read_mapping(mapping, encoding)
        self.onet = None if onet is None else Onet(onet, self.lexicon, self.settings)
        self.title_label = title_label(model.schema)
        self.professions = self.title_label.values if self.title_label else ()
        self.names = own_names(model.schema)
        self.finder = MentionFinder(
            items_by_name(self.names),
            self.edits.skill,
            word_model(words),
            self.lexicon,
            English(word_lists),
            self.settings,
        )
        self.item_reader = ItemReader(self.finder)
        self.screen = Screen(self.finder, self.names, self.professions)
        self.adviser = adviser_for(model, method)
        if self.title_label:
            column = model.schema.find_label(self.title_label.name)
            least = self.settings.least_goal_probability
            self.adviser = CareerChangeAdviser(self.adviser, column, least)

    @functools.cached_property
    def title_reader(self) -> TitleReader:
        return TitleReader(
            self.professions,
            self.edits.title,
            self.title_model,
            self.lexicon,
            self.settings,
            self.onet,
        )

    def read(self, people: Sequence[Sequence[str]]) -> list[Reading]:
        """What each person's texts say."""
        read, parts = functools.cache(self.item_reader.read), self.item_reader.independent_parts
        return [
            Reading.joining([read(part) for text in texts for part in parts(text)])
            for texts in people
        ]

    def answers(
        self, queries: Queries, wanted: Labels = None, top: int = 10, progress: bool = False
    ) -> Iterator[Answer]:
        """An answer for each query. `wanted` labels take the place of each query's own."""
        labels, titles = self._read_labels(queries, wanted or {})
        return self.answers_to(self.read(queries.texts), titles, labels, top, progress)

    def answers_to(
        self,
        readings: Sequence[Reading],
        titles: Sequence[TitleReading | None],
        labels: np.ndarray | None = None,
        top: int = 10,
        progress: bool = False,
    ) -> Iterator[Answer]:
        """`labels` are the numbers of the other labels. Without a title, one in the text counts."""
        if top < 1:
            raise UserError(f"Ask for one suggestion or more, not {top}.")
        titles = self._with_titles_in_text(readings, titles)
        rows = self.rows([own.held for own in readings], titles, labels)
        suggested = suggestions(
            self.model.schema, self.adviser, rows, top + SPARE_CANDIDATES, progress
        )
        has_labels = (rows.labels != UNKNOWN).any(axis=1).tolist()
        for reading, title, suggestion, has_label in zip(
            readings, titles, suggested, has_labels, strict=True
        ):
            # A query that names nothing asks what is usual. One that is not understood does not.
            if reading.names and not reading.held:
                items = suggestion.items if has_label else []
                suggestion = Suggestion(items=items, labels={own: [] for own in suggestion.labels})
            occupation = self._occupation(title, reading, top)
            yield Answer(
                reading=without_title(reading, title),
                understood=self._understood(reading),
                title=title,
                suggestion=self._screened(suggestion, reading, title, 0 if occupation else top),
                occupation=occupation,
            )

    def rows(
        self,
        held: Sequence[Sequence[str]],
        titles: Sequence[TitleReading | None] = (),
        labels: np.ndarray | None = None,
    ) -> Rows:
        """People as the model takes them."""
        schema = self.model.schema
        if labels is None:
            labels = np.full((len(held), len(schema.labels)), UNKNOWN, np.int32)
        if self.title_label and (known := [n for n, own in enumerate(titles) if own and own.value]):
            values = [own.value for own in titles if own and own.value]
            column = schema.find_label(self.title_label.name)
            labels[known, column] = self.title_label.encode(values)
        return Rows(schema.item_sets(held), labels)

    def _understood(self, reading: Reading) -> Understood:
        held = len(reading.held)
        if not held:
            return "nothing"
        is_little = held < self.settings.fewest_skills or held < len(reading.unrecognized)
        return "little" if is_little else "enough"

    def _screened(
        self, suggestion: Suggestion, reading: Reading, title: TitleReading | None, top: int
    ) -> Suggestion:
        profession = (title.value or title.typed) if title else ""
        kept = self.screen.worth_naming(suggestion.items, reading.held, profession)
        return dataclasses.replace(suggestion, items=list(itertools.islice(kept, top)))

    def _occupation(
        self, title: TitleReading | None, reading: Reading, top: int
    ) -> Occupation | None:
        if not (self.onet and title and title.code):
            return None
        concept = self.finder.spellings.concept
        held = [*map(self.names.__getitem__, reading.held), *reading.unrecognized]
        return self.onet.occupation(title.code, top, set(map(concept, held)), concept)

    def _with_titles_in_text(
        self, readings: Sequence[Reading], titles: Sequence[TitleReading | None]
    ) -> list[TitleReading | None]:
        """A goal counts even if it is not known. A job counts only if it is."""
        untitled = [own for own, title in zip(readings, titles, strict=True) if title is None]
        if not any(own.goals or own.jobs for own in untitled):
            return list(titles)
        read = self.title_reader.read
        goals = read(sorted({goal for own in untitled for goal in own.goals}))
        jobs = read(sorted({job for own in untitled for job in own.jobs}), loosely=False)

        def in_text(reading: Reading) -> TitleReading | None:
            wanted = [goals[own] for own in reading.goals]
            found = wanted or [jobs[own] for own in reading.jobs]
            return next((own for own in found if own.value or own.code), next(iter(wanted), None))

        return [title or in_text(own) for own, title in zip(readings, titles, strict=True)]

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
                titles = self._read_titles(cells)
                if titles[0] and (titles[0].value or titles[0].code) and column in asked:
                    continue
            # A wanted value that the model lacks is an error. A query's own counts as not given.
            numbers[:, column] = label.find(cells[0]) if column in asked else label.encode(cells)
        return numbers, titles

    def _read_titles(self, cells: Sequence[str]) -> list[TitleReading | None]:
        read = {own: TitleReading(typed=own, value=own) for own in self.professions if own}
        if others := sorted(set(cells) - {"", *read}):
            read |= self.title_reader.read(others)
        return [read.get(cell) for cell in cells]


def without_title(reading: Reading, title: TitleReading | None) -> Reading:
    """The words that named a known profession were recognized, though not as a skill."""
    if title is None or not (title.value or title.code):
        return reading
    names = [own for own in reading.names if own.item or title.typed not in own.typed]
    return dataclasses.replace(reading, names=names)
