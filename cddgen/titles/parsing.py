"""Splits a job title into terms, less what does not tell one occupation from another."""

import functools
import html
import itertools
import re
import unicodedata
from typing import NamedTuple

from cddgen.files.atomic import StrPath
from cddgen.text.plurals import singular
from cddgen.text.tokens import plain, tokenize
from cddgen.text.word_lists import WordLists, read_word_lists

LONGEST_TITLE = 1000
CACHED_WORDS = 2**16
LIST_NAMES = ("title_abbreviations", "title_filler", "title_ranks")

CONTRACT = r"(?:full|part)[ -]time|(?:entry|mid|senior)[ -]level|fixed[ -]term"
GENDERS = r"[mfwd](?:/[mfwd])+"
CURRENCY = r"\b(?:rm|usd|gbp|eur) ?|[$£€₹] ?"
PERIOD = r" ?(?:/|per |an? )(?:hour|hr|h|day|week|month|year|yr|annum)\b| ?p\.?[ah]\b"
PAY = rf"(?:\bup to )?(?:{CURRENCY}|\b)\d[\d.,]*k?\b(?:{PERIOD})?"
TERMS_OF_WORK = re.compile(rf"\b(?:{CONTRACT}|{GENDERS})\b|{PAY}")
DASH = r"[-\u2013\u2014]"
QUALIFIER_START = re.compile(rf"[,(\[|:;@]|\s{DASH}|{DASH}\s|\s(?:in|at)\s")
ACCENT = re.compile("[\u0300-\u036f]")


class ParsedTitle(NamedTuple):
    """`qualifiers` follow a comma, a dash or a bracket: a place, a team or a speciality."""

    main: list[str]
    qualifiers: list[str]

    @property
    def terms(self) -> list[str]:
        return self.main + self.qualifiers


def title_lists(folder: StrPath | None = None) -> WordLists:
    """The shipped word lists for titles, with the changes in the user's `folder`."""
    return read_word_lists(LIST_NAMES, folder)


class TitleParser:
    """A term is a word in lower case and the singular, without accents, and spelt out."""

    def __init__(self, lists: WordLists | None = None) -> None:
        self.lists = lists or title_lists()
        self._abbreviations = self.lists.replacements("title_abbreviations")
        self._filler = self.lists.entries("title_filler")
        self._ranks = self.lists.entries("title_ranks")
        self.word_terms = functools.lru_cache(CACHED_WORDS)(self._word_terms)

    def _word_terms(self, word: str) -> tuple[str, ...]:
        if word in self._filler:
            return ()
        if not word.isascii():
            word = ACCENT.sub("", unicodedata.normalize("NFD", word))
        stem = singular(word.removesuffix("'s"))
        if meaning := self._abbreviations.get(word) or self._abbreviations.get(stem):
            return tuple(map(singular, tokenize(meaning)))
        return (stem,)

    def terms(self, text: str) -> list[str]:
        return [term for word in tokenize(text) for term in self.word_terms(word)]

    def parse(self, title: str) -> ParsedTitle:
        """A title of nothing but filler keeps its words. Only one with no words has no terms."""
        text = plain(html.unescape(title[:LONGEST_TITLE]))
        pieces = QUALIFIER_START.split(TERMS_OF_WORK.sub(" ", text))
        parts = [terms for piece in pieces if (terms := self.terms(piece))]
        main = parts[0] if parts else tokenize(text)
        if len(main) > 1 and main[0] in self._ranks:
            main = main[1:]
        return ParsedTitle(main, list(itertools.chain.from_iterable(parts[1:])))
