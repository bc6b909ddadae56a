"""Finds a dictionary's skills in prose."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cddgen.profiles.names import key_of
from cddgen.profiles.wordlists import AMBIGUOUS, ROLES, VAGUE

TOKEN = re.compile(
    r"(?:(?<![\w.])\.(?=[a-zA-Z]{3}\b))?\w+(?:(?:[&']|\.(?![A-Z][a-z]{3}))\w+)*(?:\+\+|#|\+(?!\w))?"
)
VERSION = re.compile(r"(?<=[a-z+#]{3})\d[\d.]*$")
WITHIN_NAME = re.compile(r"[ \xa0]?[-/&]?[ \xa0]?")
IN_LIST = re.compile(r"\s*(?:[,/;|&(]\s*)?(?:(?:and/or|and|or)\s+)?", re.IGNORECASE)
SENTENCE_START = re.compile(r"(?:^|[.!?\n:;*\u2022-])\s*$")
CUE_BEFORE = re.compile(r"\b(?:with|in|using|of|use[ds]?|knows?|learn(?:ed|t)?)\s+$", re.IGNORECASE)
LIST_AFTER = re.compile(r"\s*(?:$|[,.;:/)\n]|(?:and|or)\b)")
AS_A_SKILL = re.compile(
    r" (?:programming|language|developer|experience|skills|framework|scripting|apis?)\b",
    re.IGNORECASE,
)
AS_A_WORD = re.compile(
    r"-\w| (?:at|to|above|beyond|of|the|assured|20\d\d)\b|\. [A-Z]", re.IGNORECASE
)
LONGEST_NAME_TOKENS = 5
CONTEXT = 12


class Match(NamedTuple):
    name: str
    start: int
    end: int
    doubtful: bool


def says_little(name: str) -> bool:
    return name in VAGUE or name.split()[-1].removesuffix("s") in ROLES


class Extractor:
    """`dictionary` gives the skill of each spelling. The longest match wins."""

    def __init__(
        self, dictionary: Mapping[str, str], trusted: frozenset[str] = frozenset()
    ) -> None:
        self.skills = {
            key_of(spelling): skill
            for spelling, skill in dictionary.items()
            if skill and (spelling in trusted or not (says_little(spelling) or says_little(skill)))
        }
        self.starts = {key[:n] for key in self.skills for n in range(1, len(key))}

    def matches(self, text: str) -> list[Match]:
        tokens, found, at = list(TOKEN.finditer(text)), [], 0
        lower = [token[0].casefold() for token in tokens]
        while at < len(tokens):
            best, last, key = None, at, ""
            for n in range(at, min(at + LONGEST_NAME_TOKENS, len(tokens))):
                gap = text[tokens[n - 1].end() : tokens[n].start()] if n > at else ""
                if n > at and not (key in self.starts and WITHIN_NAME.fullmatch(gap)):
                    break
                key += "and" * (gap == " & ") + key_of(
                    "microsoft" if lower[n] == "ms" else lower[n]
                )
                skill = self.skills.get(key) or self.skills.get(VERSION.sub("", key))
                # Short words run together by chance: "as a" is not "asa".
                if skill and (
                    n == at
                    or " " in skill
                    or not VAGUE.intersection(lower[at : n + 1])
                    or len(key) > 6
                ):
                    best, last = skill, n
            if best and (last > at or lower[at] not in VAGUE or best not in AMBIGUOUS):
                word = lower[at] if last == at else ""
                doubtful = word in AMBIGUOUS or (word.isalpha() and len(word) <= 2)
                found.append(Match(best, tokens[at].start(), tokens[last].end(), doubtful))
            at = last + 1
        return found

    def find(self, text: str) -> list[str]:
        return [match.name for match in self.mentions(text)]

    def mentions(self, text: str) -> list[Match]:
        found = self.matches(text)
        meant = [not match.doubtful or stands_as_skill(text, match) for match in found]
        # A doubtful word that is listed beside a skill is one too. Where skills are most of the
        # text, spaces alone make a list.
        run_on = len(found) > 2 and sum(m.end - m.start for m in found) > len(text) / 2
        for order in (range(1, len(found)), range(len(found) - 1, 0, -1)):
            for n in order:
                a, b = found[n - 1], found[n]
                marked = run_on or text[a.end : b.start].strip()
                listed = marked and IN_LIST.fullmatch(text, a.end, b.start)
                if listed and meant[n - 1] != meant[n]:
                    doubted = b if meant[n - 1] else a
                    if not AS_A_WORD.match(text, doubted.end) or text[doubted.end] == ".":
                        meant[n - 1] = meant[n] = True
        return [match for match, is_meant in zip(found, meant, strict=True) if is_meant]


def stands_as_skill(text: str, match: Match) -> bool:
    """For "go", "r" and "excel": by a capital within a sentence, or by the words around."""
    word, before = text[match.start : match.end], text[max(match.start - CONTEXT, 0) : match.start]
    if AS_A_SKILL.match(text, match.end):
        return True
    if CUE_BEFORE.search(before) and LIST_AFTER.match(text, match.end):
        return len(word) > 2 or not word.islower() or word in ("go", "r", "c")
    if AS_A_WORD.match(text, match.end) and (len(word) == 1 or text[match.end] != "."):
        return False
    shouted = before.isupper() and text[match.end : match.end + CONTEXT].isupper()
    if word.islower() or shouted or (len(word) == 2 and not word.isupper() and word != "Go"):
        return False
    return (
        (word.isupper() and len(word) > 1)
        or not SENTENCE_START.search(before)
        or not text[match.end :].strip(" .")
    )
