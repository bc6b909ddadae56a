"""How text becomes words."""

import re
import unicodedata

import regex

# These scripts put no spaces between words, so each of their characters is one.
UNSPACED = r"[\p{Han}\p{Hiragana}]"
LETTER = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
RUN = rf"{LETTER}[{LETTER}\p{{M}}]*"
WORD = rf"{RUN}(?:'{RUN})*(?:(?:\+\+|#)(?!{LETTER}))?"
EMOJI = r"\p{Extended_Pictographic}|\p{Regional_Indicator}{2}"
TOKEN = regex.compile(f"{WORD}|{UNSPACED}|{EMOJI}|\n", regex.VERSION1)
# The same words, for ASCII text in lower case, by the quicker library.
ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*(?:(?:\+\+|#)(?![a-z0-9]))?")
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Normalizing takes the square of a run of accents. Unicode's own limit for safe text is 30.
EXCESS_MARKS = regex.compile(r"\p{M}{30}\K\p{M}+")


def plain(text: str) -> str:
    """In lower case, with one form for look-alike characters, and no invisible ones."""
    if not text.isascii():
        text = EXCESS_MARKS.sub("", text)
        text = INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    return text.casefold()


def tokens_by_line(text: str) -> list[str]:
    """The words of `text`, with a "\\n" for each line end."""
    return TOKEN.findall(plain(text))


def tokenize(text: str) -> list[str]:
    if text.isascii():
        return ASCII_TOKEN.findall(text.lower())
    return tokens_by_line(text.replace("\n", " "))


def spelling(text: str) -> str:
    """One form for all the ways of typing the same words."""
    return " ".join(tokenize(text))
