"""Finds which of a model's names a person has typed."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from cddgen.advice.settings import AdviceSettings
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.professions import plain_title
from cddgen.profiles.qualifiers import Trimmer
from cddgen.profiles.synonyms import Synonyms
from cddgen.profiles.typos import differing_words, is_typo, mean_alike, same_digits_and_marks
from cddgen.text.typos import TypoIndex
from cddgen.words.model import Model as WordModel

INITIALS = re.compile(r"(?<![\w.+#])[A-Za-z]{2,4}(?![\w.+#])")


def spelt_out(title: str, lexicon: Lexicon) -> str:
    """Gives the initials in a title their usual name: "ML engineer" is no mechanical one."""

    def usual_name(initials: re.Match[str]) -> str:
        concept = lexicon.aliases.get(initials[0].lower(), "")
        return lexicon.names_of[concept][0] if concept else initials[0]

    return INITIALS.sub(usual_name, title)


def title_key(title: str, lexicon: Lexicon) -> str:
    return plain_title(spelt_out(title, lexicon), lexicon)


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
        self.by_loose_key: dict[str, str] = {}
        for name in names:
            self.by_key.setdefault(key_of(skill_name(name)), name)
            self.by_loose_key.setdefault(lexicon.loose_key(skill_name(name)), name)

    @functools.cached_property
    def index(self) -> TypoIndex:
        return TypoIndex(self.by_key)

    def find(self, text: str) -> str | None:
        typed = skill_name(text)
        if not key_of(typed):
            return None
        return self._as_variant(typed) or self._as_typo(typed)

    def _as_variant(self, typed: str) -> str | None:
        return self.by_key.get(key_of(typed)) or self.by_loose_key.get(
            self.lexicon.loose_key(typed)
        )

    def _as_typo(self, typed: str) -> str | None:
        if self.lexicon.knows(typed):
            return None
        for name in self._mistyped_as(typed):
            if not self._is_another_word(typed, skill_name(name)):
                return name
        return None

    def _mistyped_as(self, typed: str) -> Iterator[str]:
        for key, edit in self.index.one_edit_from(key_of(typed)):
            meant = skill_name(self.by_key[key])
            believable = is_typo(typed, meant, edit, self.settings, lenient=True)
            # Few people mistype a first letter, and "milling" is not "billing".
            is_other_word = edit.place == 0 and edit.kind == "changed"
            if (believable and not is_other_word) or self._is_long_enough(typed, meant):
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


class SkillSpellings(Spellings):
    """Also knows a name with a level or a version, and by its synonyms."""

    def __init__(
        self,
        names: Sequence[str],
        lexicon: Lexicon,
        settings: AdviceSettings,
        word_model: WordModel | None = None,
    ) -> None:
        super().__init__(names, lexicon, settings, word_model)
        by_plain = {skill_name(name): name for name in reversed(names)}
        self.trimmer = Trimmer(lexicon, by_plain)
        self.synonyms = Synonyms(dict.fromkeys(by_plain, 1), lexicon)
        self.by_concept = {self.synonyms.concept(own).key: name for own, name in by_plain.items()}

    def find(self, text: str) -> str | None:
        typed = skill_name(text)
        if not key_of(typed):
            return None
        trimmed = self.trimmer.trim(typed).to
        return (
            self._as_variant(typed)
            or self._as_variant(trimmed)
            or self._as_synonym(trimmed)
            or self._as_typo(trimmed)
        )

    def concept(self, name: str) -> str:
        """A key that all names of one skill share, whatever their level or version."""
        typed = self.trimmer.trim(skill_name(name)).to
        return self._sole_meaning(typed) or self.synonyms.concept(typed).key or name

    def _as_synonym(self, typed: str) -> str | None:
        found = self.by_concept.get(self.synonyms.concept(typed).key)
        return found or self.by_concept.get(self._sole_meaning(typed))

    def _sole_meaning(self, typed: str) -> str:
        """An abbreviation with several meanings has one, if the names have just one of them."""
        meanings = self.lexicon.doubtful_aliases.get(self.lexicon.loose_key(typed), ())
        present = [key for key in meanings if key in self.by_concept]
        return present[0] if len(present) == 1 and not self.lexicon.knows(typed) else ""
