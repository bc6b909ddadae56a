"""The English that reading skills needs and cannot learn from one file."""

import collections
import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.profiles.names import key_of
from cddgen.profiles.settings import ReadingSettings
from cddgen.text.plurals import singular
from cddgen.text.tokens import spelling
from cddgen.text.word_lists import SHIPPED, WordLists, read_word_lists
from cddgen.titles.parsing import LIST_NAMES, TitleParser

DOUBTFUL = "?"
# "Java experience" is a piece of a sentence, and "user experience design" is a skill.
EXPERIENCE = r"(?<!user )(?<!customer )\bexperience\b(?! (?:design|manager))"
NUMBER = r"v?\d++(?:\.x)?"
LETTERS = re.compile(r"[^\W\d_]+")


class Qualifier(NamedTuple):
    """Words around a skill. `before` ends with a space or is empty, and `after` starts so."""

    before: str
    after: str
    is_doubtful: bool


def any_of(entries: Iterable[str]) -> str:
    """A pattern for one of the entries, the longest first. A final * stands for any ending."""
    patterns = [
        re.escape(entry[:-1]) + ".*" if entry.endswith("*") else re.escape(entry)
        for entry in sorted(entries, key=lambda entry: (-len(entry), entry))
    ]
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


class Lexicon:
    """The word lists of profiles, ready for use. Each list's file says what it is for.

    Attributes:
        aliases: By a name's loose key, the key that all names of its skill share.
        doubtful_aliases: The same for names with several meanings, each of which is listed.
        names_of: By that shared key, the names of the skill that are not doubtful.
    """

    def __init__(
        self, folder: StrPath | None = None, shortest_plural: int = ReadingSettings.shortest_plural
    ) -> None:
        names = [path.stem for path in sorted(SHIPPED.glob("skill_*.txt"))]
        lists = read_word_lists([*names, "profile_no_titles", *LIST_NAMES], folder)
        self.title_parser = TitleParser(lists)
        self._no_titles = frozenset(map(spelling, lists.entries("profile_no_titles")))
        self.ambiguous = lists.entries("skill_ambiguous")
        self.vague = lists.entries("skill_vague")
        self.roles = lists.entries("skill_roles")
        self.kinds = lists.entries("skill_kinds")
        self.minor_words = lists.entries("skill_minor_words")
        self.vendors = {name: own[0] for own in lists.groups("skill_vendors") for name in own}
        self.qualifiers = read_qualifiers(lists)
        self._compile_patterns(lists)

        self._shortest_plural = shortest_plural
        self._not_plurals = lists.entries("skill_not_plurals")
        self._american = lists.replacements("skill_spellings")
        self._british = re.compile(any_of(self._american))
        self.loose_key = functools.lru_cache(maxsize=2**18)(self._loose_key)
        self._read_aliases(lists)
        self._products = frozenset(map(self.loose_key, lists.entries("skill_products")))
        whole = map(self.loose_key, lists.entries("skill_names"))
        self._known = frozenset([*whole, *self._products, *self.aliases])

    def _compile_patterns(self, lists: WordLists) -> None:
        def pattern(name: str) -> str:
            return any_of(lists.entries(name))

        pointer = f"{pattern('skill_pointer_openings')}(?: {pattern('skill_pointer_words')})*+"
        level = rf"(?:{pattern('skill_levels')}(?![\w+#])|{NUMBER}|\W)*+"
        self._filler = re.compile(f"{pointer}|{pattern('skill_filler')}|{level}")
        sentence_word = rf"\b{pattern('skill_sentence_words')}\b(?![/.-]\w)"
        self._sentence = re.compile(rf"{sentence_word}|{EXPERIENCE}|\w knowledge$")

        self.product_ending = re.compile(f" {pattern('skill_product_endings')}$")
        self.cue_before = re.compile(rf"\b{pattern('skill_cues_before')}\s+$", re.IGNORECASE)
        self.cue_after = re.compile(rf" {pattern('skill_cues_after')}\b", re.IGNORECASE)
        # "go-to", "excel at", "Spring 2020" and "R. Smith".
        against = rf"-\w| (?:{pattern('skill_cues_against')}|20\d\d)\b|\. [A-Z]"
        self.cue_against = re.compile(against, re.IGNORECASE)

    def _read_aliases(self, lists: WordLists) -> None:
        """A line whose first name is on an earlier line adds to that skill."""
        self.aliases: dict[str, str] = {}
        self.doubtful_aliases = collections.defaultdict[str, list[str]](list)
        self.names_of = collections.defaultdict[str, list[str]](list)
        for names in filter(None, lists.groups("skill_aliases")):
            first = self.loose_key(names[0].removesuffix(DOUBTFUL))
            skill = self.aliases.get(first, first)
            for name in names:
                if name.endswith(DOUBTFUL):
                    self.doubtful_aliases[self.loose_key(name[:-1])].append(skill)
                else:
                    self.aliases[self.loose_key(name)] = skill
                    self.names_of[skill].append(name)

    def _loose_key(self, name: str) -> str:
        """As `key_of`, and the same for plurals and for British and American spellings."""
        american = self._british.sub(lambda part: self._american.get(part[0], part[0]), name)
        return key_of(LETTERS.sub(lambda word: self._singular(word[0]), american))

    def _singular(self, word: str) -> str:
        # A short word that ends in "s" is often initials: "acls" is not the plural of "acl".
        is_whole = len(word) < self._shortest_plural or word.endswith("js")
        return word if is_whole or word in self._not_plurals else singular(word)

    def knows(self, name: str) -> bool:
        return self.loose_key(name) in self._known

    def is_product(self, name: str) -> bool:
        key = self.loose_key(name)
        return key in self._products or self.aliases.get(key) in self._products

    def is_no_title(self, title: str) -> bool:
        words = spelling(title)
        return not words or words in self._no_titles

    def is_filler(self, name: str) -> bool:
        return self._filler.fullmatch(name) is not None

    def has_sentence_word(self, name: str) -> bool:
        return self._sentence.search(name) is not None

    def says_little(self, name: str) -> bool:
        """Whether the name, met in a sentence, is an ordinary word or a job."""
        return name in self.vague or singular(name.rpartition(" ")[2]) in self.roles


def read_qualifiers(lists: WordLists) -> list[Qualifier]:
    """The longest first."""
    qualifiers = []
    for entry in sorted(lists.entries("skill_qualifiers"), key=lambda own: (-len(own), own)):
        before, star, after = entry.removesuffix(DOUBTFUL).partition("*")
        if not (star and (before or after)):
            raise UserError(f"The word list skill_qualifiers needs words and a *, not {entry!r}.")
        qualifiers.append(Qualifier(before, after, entry.endswith(DOUBTFUL)))
    return qualifiers
