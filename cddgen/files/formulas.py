"""Keeps a spreadsheet from running a cell of a text file as a formula."""

import re

from cddgen.files.cells import NUMBER

FIRST_MARKS = tuple("'=+-@\t\r")  # FORMULA matches no text that starts with another.
# Apostrophes are part of the pattern, so that one of the user's own survives the round trip.
FORMULA = re.compile(rf"'*(?!{NUMBER.pattern}\Z)[=+\-@\t\r]")


def protect(text: str) -> str:
    return "'" + text if FORMULA.match(text) else text


def unprotect(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
