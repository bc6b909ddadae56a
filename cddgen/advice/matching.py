"""Reads a person's own words as the items and labels of a model."""

from __future__ import annotations

import collections
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cddgen.files.cells import folded
from cddgen.profiles.extraction import Extractor
from cddgen.profiles.merging import alike, other_numbers
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.professions import plain_title
from cddgen.profiles.skills import COMPOUND, JOINER
from cddgen.profiles.slips import WORD, differing_words, is_slip
from cddgen.profiles.splitting import split_field

if TYPE_CHECKING:
    from cddgen import titles, words

SHORTEST_WITH_TWO_SLIPS = 10
TITLE_DEPTH = 5
LEAST_TITLE_CONFIDENCE = 0.02


class Spellings:
    """Finds which of `names` a text spells. Of two that are as near, the earlier is taken."""

    def __init__(self, names: Sequence[str], word_model: words.Model | None = None) -> None:
        self.word_model = word_model
        self.by_key: dict[str, str] = {}
        for name in names:
            self.by_key.setdefault(key_of(skill_name(name)), name)
        self.keys = list(self.by_key)

    def find(self, text: str) -> str | None:
        name = skill_name(text)
        if not (key := key_of(name)):
            return None
        for form in (key, *other_numbers(name, key)):
            if form in self.by_key:
                return self.by_key[form]
        near = process.extract(key, self.keys, scorer=OSA.distance, score_cutoff=2, limit=None)
        meant = (self.by_key[other] for other, _, _ in near)
        return next((own for own in meant if self._is_meant(name, skill_name(own))), None)

    def _is_meant(self, typed: str, name: str) -> bool:
        model, (odd, meant) = self.word_model, differing_words(typed, name)
        if model and model.knows(odd) and not alike(model, odd, meant):
            return False
        same_marks = WORD.sub("", key_of(typed)) == WORD.sub("", key_of(name))
        long = len(meant) >= SHORTEST_WITH_TWO_SLIPS and odd[:2] == meant[:2]
        return is_slip(typed, name, leeway=1) or (long and same_marks)


class Read(NamedTuple):
    items: list[str]
    unread: list[str]


class ItemReader:
    def __init__(
        self, items: Sequence[str], edits: Mapping[str, str], word_model: words.Model | None
    ) -> None:
        self.items, self.edits, self.word_model = items, edits, word_model
        self.by_case = {folded(item): item for item in reversed(items)}
        self.known = set(items)

    @functools.cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.items, self.word_model)

    @functools.cached_property
    def extractor(self) -> Extractor:
        return Extractor(
            {skill_name(item): item for item in reversed(self.items) if skill_name(item)}
        )

    def read(self, text: str) -> Read:
        """The items that a name, a short list or a sentence stands for."""
        if whole := [text] if text in self.known else self._named(text):
            return Read(whole, [])
        field, unread = split_field(text), []
        found = self.extractor.find(field.prose) if field.prose else []
        for entry in field.entries:
            parts = [self._named(part) for part in COMPOUND.split(entry)]
            items = self._named(entry) or ([n for own in parts for n in own] if all(parts) else [])
            found += items
            unread += [] if items else [entry]
        return Read(list(dict.fromkeys(found)), unread if found else [text])

    def _named(self, text: str) -> list[str]:
        if (edited := self.edits.get(skill_name(text))) is not None:
            names = (self.by_case.get(folded(name)) for name in edited.split(JOINER))
            return [name for name in names if name]
        found = self.by_case.get(folded(text)) or self.spellings.find(text)
        return [found] if found else []


class TitleReader:
    def __init__(
        self, values: Sequence[str], edits: Mapping[str, str], model: titles.Model | None
    ) -> None:
        self.edits, self.model = edits, model
        self.by_case = {folded(value): value for value in values}
        # Values such as "grade 1" and "grade 2" read alike, so neither can be meant loosely.
        uses = collections.Counter(plain := list(map(plain_title, values)))
        self.by_words = {p: v for p, v in zip(plain, values, strict=True) if p and uses[p] == 1}
        self.spellings = Spellings(list(self.by_words))

    def read(self, texts: Sequence[str]) -> dict[str, str | None]:
        """With a model, a title is the likeliest of its occupations that is among the values."""
        found = {text: self._spelt(text) for text in texts}
        if self.model and (rest := [text for text, value in found.items() if value is None]):
            for row in self.model.normalize(rest, top=TITLE_DEPTH).itertuples(index=False):
                answers = zip(row[2::3], row[3::3], strict=True)
                likely = (folded(name) for name, p in answers if p >= LEAST_TITLE_CONFIDENCE)
                found[row[0]] = next((self.by_case[n] for n in likely if n in self.by_case), None)
        return found

    def _spelt(self, text: str) -> str | None:
        key = folded(text)
        if key in self.by_case or key in self.edits:
            return self.by_case.get(key) or self.by_case.get(folded(self.edits.get(key)))
        return self.by_words.get(self.spellings.find(plain_title(text)) or "")
