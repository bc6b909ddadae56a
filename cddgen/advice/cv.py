"""Splits a person's text into lines that know their section, less the names of people and firms."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cddgen.advice.english import English
from cddgen.profiles.lexicon import Lexicon, any_of
from cddgen.profiles.markup import without_markup
from cddgen.profiles.names import skill_name

MASK = " ~ "
SHORTEST_WRAPPED_LINE = 50
LONGEST_HEADING_WORDS = 7
LONGEST_NAME_WORDS = 6
JOB_HEADER_LINES = 3  # A title, an employer and the dates.
TYPOGRAPHY = str.maketrans({"\u2019": "'", "\u2018": "'", "\xa0": " ", "\uf0b7": "\u2022"})

BULLET = re.compile(r"\s*+(?:[^\w\s(.#]|\d\d?[.)]\s)")
OPEN_END = re.compile(r"\b(?:and|or|nor|with|in|of|to|for|on|as|the|an?|using|learn)$")
ADDRESS = re.compile(
    r"(?<![\w.+-])[\w.+-]++@\w[\w.-]*+|\b(?:https?://|www\.|(?:linkedin|github)\.\w++/)[^\s,;]*+",
    re.IGNORECASE,
)
CAPITALS = r"[A-Z][\w'&-]{0,30}+"
# After these, "at" is followed by a skill and not by an employer.
SKILLED = "good great skilled expert adept best better proficient strong excellent ok look"
UNSKILLED = "bad poor weak hopeless terrible useless"
AT = "".join(f"(?<!{word} )" for word in f"{SKILLED} {UNSKILLED}".split()) + r"\bat"
INTRODUCTION = r"joined|employed by|work(?:s|ed|ing)? for|(?:name|employer) (?:is|was)"
AFTER_INTRODUCTION = re.compile(
    rf"((?i:{AT}(?: an?)? |@ |\b(?:{INTRODUCTION}) |\bex-))"
    rf"{CAPITALS}(?: (?:and (?!I\b))?{CAPITALS}){{0,4}}"
)
SEASON = re.compile(
    r"\bspring (?:of )?(?:19|20)\d\d\b|\b(?:last|this|next) spring\b", re.IGNORECASE
)
BEFORE_LABEL = re.compile(r"(?<=[a-z]\.) (?=[A-Z][a-z ]{2,25}:)")
MONTH = r"(?:[a-z]{3,9}\.? |\d\d?/)?"
DATES = re.compile(
    rf"\b(?:19|20)\d\d ?(?:[-\u2013\u2014]|to|until) ?"
    rf"(?:{MONTH}(?:19|20)\d\d|present|now|date|current|today)\b",
    re.IGNORECASE,
)
BETWEEN_HEADER_PARTS = re.compile(r"([,|()\t]|\s[-\u2013\u2014]\s|\s\s)")


class Line(NamedTuple):
    """`section` is one of `english.SECTIONS`."""

    text: str
    section: str


class CvReader:
    """`is_skill` tells a skill's name. `heading_cue` gives the section of "Want to learn"."""

    def __init__(
        self,
        english: English,
        lexicon: Lexicon,
        is_skill: Callable[[str], bool],
        heading_cue: Callable[[str], str | None],
    ) -> None:
        self.english, self.lexicon = english, lexicon
        self.is_skill, self.heading_cue = is_skill, heading_cue
        endings = [form for own in english.name_endings for form in (own.title(), own.upper())]
        self.organization = re.compile(
            rf"(?<![\w'&-])(?:{CAPITALS},? (?=Inc|L[TtL])|{CAPITALS} ){{1,4}}"
            rf"{any_of([*endings, 'GmbH'])}\b(?![-']| [a-z]+ing\b)"
        )

    def lines(self, text: str) -> list[Line]:
        text = BEFORE_LABEL.sub("\n", without_markup(text).translate(TYPOGRAPHY))
        texts = unwrapped(text.splitlines())
        headings = sum(heading_key(own) in self.english.headings for own in texts)
        if headings and len(texts) > 2:
            texts[0] = self._without_own_name(texts[0])
        lines: list[Line] = []
        for block in self._blocks(texts, has_headings=headings > 1):
            lines += self._without_employers(block)
        return [Line(self._without_names(own.text), own.section) for own in lines]

    def _blocks(self, texts: Sequence[str], has_headings: bool) -> Iterator[list[Line]]:
        """The lines between empty lines and headings."""
        section, block = "skills", list[Line]()
        for n, text in enumerate(texts):
            is_last = n == len(texts) - 1
            opened = None if is_last else self._opens(text, not block, has_headings)
            if text and not opened:
                label, colon, rest = text.partition(":")
                own = self.english.headings.get(heading_key(label)) if colon else None
                block.append(Line(rest, own) if own else Line(text, section))
                continue
            yield block
            # What is wished, denied or ignored ends at an empty line.
            section = opened or ("skills" if block and section != "work" else section)
            block = []
        yield block

    def _opens(self, text: str, follows_gap: bool, has_headings: bool) -> str | None:
        """The section of which a line is the heading. "Training" may also be a skill in a list."""
        has_colon = text.endswith(":")
        if section := self.english.headings.get(heading_key(text)):
            return section if has_colon or has_headings or not self.is_skill(text) else None
        is_short = len(text.split()) <= LONGEST_HEADING_WORDS and ":" not in text
        if has_colon or (follows_gap and is_short and not BULLET.match(text)):
            return self.heading_cue(text)
        return None

    def _is_proper_name(self, text: str) -> bool:
        words = [word for word in text.split() if word.isalpha()]
        major = [word for word in words if word not in self.lexicon.minor_words]
        return 0 < len(major) <= LONGEST_NAME_WORDS and all(word[0].isupper() for word in major)

    def _is_job(self, text: str) -> bool:
        return not self.lexicon.roles.isdisjoint(skill_name(text).split())

    def _without_own_name(self, first_line: str) -> str:
        name, *rest = BETWEEN_HEADER_PARTS.split(first_line)
        is_name = len(name.split()) > 1 and self._is_proper_name(name) and ":" not in name
        is_heading = heading_key(name) in self.english.headings or self.heading_cue(name)
        if not is_name or is_heading or self._is_job(name) or self.is_skill(name):
            return first_line
        return "".join([MASK, *rest])

    def _without_employers(self, block: Sequence[Line]) -> Iterator[Line]:
        """In a job's header, the words with capitals that are no title name the employer."""
        dated = [n for n, own in enumerate(block) if DATES.search(own.text)]
        above_dates = range(dated[0] if dated and dated[0] < JOB_HEADER_LINES else 0)
        for n, (text, section) in enumerate(block):
            is_header = n in dated and (section == "work" or self._is_job(text))
            if is_header or (n in above_dates and section == "work" and not BULLET.match(text)):
                header, colon, rest = DATES.sub("|", text).partition(":")
                parts = BETWEEN_HEADER_PARTS.split(header)
                is_name = [self._is_proper_name(own) and not self._is_job(own) for own in parts]
                kept = (MASK if masked else own for own, masked in zip(parts, is_name, strict=True))
                text = "".join([*kept, colon, rest])
            yield Line(text, section)

    def _without_names(self, text: str) -> str:
        text = SEASON.sub(MASK, ADDRESS.sub(MASK, text))
        text = AFTER_INTRODUCTION.sub(rf"\1{MASK}", text)
        return self.organization.sub(lambda name: name[0] if self.is_skill(name[0]) else MASK, text)


def heading_key(text: str) -> str:
    return skill_name(text.lstrip("# ")).replace("&", "and") if len(text) < 60 else ""


def unwrapped(texts: Sequence[str]) -> list[str]:
    """Joins the lines of a sentence, which a PDF or an email has broken."""
    groups: list[list[str]] = []
    for text in map(str.strip, texts):
        previous = groups[-1][-1] if groups else ""
        is_open = len(previous) >= SHORTEST_WRAPPED_LINE and previous[-1] not in ".:;!?"
        goes_on = is_open and (text[:1].islower() or previous.endswith(","))
        if text and not BULLET.match(text) and (goes_on or OPEN_END.search(previous[-10:])):
            groups[-1].append(text)
        elif text or groups:
            groups.append([text])
    return list(map(" ".join, groups))
