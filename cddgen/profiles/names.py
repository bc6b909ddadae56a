"""The name of a skill, and the key that its plain variants share."""

import functools
import re
import unicodedata

from cddgen.text.tokens import plain

EDGES = re.compile(r"^(?:\W*?(?:and|or|&)\s+|\d{1,2}[.)]\s+|[^\w.#]+|\.(?![^\W\d]))+|[^\w+#)]+$")
# Marks between digits count: 250.1 is not 25.01.
UNSPOKEN = re.compile(r"(?<!\d)[\s._/'-]+|[\s._/'-]+(?![\d\s._/'-])|[\u0300-\u036f]")
SAME = {"ms": "microsoft", "&": "and", "dot": "", "dotnet": "net"}


def skill_name(entry: str) -> str:
    """In lower case, without bullets, numbering or stray punctuation."""
    return " ".join(EDGES.sub("", plain(entry).strip()).split())


@functools.lru_cache(maxsize=2**18)
def key_of(name: str) -> str:
    """The same for "j query", "j-query" and "jquery". "+" and "#" stay, so C is not C++."""
    words = name.split()
    if len(words) > 1 or name == "dotnet":
        name = " ".join(SAME.get(word, word) for word in words)
    return UNSPOKEN.sub("", unicodedata.normalize("NFD", name))
