"""Finds which of a model's names a person has typed."""

import functools
from collections.abc import Iterable, Iterator

from cddgen.advice.settings import AdviceSettings
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import other_numbers
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.typos import differing_words, is_typo, mean_alike, same_digits_and_marks
from cddgen.text.typos import TypoIndex
from cddgen.words.model import Model as WordModel


class Spellings:
    """Of two `names` that are as near to a text, the earlier is taken."""

    def __init__(
        self,
        names: Iterable[str],
        lexicon: Lexicon,
        settings: AdviceSettings,
        word_model: WordModel | None = None,
    ) -> None:
        self.lexicon, self.settings, self.word_model = lexicon, settings, word_model
        self.by_key: dict[str, str] = {}
        for name in names:
            self.by_key.setdefault(key_of(skill_name(name)), name)

    @functools.cached_property
    def index(self) -> TypoIndex:
        return TypoIndex(self.by_key)

    def find(self, text: str) -> str | None:
        typed = skill_name(text)
        if not key_of(typed):
            return None
        for key in (key_of(typed), *other_numbers(typed, self.lexicon, self.settings)):
            if key in self.by_key:
                return self.by_key[key]
        for name in self._mistyped_as(typed):
            if not self._is_another_word(typed, skill_name(name)):
                return name
        return None

    def _mistyped_as(self, typed: str) -> Iterator[str]:
        for key, edit in self.index.one_edit_from(key_of(typed)):
            meant = skill_name(self.by_key[key])
            believable = is_typo(typed, meant, edit, self.settings, lenient=True)
            if believable or self._is_long_enough(typed, meant):
                yield self.by_key[key]
        for key in self.index.two_edits_from(key_of(typed)):
            if self._is_long_enough(typed, skill_name(self.by_key[key])):
                yield self.by_key[key]

    def _is_long_enough(self, typed: str, meant: str) -> bool:
        """A long word that starts right is known through any two typos."""
        typed_word, meant_word = differing_words(typed, meant)
        return (
            len(meant_word) >= self.settings.shortest_with_two_typos
            and typed_word[:2] == meant_word[:2]
            and same_digits_and_marks(typed, meant)
        )

    def _is_another_word(self, typed: str, meant: str) -> bool:
        typed_word, meant_word = differing_words(typed, meant)
        if self.word_model is None or not self.word_model.knows(typed_word):
            return False
        return not mean_alike(self.word_model, typed_word, meant_word, self.settings)
