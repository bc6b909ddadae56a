"""Skills to look for in prose, from the user's list or from O*NET's technology skills."""

import os
from collections.abc import Iterable

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.text import read_lines
from cddgen.profiles.names import skill_name
from cddgen.titles import onet

TECHNOLOGY = "Technology Skills.txt"
Dictionary = StrPath | Iterable[str]


def read_dictionary(source: Dictionary | None, encoding: str | None = None) -> list[str]:
    """A list, a file of one skill a line, or O*NET's database or its file of technology skills."""
    if not isinstance(source, str | os.PathLike):
        return list(filter(None, map(skill_name, source or ())))
    path = onet.locate(source)
    if path.name.casefold() == TECHNOLOGY.casefold():
        lines = [line.split("\t")[1] for line in read_lines(path, encoding)[1:] if "\t" in line]
    elif onet.is_database(path):
        lines = [name for _, name in onet.Database(path).column(TECHNOLOGY, "Example")]
    else:
        lines = read_lines(path, encoding)
    if not (names := read_dictionary(lines)):
        raise UserError(f"{source} names no skills.")
    return names
