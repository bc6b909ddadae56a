"""Made-up cells for each column, drawn from noisy counts. The schema is learnt from these.

A cell that few people share is described more and more roughly, until enough of them do:
"1234.56" becomes "123#.##" and then "12##.##", and a date becomes a stretch of days.
"""

import collections
import functools
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Int

from cddgen.files.cells import numbered
from cddgen.records.inference import TIMES, Tally, find_date_format
from cddgen.records.labels import DAY, HOUR
from cddgen.records.sets import Sets
from cddgen.records.styles import DateStyle
from cddgen.sets.methods.private import releases
from cddgen.sets.methods.private.budget import VALUE_ROUNDS, Budget

# For each round after the first, which takes cells as they are.
DIGITS = (3, 2, 1)
DATE_SPANS, TIME_SPANS = (16 * DAY, 128 * DAY, 1024 * DAY), (HOUR, 3 * HOUR, 6 * HOUR)
ONE_NUMBER = re.compile(r"\D{0,4}[0-9][0-9.,]*\D{0,8}")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE_LIKE = re.compile(rf"(?:[0-9]|[ ,./:+tz-]|{MONTH}|[ap]m|utc){{4,40}}", re.IGNORECASE)
# By their length, digits that are valid in any place of a date.
ANY_DIGITS = {4: "2011", 6: "201111", 8: "20111111", 14: "20111111111111"}
MOST_CELLS = 50_000
CLEAR_COUNT = 3  # In standard deviations.


class Exact(NamedTuple):
    text: str

    def cells(self, count: int, rng: np.random.Generator) -> list[str]:
        return [self.text] * count


class Digits(NamedTuple):
    """The numbers that begin with `start`, and go on as `rest` does with any digits."""

    start: str
    rest: str

    def cells(self, count: int, rng: np.random.Generator) -> list[str]:
        pattern = self.rest.replace("%", "%%").replace("0", "%d")
        digits = rng.integers(10, size=(count, self.rest.count("0")))
        return [self.start + pattern % tuple(row) for row in digits.tolist()]


class Stretch(NamedTuple):
    """The times from `start` on, for `span` seconds."""

    format: str
    start: float
    span: int

    def cells(self, count: int, rng: np.random.Generator) -> list[str]:
        seconds = self.start + rng.integers(self.span, size=count)
        return DateStyle(zone="+00:00" if "%z" in self.format else "").spell(seconds, self.format)


type Description = Exact | Digits | Stretch


class StandIns(NamedTuple):
    """`withheld` counts the people whose cells no description covers."""

    exact: list[str]
    rough: list[str]
    withheld: int


@functools.cache
def formats_of_shape(shape: str) -> set[str]:
    day_first = re.sub(r"^11(?![0-9])", "13", shape)
    found = (find_date_format(Tally.of([text]), TIMES) for text in (shape, day_first))
    return {date_format for date_format in found if date_format}


def formats_of(text: str) -> list[str]:
    """The formats that a cell may be in. No other cell has a say in it."""
    if not DATE_LIKE.fullmatch(text):
        return []
    shape = re.sub("[0-9]+", lambda run: ANY_DIGITS.get(len(run[0]), "11"), text)
    return sorted(formats_of_shape(shape))


def voted_formats(
    columns: Sequence[tuple[np.ndarray, list[str]]], budget: Budget, floor: int
) -> list[str | None]:
    """For each column, the date format that reads the most cells, if it reads enough."""
    ballots, choices = [Sets.empty(len(columns[0][0]))], []
    for column, (places, texts) in enumerate(columns):
        by_text, formats = Sets.numbering(list(map(formats_of, texts)))
        is_read = np.zeros(len(by_text.ids), bool)
        for place, date_format in enumerate(formats):
            entries = by_text.ids == place
            own = [texts[row] for row in by_text.rows[entries]]
            is_read[entries] = np.isfinite(DateStyle().read(own, date_format))
        ballots.append(by_text.keep(is_read).take(places))
        choices += [(column, date_format) for date_format in formats]
    held = functools.reduce(Sets.beside, ballots)
    votes = releases.noisy_union(held, budget, "date formats", floor)
    winners = dict(choices[place] for place in np.argsort(votes) if votes[place])
    return [winners.get(column) for column in range(len(columns))]


