"""The little English that reading skills needs and cannot learn from one file."""

import re
from collections.abc import Iterable

from cddgen.files.atomic import StrPath
from cddgen.profiles.names import key_of
from cddgen.text.tokens import spelling
from cddgen.text.word_lists import SHIPPED, read_word_lists

NUMBER_OR_DURATION = r"[\d\W]*+(?:years?|yrs?|months?)?"
# "Java experience" is a piece of a sentence, and "user experience" is a skill.
EXPERIENCE = (
    r"(?<!user )(?<!customer )(?<!client )(?<!employee )\bexperience\b(?! (?:design|manager))"
)


def any_of(entries: Iterable[str]) -> str:
    """A pattern for one of the entries. A final * stands for any ending."""
    patterns = [
        re.escape(entry[:-1]) + ".*" if entry.endswith("*") else re.escape(entry)
        for entry in sorted(entries, key=lambda entry: (-len(entry), entry))
    ]
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


class Lexicon:
    """The word lists of profiles, ready for use. Each file says what it is for."""

    def __init__(self, folder: StrPath | None = None) -> None:
        names = [path.stem for path in sorted(SHIPPED.glob("skill_*.txt"))]
        lists = read_word_lists([*names, "profile_no_titles"], folder)

        def pattern(name: str) -> str:
            return any_of(lists.entries(name))

        self.ambiguous = lists.entries("skill_ambiguous")
        self.vague = lists.entries("skill_vague")
        self.roles = lists.entries("skill_roles")
        self.not_plurals = lists.entries("skill_not_plurals")
        self.no_titles = frozenset(map(spelling, lists.entries("profile_no_titles")))
        self.whole_keys = frozenset(map(key_of, lists.entries("skill_names")))

        pointer = f"{pattern('skill_pointer_openings')}(?: {pattern('skill_pointer_words')})*"
        self._filler = re.compile(f"{pointer}|{pattern('skill_filler')}|{NUMBER_OR_DURATION}")
        sentence_word = rf"\b{pattern('skill_sentence_words')}\b(?![/.-]\w)"
        self._sentence = re.compile(rf"{sentence_word}|{EXPERIENCE}|\w knowledge$")

        self.cue_before = re.compile(rf"\b{pattern('skill_cues_before')}\s+$", re.IGNORECASE)
        self.cue_after = re.compile(rf" {pattern('skill_cues_after')}\b", re.IGNORECASE)
        # "go-to", "excel at", "Spring 2020" and "R. Smith".
        against = rf"-\w| (?:{pattern('skill_cues_against')}|20\d\d)\b|\. [A-Z]"
        self.cue_against = re.compile(against, re.IGNORECASE)

    def is_filler(self, name: str) -> bool:
        return self._filler.fullmatch(name) is not None

    def has_sentence_word(self, name: str) -> bool:
        return self._sentence.search(name) is not None

    def says_little(self, name: str) -> bool:
        """Whether the name, met in a sentence, is an ordinary word or a job."""
        return name in self.vague or name.rpartition(" ")[2].removesuffix("s") in self.roles
