"""Reads a person's own words as the items of a model."""

import functools
from collections.abc import Mapping, Sequence

from cddgen.advice.answer import ItemReading
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import SkillSpellings
from cddgen.files.cells import folded
from cddgen.profiles.compounds import parts_of
from cddgen.profiles.extraction import Extractor
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import JOINER, skill_name
from cddgen.profiles.splitting import Splitter
from cddgen.profiles.synonyms import with_aliases
from cddgen.words.model import Model as WordModel


class ItemReader:
    """`items` has the commonest first. `edits` are the skills' rows of a mapping."""

    def __init__(
        self,
        items: Sequence[str],
        edits: Mapping[str, str],
        word_model: WordModel | None,
        lexicon: Lexicon,
        settings: AdviceSettings,
    ) -> None:
        self.items, self.edits, self.word_model = items, edits, word_model
        self.lexicon, self.settings = lexicon, settings
        self.known = set(items)
        self.by_folded = {folded(item): item for item in reversed(items)}
        self.splitter = Splitter(lexicon, settings)

    # Queries that spell every item as the model does need neither of these.
    @functools.cached_property
    def spellings(self) -> SkillSpellings:
        return SkillSpellings(self.items, self.lexicon, self.settings, self.word_model)

    @functools.cached_property
    def extractor(self) -> Extractor:
        by_name = {skill_name(item): item for item in reversed(self.items) if skill_name(item)}
        return Extractor(with_aliases(by_name, self.lexicon) | by_name, self.lexicon, self.settings)

    def read(self, text: str) -> ItemReading:
        """The items that a name, a short list or a sentence stands for."""
        if text in self.known:
            return ItemReading(typed=text, items=[text])
        if items := self._named(text):
            return ItemReading(typed=text, items=items)

        field = self.splitter.split(text)
        items = self.extractor.find(field.prose) if field.prose else []
        unrecognized = []
        for entry in field.entries:
            if named := self._named(entry) or self._named_in_parts(entry):
                items += named
            else:
                unrecognized.append(entry)
        if not items:
            return ItemReading(typed=text, unrecognized=[text])
        return ItemReading(typed=text, items=list(dict.fromkeys(items)), unrecognized=unrecognized)

    def _named(self, text: str) -> list[str]:
        if (edited := self.edits.get(skill_name(text))) is not None:
            names = map(folded, edited.split(JOINER))
            return [self.by_folded[name] for name in names if name in self.by_folded]
        found = self.by_folded.get(folded(text)) or self.spellings.find(text)
        return [found] if found else []

    def _named_in_parts(self, entry: str) -> list[str]:
        """An entry such as "java/sql" is split only if every part is known."""
        items = []
        for part in parts_of(entry, self.lexicon):
            if not (named := self._named(part)):
                return []
            items += named
        return items