def roughly(text: str, digits: int) -> Exact | Digits:
    kept = re.match(rf"[^1-9]*(?:[0-9]\D*){{{digits}}}(?=[0-9])", text)
    if not (kept and ONE_NUMBER.fullmatch(text)):
        return Exact(text)
    return Digits(kept[0], re.sub("[0-9]", "0", text[kept.end() :]))


def descriptions(texts: Sequence[str], date_format: str | None, round_: int) -> list[Description]:
    if round_ == 0:
        return list(map(Exact, texts))
    described: list[Description] = [roughly(text, DIGITS[round_ - 1]) for text in texts]
    if date_format:
        span = (TIME_SPANS if date_format in TIMES else DATE_SPANS)[round_ - 1]
        starts = DateStyle().read(texts, date_format) // span * span
        for place in np.flatnonzero(np.isfinite(starts)):
            described[place] = Stretch(date_format, float(starts[place]), span)
    return described


def find_descriptions(
    columns: Sequence[tuple[np.ndarray, list[str]]], budget: Budget, floor: int
) -> tuple[list[list[Description]], Int[np.ndarray, "people columns"]]:
    """The descriptions that enough people share, and each cell's place among them, or -1."""
    formats = voted_formats(columns, budget, floor)
    found: list[list[Description]] = [[] for _ in columns]
    covers = [np.full(len(texts), -1) for _, texts in columns]
    for round_ in range(VALUE_ROUNDS):
        ids: dict[tuple[int, Description], int] = collections.defaultdict(
            itertools.count().__next__
        )
        by_text = [
            np.array([ids[column, own] for own in descriptions(texts, formats[column], round_)])
            for column, (_, texts) in enumerate(columns)
        ]
        open_cells = [
            np.where(cover < 0, own, len(ids))[places]
            for cover, own, (places, _) in zip(covers, by_text, columns, strict=True)
        ]
        held = Sets.from_padded(np.column_stack(open_cells), len(ids))
        weights = releases.noisy_union(held, budget, "values", floor)
        described, new_places = list(ids), np.full(len(ids), -1)
        for id_ in np.argsort(-weights)[: np.count_nonzero(weights)]:
            column, description = described[id_]
            new_places[id_] = len(found[column])
            found[column].append(description)
        covers = [
            np.where(cover < 0, new_places[own], cover)
            for cover, own in zip(covers, by_text, strict=True)
        ]
    cells = [cover[places] for cover, (places, _) in zip(covers, columns, strict=True)]
    return found, np.column_stack(cells)


def stand_ins(cells: Sequence[pd.Series], budget: Budget, floor: int) -> list[StandIns]:
    """Each column of `cells` has one cell for each person."""
    found, places = find_descriptions(list(map(numbered, cells)), budget, floor)
    widths = [1 + len(own) for own in found]
    counts, deviation = releases.noisy_histograms(
        1 + places, widths, budget.noise("shares of values")
    )
    rng, columns = np.random.default_rng(), []
    for described, own in zip(found, counts, strict=True):
        scale = MOST_CELLS / max(own.sum(), MOST_CELLS)
        withheld, *sizes = np.maximum(scale * own, floor).astype(int).tolist()
        exact: list[str] = []
        rough: list[str] = []
        for description, size in zip(described, sizes, strict=True):
            (exact if isinstance(description, Exact) else rough).extend(
                description.cells(size, rng)
            )
        columns.append(StandIns(exact, rough, withheld if own[0] > CLEAR_COUNT * deviation else 0))
    return columns
