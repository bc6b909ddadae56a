"""The name of a skill, and the key that its plain variants share."""

import functools
import re
import unicodedata

from cddgen.text.tokens import plain

# Between the skills of a cell, in the cleaned table and in the mapping.
JOINER = ";"
# A conjunction, a list's numbering, a bullet, or a dot that does not open a name such as ".net".
LEADING_MARKS = re.compile(r"(?:(?:and|or)\s+|\d{1,2}[.)]\s+|[^\w.#]|\.(?![^\W\d]))*+")
# The lookbehind tries each run of marks once, and not again from each of its characters.
TRAILING_MARKS = re.compile(r"(?<![^\w+#)])[^\w+#)]++$")
# Spaces, punctuation and accents. A mark between digits counts: 250.1 is not 25.01.
SILENT_MARKS = re.compile(r"(?<!\d)[\s._/'-]+|[\s._/'-]++(?!\d)|[\u0300-\u036f]")
SPELT_OUT = {"ms": "microsoft", "&": "and", "dot": "", "dotnet": "net"}


def skill_name(entry: str) -> str:
    """In lower case, without bullets, numbering or stray punctuation."""
    text = LEADING_MARKS.sub("", plain(entry).strip(), count=1)
    return " ".join(TRAILING_MARKS.sub("", text).split())


@functools.lru_cache(maxsize=2**18)
def key_of(name: str) -> str:
    """The same for "j query", "j-query" and "jquery". "+" and "#" stay, so C is not C++."""
    words = name.split()
    if len(words) > 1 or name == "dotnet":
        name = " ".join(SPELT_OUT.get(word, word) for word in words)
    return SILENT_MARKS.sub("", unicodedata.normalize("NFD", name))
