"""A user's file of vectors, with its names read as the words of a text would be."""

import collections
import enum
import logging
from pathlib import Path

from cddgen.errors import UserError
from cddgen.files.text import name_of
from cddgen.text.tokens import plain, spelling
from cddgen.words.word2vec import Vector, read_rows

log = logging.getLogger("cddgen")


class Claim(enum.IntEnum):
    """How well a name matches the word that it is read as. The best claim gets the word."""

    LOSES_CHARACTERS = 0  # ".NET" as "net".
    FOLDED = 1  # "US" as "us", and "New_York" as "new york".
    EXACT = 2


def claim_of(name: str, word: str) -> Claim:
    if name == word:
        return Claim.EXACT
    return Claim.FOLDED if plain(name).replace("_", " ") == word else Claim.LOSES_CHARACTERS


class Selection:
    """Chooses one row for each word, and counts the rows that are left out, by reason."""

    def __init__(self, max_words: int, pretokenized: bool) -> None:
        self.max_words, self.pretokenized = max_words, pretokenized
        self.names: dict[str, str] = {}
        self.left_out: collections.Counter[str] = collections.Counter()
        self.examples: dict[str, str] = {}

    def word_of(self, name: str) -> str:
        return name if self.pretokenized else spelling(name)

    def takes(self, name: str) -> bool:
        """Whether this row is the best one so far for its word. Of equals, the first is kept."""
        word = self.word_of(name)
        rival = self.names.get(word)
        if not word:
            return self._leave_out(name, "whose name holds no word")
        if rival is None and len(self.names) == self.max_words:
            return self._leave_out(name, "past max_words")
        if rival is not None:
            reason = "read as the same word as another"
            if claim_of(name, word) <= claim_of(rival, word):
                return self._leave_out(name, reason)
            self._leave_out(rival, reason)
        self.names[word] = name
        return True

    def summary(self) -> str:
        sentences = [f"Read the vectors of {len(self.names):,} words."]
        for reason, count in self.left_out.items():
            rows = "1 row" if count == 1 else f"{count:,} rows"
            sentences.append(f"Left out {rows} {reason}, such as {self.examples[reason]!r:.40}.")
        if not self.pretokenized and set(self.left_out) - {"past max_words"}:
            sentences.append("--pretokenized keeps every name as it is.")
        return " ".join(sentences)

    def _leave_out(self, name: str, reason: str) -> bool:
        self.left_out[reason] += 1
        self.examples.setdefault(reason, name)
        return False


def read_given_vectors(
    path: Path, max_words: int, *, pretokenized: bool, encoding: str | None
) -> dict[str, Vector]:
    """Reads to the end, past `max_words`, since a word's own row may come after another's."""
    selection = Selection(max_words, pretokenized)
    rows = read_rows(path, selection.takes, encoding)
    vectors = {selection.word_of(name): vector for name, vector in rows}
    if not vectors:
        raise UserError(f"{name_of(path)} holds no words.")
    log.info("%s", selection.summary())
    return vectors
