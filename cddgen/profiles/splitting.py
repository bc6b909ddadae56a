"""Splits a skills field into the entries of a list, and what is prose."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.markup import without_markup
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.qualifiers import Trimmer
from cddgen.profiles.settings import ReadingSettings
from cddgen.profiles.synonyms import initials_of

# Punctuation, bullets and brackets; a dash between spaces; or the end of a sentence.
BETWEEN_ENTRIES = re.compile(
    r'([,;|\n\r\t\u2022\u00b7\u25aa*"()\[\]{}:\uff0c\u3001]|\s[-\u2013\u2014]++\s|\.\s)'
)
BRACKETS = ("()", "[]")


class Definition(NamedTuple):
    """What "Basic Life Support (BLS)" or "BLS (Basic Life Support)" says."""

    name: str
    initials: str


class Field(NamedTuple):
    entries: list[str]
    prose: str
    definitions: list[Definition]


class Piece(NamedTuple):
    """`follows` is the name before the brackets that hold this piece alone, or else empty."""

    text: str
    name: str
    follows: str


def pieces_of(text: str) -> Iterator[Piece]:
    texts_and_marks = BETWEEN_ENTRIES.split(text)
    marks = ["", *texts_and_marks[1::2], ""]
    previous = ""
    for n, piece in enumerate(texts_and_marks[::2]):
        name = skill_name(piece)
        if name:
            yield Piece(piece, name, previous if marks[n] + marks[n + 1] in BRACKETS else "")
        previous = name


class Splitter:
    """The names in `dictionary` are entries wherever they stand. Those in `edited` are in lists."""

    def __init__(
        self,
        lexicon: Lexicon,
        settings: ReadingSettings,
        dictionary: Container[str] = (),
        edited: Container[str] = (),
    ) -> None:
        self.lexicon, self.settings = lexicon, settings
        self.dictionary, self.edited = dictionary, edited
        self.trimmer = Trimmer(lexicon)

    def split(self, text: str) -> Field:
        text = without_markup(text)
        pieces = list(pieces_of(text))
        definitions = list(filter(None, map(self._definition, pieces)))
        defined = {name for definition in definitions for name in definition}
        entries, sentences = [], []
        prose_words = 0
        for piece in pieces:
            if piece.name in self.dictionary or piece.name in defined:
                entries.append(piece.name)
            elif self.lexicon.is_filler(piece.name) or self._is_gloss(piece):
                entries += [piece.name] if piece.name in self.edited else []
            elif piece.name in self.edited or self._is_entry(piece.name):
                entries.append(piece.name)
            else:
                sentences.append(piece.text)
                prose_words += len(piece.name.split())
        # In a field that is mostly prose, short pieces are parts of sentences too. An entry counts
        # for a word more than it has, since lists are terse.
        if prose_words > sum(len(name.split()) + 1 for name in entries):
            sure = [name for name in entries if name in self.dictionary or name in defined]
            return Field(sure, text, definitions)
        return Field(entries, ";".join(sentences), definitions)

    def _definition(self, piece: Piece) -> Definition | None:
        for name, initials in ((piece.follows, piece.name), (piece.name, piece.follows)):
            if piece.follows and key_of(initials) in initials_of(name, self.lexicon):
                return Definition(name=name, initials=initials)
        return None

    def _is_gloss(self, piece: Piece) -> bool:
        """As in "Python (Programming Language)", but not "Java (Spring Framework)"."""
        is_kind = piece.name.rpartition(" ")[2] in self.lexicon.kinds
        return bool(piece.follows) and is_kind and not self._is_product(piece.name)

    def _is_product(self, name: str) -> bool:
        return any(map(self.lexicon.is_product, (name, self.trimmer.trim(name).to)))

    def _is_entry(self, name: str) -> bool:
        """A few words that hold no sign of a sentence, or only a qualifier such as "fluent in"."""
        if not self._is_prose(name) or self.lexicon.knows(name):
            return True
        skill = self.trimmer.trim(name).to
        words = skill.split()
        is_name = words[0] not in self.lexicon.minor_words and not self._is_prose(skill)
        is_short = len(words) <= self.settings.longest_qualified_words
        says_little = self.lexicon.says_little(skill) or self.lexicon.is_filler(skill)
        return is_name and is_short and not says_little

    def _is_prose(self, name: str) -> bool:
        for part in name.split("/"):
            if len(part.split()) > self.settings.longest_entry_words:
                return True
            if len(part.strip()) > self.settings.longest_entry_characters:
                return True
        return " " in name and self.lexicon.has_sentence_word(name)
