"""Finds a dictionary's skills in prose."""

import bisect
import itertools
import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import key_of
from cddgen.profiles.settings import ReadingSettings

TOKEN = re.compile(
    r"""
    (?: (?<![\w.]) \. (?=[a-zA-Z]{3}\b) )?        # The dot of ".net".
    \w+
    (?: (?: [&'] | \.(?![A-Z][a-z]{3}) ) \w+ )*   # "r&d" and "node.js", but not "ends.Then".
    (?: \+\+ | \# | \+(?!\w) )?                   # "c++", "c#" and "a+".
    """,
    re.VERBOSE,
)
VERSION = re.compile(r"(?<=[a-z+#]{3})\d[\d.]*+$")
WITHIN_NAME = re.compile(r"[ \xa0]?[-/&]?[ \xa0]?")
BETWEEN_LISTED = re.compile(r"\s*+(?:[,/;|&(]\s*+)?(?:(?:and/or|and|or)\s++)?", re.IGNORECASE)
SENTENCE_START = re.compile(r"(?:^|[.!?\n:;*\u2022-])\s*$")
PHRASE_END = re.compile(r"\s*+(?:$|[,.;:/)\n]|(?:and|or)\b)")
TEXT_END = re.compile(r"[ .]*+\Z")
CUE_CHARACTERS = 12  # Enough for a word on either side.


class Mention(NamedTuple):
    """`doubtful` says that the words there may be ordinary ones, such as "go" or "excel"."""

    skill: str
    start: int
    end: int
    doubtful: bool


class Extractor:
    """`dictionary` gives the skill of each spelling. The longest match wins.

    Spellings that say little in a sentence are left out, unless they are `trusted`.
    """

    def __init__(
        self,
        dictionary: Mapping[str, str],
        lexicon: Lexicon,
        settings: ReadingSettings,
        trusted: Container[str] = (),
    ) -> None:
        self.lexicon, self.settings, self.trusted = lexicon, settings, trusted
        self.skills = {}
        self.phrase_keys = {key_of(spelling) for spelling in dictionary if " " in spelling}
        for spelling, skill in dictionary.items():
            says_little = lexicon.says_little(spelling) or lexicon.says_little(skill)
            if spelling in trusted or not says_little:
                self.skills[key_of(spelling)] = skill
        self.sorted_keys = sorted(self.skills)

    def find(self, text: str) -> list[str]:
        return [mention.skill for mention in self.mentions(text)]

    def mentions(self, text: str) -> list[Mention]:
        found = self._candidates(text)
        is_meant = [not own.doubtful or self._reads_as_skill(text, own) for own in found]
        # Where skills are most of the text, spaces alone make a list.
        is_dense = len(found) > 2 and sum(own.end - own.start for own in found) > len(text) / 2
        neighbours = [
            (n, n + 1)
            for n, (left, right) in enumerate(itertools.pairwise(found))
            if are_listed(text[left.end : right.start], spaces_suffice=is_dense)
        ]
        # A doubtful word that is listed beside a skill is one too: look rightwards, then back.
        for pair in neighbours + neighbours[::-1]:
            doubted = [n for n in pair if not is_meant[n]]
            if len(doubted) == 1 and not self._reads_as_word(text, found[doubted[0]]):
                is_meant[doubted[0]] = True
        return list(itertools.compress(found, is_meant))

    def _candidates(self, text: str) -> list[Mention]:
        tokens, found = list(TOKEN.finditer(text)), []
        first = 0
        while first < len(tokens):
            window = tokens[first : first + self.settings.longest_name_words]
            skill, length = self._longest_name(text, window)
            word = tokens[first][0].casefold() if length == 1 else ""
            # Of "office" for "microsoft office", say, nothing shows that the skill is meant.
            is_hopeless = word in self.lexicon.vague and skill in self.lexicon.ambiguous
            if skill and (word in self.trusted or not is_hopeless):
                doubtful = word in self.lexicon.ambiguous or (word.isalpha() and len(word) <= 2)
                found.append(Mention(skill, window[0].start(), window[length - 1].end(), doubtful))
            first += length
        return found

    def _longest_name(self, text: str, tokens: Sequence[re.Match[str]]) -> tuple[str, int]:
        """The skill that the most leading tokens spell, and their number; or else "" and 1."""
        best = ("", 1)
        key, words = "", []
        for n, token in enumerate(tokens):
            if n > 0:
                gap = text[tokens[n - 1].end() : token.start()]
                if not (WITHIN_NAME.fullmatch(gap) and self._opens_a_key(key)):
                    break
                key += "and" if gap == " & " else ""
            words.append(token[0].casefold())
            key += "microsoft" if words[-1] == "ms" else key_of(words[-1])
            skill = self.skills.get(key) or self.skills.get(VERSION.sub("", key))
            if skill and not self._runs_together_by_chance(words, key):
                best = (skill, n + 1)
        return best

    def _opens_a_key(self, start: str) -> bool:
        following = bisect.bisect_right(self.sorted_keys, start)
        return following < len(self.sorted_keys) and self.sorted_keys[following].startswith(start)

    def _runs_together_by_chance(self, words: Sequence[str], key: str) -> bool:
        """As "as a" spells "asa", and "I am" spells "iam"."""
        is_long = len(key) >= self.settings.shortest_run_together
        if len(words) == 1 or key in self.phrase_keys or is_long:
            return False
        return not self.lexicon.vague.isdisjoint(words) or words[0] == "i"

    def _reads_as_word(self, text: str, mention: Mention) -> bool:
        """As in "excel at" and "go-to". A full stop says nothing either way."""
        return bool(self.lexicon.cue_against.match(text, mention.end)) and text[mention.end] != "."

    def _reads_as_skill(self, text: str, mention: Mention) -> bool:
        """Settles a doubtful word by the words around it, or by a capital within a sentence."""
        word = text[mention.start : mention.end]
        before = text[max(mention.start - CUE_CHARACTERS, 0) : mention.start]
        after = text[mention.end : mention.end + CUE_CHARACTERS]
        if self.lexicon.cue_after.match(text, mention.end):
            return True
        if self.lexicon.cue_before.search(before) and PHRASE_END.match(text, mention.end):
            return len(word) > 2 or not word.islower() or word in ("go", "r", "c")
        is_initial = len(word) == 1 and self.lexicon.cue_against.match(text, mention.end)
        if is_initial or self._reads_as_word(text, mention):
            return False

        is_shouted = before.isupper() and after.isupper()
        is_short_word = len(word) == 2 and not word.isupper() and word != "Go"
        if word.islower() or is_shouted or is_short_word:
            return False
        is_acronym = word.isupper() and len(word) > 1
        ends_the_text = TEXT_END.match(text, mention.end) is not None
        return is_acronym or ends_the_text or not SENTENCE_START.search(before)


def are_listed(between: str, *, spaces_suffice: bool) -> bool:
    """Whether two names with this text between them are neighbours in a list."""
    return bool(spaces_suffice or between.strip()) and bool(BETWEEN_LISTED.fullmatch(between))
