"""Skills to look for in prose, from the user's list or from O*NET's technology skills."""

import os
from collections.abc import Iterable
from pathlib import Path

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.text import read_lines
from cddgen.profiles.names import skill_name
from cddgen.titles.taxonomy.onet import software_skills

Dictionary = StrPath | Iterable[str]


def read_dictionary(source: Dictionary | None, encoding: str | None = None) -> list[str]:
    """A list, a file of one skill a line, or O*NET's database or its file of software."""
    if not isinstance(source, str | os.PathLike):
        return list(filter(None, map(skill_name, source or ())))
    lines = software_skills(source, encoding)
    names = read_dictionary(read_lines(Path(source), encoding) if lines is None else lines)
    if not names:
        raise UserError(f"{source} names no skills.")
    return names
