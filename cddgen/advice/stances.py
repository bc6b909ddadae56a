"""Tells the skills that a line says are held from those that it denies or wishes for.

A cue such as "no" or "would like" governs the skills after it, to the end of its clause.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cddgen.advice.english import English
from cddgen.advice.mentions import Mention

BREAK = re.compile(r"(?P<stop>[.!?]++(?:\s|$))|(?P<pause>[;|\u2022])|(?P<comma>,)|(?P<close>\))")
CLAUSE_ENDS = ("stop", "pause", "turn")
NOT_HELD = ("denied", "wished", "ignored")
WORD = re.compile(r"[^\W\d_]+")
# What ties a cue to the skills before it: "SQL: no", "Go is next on my list", "Java I don't know".
TIE = re.compile(r"\s*+(?:[(:?=\u2013\u2014-]|(?:is|are|i)\b)", re.IGNORECASE)
BRACKET_OR_COLON = re.compile(r"\s*+[(:?=\u2013\u2014-]")
JOINED = re.compile(r"(?:,|\band|\bwith)(?: (?:\d\S*|an?|very))*+ ?$", re.IGNORECASE)
ALTERNATIVE = re.compile(r"\b(?:or|nor|and)\b", re.IGNORECASE)
REACH = 200  # Characters. It bounds the work for each cue, and no clause needs more.


class Event(NamedTuple):
    """`kind` is "skill", a group of `BREAK` or one of `english.CUE_KINDS`."""

    start: int
    end: int
    kind: str


def events_of(line: str, mentions: Sequence[Mention], english: English) -> list[Event]:
    """Nothing within a skill's name is a cue, as "without" is not in "gout without tophus"."""
    events = [Event(own.start, own.end, "skill") for own in mentions]
    others = [Event(*mark.span(), mark.lastgroup or "") for mark in BREAK.finditer(line)]
    for cue in english.cue.finditer(line):
        others.append(Event(*cue.span(), english.cues.get(cue[0].lower(), "ignored")))
    within = {place for own in mentions for place in range(own.start, own.end)}
    # The level in "strong Python" is part of the entry, and still ends a denial.
    starts = {own.start for own in mentions}
    levels = [own for own in others if own.kind == "held" and own.start in starts]
    return sorted(events + levels + [own for own in others if own.start not in within])


def heading_cue(text: str, english: English) -> str | None:
    """The stance that a line such as "Would like to learn" gives to the lines under it."""
    for cue in english.cue.finditer(text):
        kind = english.cues.get(cue[0].lower())
        if kind in ("denied", "wished") and is_empty(text[cue.end() :], english):
            return kind
    return None


def is_empty(text: str, english: English) -> bool:
    return english.empty_words.issuperset(WORD.findall(text.lower()))


class Stances:
    """Reads one line from left to right. `usual` is the stance of the line's section."""

    def __init__(
        self, line: str, mentions: Sequence[Mention], usual: str, english: English
    ) -> None:
        self.line, self.english, self.usual = line, english, usual
        self.events = events_of(line, mentions, english)
        self.found: dict[int, str] = {}  # By a skill's place among the events.
        self.stance = usual
        self.cue: int | None = None  # The event that set the stance.
        self.is_label = False  # Whether a colon follows that cue, as in "To learn: a; b".
        self.clause: list[int] = []
        self.earlier_clause: list[int] = []
        self.has_subject = False  # Whether "I know" or the like stands before the clause's skills.

    def read(self) -> list[str]:
        """The stance of each mention."""
        for n, event in enumerate(self.events):
            if event.kind == "skill":
                self.found[n] = self.stance
                self.clause.append(n)
            elif event.kind in NOT_HELD:
                self._take_cue(n)
            elif event.kind == "exception":
                self._set("held" if self.stance == "denied" else "denied", n)
            elif self._ends_cue(n):
                self._set(self.usual, None)

            if event.kind in CLAUSE_ENDS:
                self.earlier_clause = self.clause if event.kind == "turn" else []
                self.clause, self.has_subject = [], False
            elif event.kind in ("subject", "held") and not self.clause:
                self.has_subject = True
        return list(self.found.values())

    def _set(self, stance: str, cue: int | None) -> None:
        self.stance, self.cue = stance, cue
        self.is_label = cue is not None and ":" in self._object_of(cue)

    def _following(self, n: int) -> Iterator[Event]:
        limit = self.events[n].end + REACH
        later = (self.events[place] for place in range(n + 1, len(self.events)))
        return itertools.takewhile(lambda event: event.start < limit, later)

    def _text_after(self, n: int, until: Sequence[str]) -> str:
        start = self.events[n].end
        ends = (event.start for event in self._following(n) if event.kind in until)
        return self.line[start : next(ends, start + REACH)]

    def _object_of(self, n: int) -> str:
        """The words from a cue to its first skill, or to the next mark."""
        return self._text_after(n, ("skill", "comma", "close", *CLAUSE_ENDS))

    def _since_cue(self, n: int) -> str:
        start = self.events[n if self.cue is None else self.cue].end
        return self.line[start : min(self.events[n].start, start + REACH)]

    def _has_skill_since_cue(self) -> bool:
        return self.cue is not None and bool(self.clause) and self.clause[-1] > self.cue

    def _ends_cue(self, n: int) -> bool:
        start, _, kind = self.events[n]
        if self.cue is None:
            return False
        if kind == "pause":
            return not self.is_label
        if kind == "held":
            return not self.is_label and bool(JOINED.search(self.line[max(start - 20, 0) : start]))
        if kind == "subject":
            # "I don't think I know", and "I wish I could".
            return self._has_skill_since_cue() or len(self._since_cue(n).split()) > 1
        if kind == "close":
            return "(" not in self._since_cue(n)
        return not self._goes_past_comma(n) if kind == "comma" else True

    def _goes_past_comma(self, n: int) -> bool:
        """It does in "no Java, Go or C", but not in "C, no Java, Go" or "no degree, Go and C"."""
        assert self.cue is not None
        if self.is_label or [own.kind for own in self.events[n + 1 : n + 2]] == ["exception"]:
            return True
        governed = self._since_cue(n)
        if not self._has_skill_since_cue() and governed.islower():
            return False
        before_cue = [own.kind for own in self.events[max(self.cue - 2, 0) : self.cue]]
        if self.stance == "denied" and before_cue == ["skill", "comma"]:
            return bool(ALTERNATIVE.search(self._text_after(n, CLAUSE_ENDS)))
        return True

    def _take_cue(self, n: int) -> None:
        kind = self.events[n].kind
        rest = self._text_after(n, ("comma", "close", *CLAUSE_ENDS))
        if kind != "ignored" and is_empty(rest, self.english) and (subjects := self._subjects(n)):
            self.found |= dict.fromkeys(subjects, kind)
            self._set(self.usual, None)
            return
        # "don't want to" denies, and "my wife wants to" is still about her.
        is_run_on = self.cue is not None and len(self._since_cue(n).split()) <= 2
        if not (is_run_on and kind == "wished" and not self._has_skill_since_cue()):
            self._set(kind, n)

    def _subjects(self, n: int) -> list[int]:
        """The earlier skills that a cue with no object is about."""
        if self.clause:
            last = self.events[self.clause[-1]]
            if BRACKET_OR_COLON.match(self.line, last.end):
                return self.clause[-1:]
            if TIE.match(self.line, last.end) and not self.has_subject:
                return self.clause
        if self.events[n].kind != "wished":
            return []
        # "I can't weld, but I want to."
        return [own for own in self.clause or self.earlier_clause if self.found[own] == "denied"]
