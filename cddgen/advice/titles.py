"""Reads a free-text title as a value of a model's label."""

import collections
from collections.abc import Mapping, Sequence

from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import Spellings
from cddgen.files.cells import folded
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.professions import plain_title
from cddgen.titles.model import Model as TitleModel


class TitleReader:
    """`edits` are the titles' rows of a mapping."""

    def __init__(
        self,
        values: Sequence[str],
        edits: Mapping[str, str],
        model: TitleModel | None,
        lexicon: Lexicon,
        settings: AdviceSettings,
    ) -> None:
        self.edits, self.model, self.lexicon, self.settings = edits, model, lexicon, settings
        self.by_folded = {folded(value): value for value in values}
        plain = {value: plain_title(value, lexicon) for value in values}
        # Values such as "grade 1" and "grade 2" read alike, so neither can be meant loosely.
        uses = collections.Counter(plain.values())
        self.by_plain = {
            words: value for value, words in plain.items() if words and uses[words] == 1
        }
        self.spellings = Spellings(self.by_plain, lexicon, settings)

    def read(self, texts: Sequence[str]) -> dict[str, str | None]:
        """The value that each text stands for, or None."""
        found = {text: self._by_spelling(text) for text in texts}
        unread = [text for text, value in found.items() if value is None]
        if self.model and unread:
            coded = self.model.normalize(unread, top=self.settings.title_candidates)
            found |= zip(unread, map(self._likeliest_value, coded.to_dict("records")), strict=True)
        return found

    def _by_spelling(self, text: str) -> str | None:
        key = folded(text)
        if key in self.by_folded:
            return self.by_folded[key]
        if key in self.edits:
            return self.by_folded.get(folded(self.edits[key]))
        words = self.spellings.find(plain_title(text, self.lexicon))
        return self.by_plain[words] if words else None

    def _likeliest_value(self, coded: Mapping) -> str | None:
        """The likeliest of a title's occupations that is among the values."""
        for rank in range(1, self.settings.title_candidates + 1):
            # A small taxonomy has fewer occupations than were asked for.
            occupation = folded(coded.get(f"occupation_{rank}"))
            is_value = bool(occupation) and occupation in self.by_folded
            if is_value and coded[f"confidence_{rank}"] >= self.settings.least_title_confidence:
                return self.by_folded[occupation]
        return None
