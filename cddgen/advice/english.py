"""The word lists by which a person's sentences and CV are read. Each file says what it is for."""

import re

from cddgen.errors import unknown
from cddgen.files.atomic import StrPath
from cddgen.profiles.lexicon import any_of
from cddgen.text.word_lists import SHIPPED, WordLists, read_word_lists

SKILL_LISTS = ("skill_names", "skill_products", "skill_spellings")
CUE_KINDS = ("denied", "wished", "ignored", "held", "turn", "subject", "exception")
SECTIONS = ("skills", "work", "wished", "denied", "ignored")


class English:
    """
    Attributes:
        cues: The kind of each phrase that `cue` finds, but for those such as "my wife".
        headings: The section that each heading opens.
        whole_names: Names whose words are not skills by themselves, as in "react native".
    """

    def __init__(self, folder: StrPath | None = None) -> None:
        names = [path.stem for path in sorted(SHIPPED.glob("advice_*.txt"))]
        lists = read_word_lists([*names, *SKILL_LISTS], folder)
        self.cues = meanings(lists, "advice_cues", CUE_KINDS)
        self.headings = meanings(lists, "advice_headings", SECTIONS)
        self.empty_words = lists.entries("advice_empty_words")
        self.ordinary = lists.entries("advice_ordinary")
        self.name_endings = lists.entries("advice_name_endings")
        self.past_tenses = lists.replacements("advice_verbs")
        self.spellings = lists.replacements("skill_spellings")
        self.whole_names = lists.entries("skill_names")
        self.products = lists.entries("skill_products")

        relatives = any_of(lists.entries("advice_relatives"))
        relative = rf"(?:^|(?<=[.,;] )|(?<=and )|(?<=but ))(?:my|her|his) {relatives}"
        phrase = rf"(?<![\w'/-])(?:{relative}|{any_of(self.cues)})(?![\w'/-])"
        self.cue = re.compile(phrase, re.IGNORECASE)


def meanings(lists: WordLists, name: str, choices: tuple[str, ...]) -> dict[str, str]:
    found = lists.replacements(name)
    for meaning in set(found.values()).difference(choices):
        raise unknown(f"meaning in the word list {name}:", meaning, choices)
    return found
