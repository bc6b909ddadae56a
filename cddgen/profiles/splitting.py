"""Splits a skills field into the entries of a list, and what is prose."""

import re
from collections.abc import Container
from typing import NamedTuple

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import skill_name
from cddgen.profiles.settings import ReadingSettings

# Punctuation, bullets and brackets; a dash between spaces; or the end of a sentence.
BETWEEN_ENTRIES = re.compile(
    r'[,;|\n\r\t\u2022\u00b7\u25aa*"()\[\]{}:\uff0c\u3001]|\s[-\u2013\u2014]++\s|\.\s'
)
# Within an entry that may be several skills, such as "c/c++" or "html and css".
BETWEEN_PARTS = re.compile(r"/| (?:and/or|and|or|&|\+) ")


class Field(NamedTuple):
    entries: list[str]
    prose: str


class Splitter:
    """The names in `protected` are entries, whatever they look like."""

    def __init__(
        self, lexicon: Lexicon, settings: ReadingSettings, protected: Container[str] = ()
    ) -> None:
        self.lexicon, self.settings, self.protected = lexicon, settings, protected

    def split(self, text: str) -> Field:
        entries, sentences = [], []
        prose_words = 0
        for piece in BETWEEN_ENTRIES.split(text):
            name = skill_name(piece)
            if name in self.protected:
                entries.append(name)
            elif self.lexicon.is_filler(name):
                continue
            elif self._is_prose(name):
                sentences.append(piece)
                prose_words += len(name.split())
            else:
                entries.append(name)
        # In a field that is mostly prose, short pieces are parts of sentences too. An entry counts
        # for a word more than it has, since lists are terse.
        if prose_words > sum(len(name.split()) + 1 for name in entries):
            return Field([name for name in entries if name in self.protected], text)
        return Field(entries, ";".join(sentences))

    def _is_prose(self, name: str) -> bool:
        for part in name.split("/"):
            if len(part.split()) > self.settings.longest_entry_words:
                return True
            if len(part.strip()) > self.settings.longest_entry_characters:
                return True
        return " " in name and self.lexicon.has_sentence_word(name)
