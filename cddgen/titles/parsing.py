"""Splits a job title into terms, less what does not tell one occupation from another."""

import functools
import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cddgen.files.atomic import StrPath
from cddgen.text.plurals import singular
from cddgen.text.tokens import plain, tokenize
from cddgen.text.word_lists import WordLists, read_word_lists

LONGEST_TITLE = 1000
CACHED_WORDS = 2**16
LIST_NAMES = ("title_abbreviations", "title_filler", "title_ranks")
# Models of versions 1 and 2 have only those three. The last ones are needed only in training.
PARSING_LIST_NAMES = (*LIST_NAMES, "title_elisions", "title_initials")
ALL_LIST_NAMES = (
    *PARSING_LIST_NAMES,
    *("title_english", "title_places", "title_asides", "title_jobs", "title_non_jobs"),
    "title_generic",
)

CONTRACT = r"(?:full|part)[ -]time|(?:entry|mid|senior)[ -]level|fixed[ -]term"
GENDERS = r"[mfwd](?:/[mfwd])+"
CURRENCY = r"\b(?:rm|usd|gbp|eur) ?|[$£€₹] ?"
PERIOD = r" ?(?:/|per |an? )(?:hour|hr|h|day|week|month|year|yr|annum)\b| ?p\.?[ah]\b"
PAY = rf"(?:\bup to )?(?:{CURRENCY}|\b)\d[\d.,]*k?\b(?:{PERIOD})?"
TERMS_OF_WORK = re.compile(rf"\b(?:{CONTRACT}|{GENDERS})\b|{PAY}")
MAY_HAVE_TERMS_OF_WORK = re.compile(r"[\d/]|time|level|term")  # A much quicker search.
DASH = r"[-\u2013\u2014]"
QUALIFIER_START = re.compile(rf"[,(\[|:;@]|\s{DASH}|{DASH}\s|\s(?:in|at)\s")
# Most titles have only letters and spaces, and none of the words that those patterns look for.
BARE_WORDS, MARK_WORDS = re.compile("[a-z ]*"), frozenset(["in", "at", "time", "level", "term"])
ACCENT = re.compile("[\u0300-\u036f]")


class ParsedTitle(NamedTuple):
    """`qualifiers` follow a comma, a dash or a bracket: a place, a team or a speciality."""

    main: list[str]
    qualifiers: list[str]

    @property
    def terms(self) -> list[str]:
        return self.main + self.qualifiers


def title_lists(folder: StrPath | None = None, names: Sequence[str] = ALL_LIST_NAMES) -> WordLists:
    """The shipped word lists for titles, with the changes in the user's `folder`."""
    return read_word_lists(names, folder)


def title_text(title: str) -> str:
    return plain(html.unescape(title[:LONGEST_TITLE]))


def pieces_of(text: str) -> list[list[str]]:
    """The words before each mark that opens a qualifier, and after the last, less terms of work."""
    if BARE_WORDS.fullmatch(text) and MARK_WORDS.isdisjoint(words := text.split()):
        return [words]
    if MAY_HAVE_TERMS_OF_WORK.search(text):
        text = TERMS_OF_WORK.sub(" ", text)
    return [tokenize(piece) for piece in QUALIFIER_START.split(text)]


def joined(pieces: Sequence[list[str]]) -> list[str]:
    return pieces[0] if len(pieces) == 1 else [word for words in pieces for word in words]


def without_accents(word: str) -> str:
    return word if word.isascii() else ACCENT.sub("", unicodedata.normalize("NFD", word))


class TitleParser:
    """A term is a word in lower case and the singular, without accents, and spelt out.

    `own_words` belong to another language, which those rules would damage. They stay as they are.
    """

    def __init__(self, lists: WordLists | None = None, own_words: Iterable[str] = ()) -> None:
        self.lists, self.own_words = lists or title_lists(), frozenset(own_words)
        lists = WordLists(dict.fromkeys(PARSING_LIST_NAMES, ()) | dict(self.lists.lines))
        self._abbreviations = lists.replacements("title_initials")
        self._abbreviations |= lists.replacements("title_abbreviations")
        self._filler = lists.entries("title_filler")
        self._ranks = lists.entries("title_ranks")
        self._elisions = lists.entries("title_elisions")
        self.word_terms = functools.lru_cache(CACHED_WORDS)(self._word_terms)

    @property
    def listed_words(self) -> list[str]:
        return sorted({*self._abbreviations, *self._filler, *self._ranks})

    @property
    def parsing_lists(self) -> WordLists:
        return WordLists({name: self.lists.lines[name] for name in PARSING_LIST_NAMES})

    def _word_terms(self, word: str) -> tuple[str, ...]:
        if word in self.own_words:
            return (word,)
        if word in self._filler:
            return ()
        article, apostrophe, rest = word.partition("'")
        word = without_accents(rest if article + apostrophe in self._elisions else word)
        stem = singular(word.removesuffix("'s"))
        if meaning := self._abbreviations.get(word) or self._abbreviations.get(stem):
            return tuple(map(singular, tokenize(meaning)))
        return (stem,)

    def terms(self, text: str) -> list[str]:
        return [term for word in tokenize(text) for term in self.word_terms(word)]

    def parse(self, title: str) -> ParsedTitle:
        """A title of nothing but filler keeps its words. Only one with no words has no terms."""
        text = title_text(title)
        parsed = self.parse_pieces(pieces_of(text))
        return parsed if parsed.main else ParsedTitle(tokenize(text), [])

    def parse_pieces(self, pieces: Iterable[Sequence[str]]) -> ParsedTitle:
        main: list[str] = []
        qualifiers: list[str] = []
        for words in pieces:
            terms = qualifiers if main else main
            for word in words:
                terms += self.word_terms(word)
        if len(main) > 1 and main[0] in self._ranks:
            del main[0]
        return ParsedTitle(main, qualifiers)
