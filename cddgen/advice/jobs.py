"""Finds the words in which a person may name the job that they have, or the one that they want."""

import re

WORD = r"[\w.+#/-]{1,30}+"
STOP = (
    "with|and|or|but|at|in|for|who|by|since|so|on|of|from|to|that|where|here|now|one|some|someday|"
    "next|i|looking|seeking|working|using|because|as|eventually|soon|again"
)
TITLE = rf"((?:(?!(?:{STOP})\b){WORD}(?<!\.) ){{0,4}}(?!(?:{STOP})\b){WORD})"
WISH = r"want|wants|like|love|hope|hopes|hoping|plan|plans|aim|aims|wish|keen|goal is|looking"
GOAL = re.compile(
    rf"(?<!n't )(?<!not )\b(?:(?:{WISH}) to (?:be|become|work as|retrain as|train as)"
    rf"|(?:looking for|seeking|want|wants) (?:an? )?(?:work|job|role|position|career) as"
    rf"|becoming|aspiring)(?: an?)? {TITLE}",
    re.IGNORECASE,
)
BEING = r"i am|i'm|im|he is|she is|he's|she's|been|work as|works as|working as"
JOB = re.compile(rf"(?:\b(?:{BEING})|^as) an? {TITLE}", re.IGNORECASE)
OPENING = re.compile(
    rf"[\s~,|\u2013\u2014-]*+{TITLE}(?:\s*+(?:[.,:|/(]|$)| (?:with|at|by|here|for|since)\b)",
    re.IGNORECASE,
)


def titles(pattern: re.Pattern[str], line: str) -> list[str]:
    return [found[1].rstrip(".") for found in pattern.finditer(line)]


def opening_title(line: str) -> list[str]:
    """As in "Roofer by trade", or the line under the name in a CV."""
    found = OPENING.match(line)
    return [found[1].rstrip(".")] if found else []
