"""Word lists: the text files in lists/, which a folder of the user's can replace or add to."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import StrPath
from cddgen.files.text import read_lines
from cddgen.text.tokens import plain

SHIPPED = Path(__file__).with_name("lists")
ADDITION = ".extra"


@dataclasses.dataclass(frozen=True)
class WordLists:
    """The lines of each list, by its name, in lower case and without comments.

    A model that was trained with lists stores `lines`, which is plain JSON, and is loaded with
    `WordLists(lines)`. It then answers alike whatever becomes of the files.
    """

    lines: Mapping[str, Sequence[str]]

    def entries(self, name: str) -> frozenset[str]:
        """A list whose entries stand between commas or line ends."""
        return frozenset(entry for line in self.lines[name] for entry in between_commas(line))

    def groups(self, name: str) -> list[list[str]]:
        """A list in which each line is a group of entries."""
        return [between_commas(line) for line in self.lines[name]]

    def replacements(self, name: str) -> dict[str, str]:
        """A list of lines such as `mgr, mngr = manager`. A later line wins."""
        found: dict[str, str] = {}
        for line in self.lines[name]:
            short, equals, full = line.partition("=")
            if not equals:
                raise UserError(f"The word list {name} needs 'word = meaning', not {line!r}.")
            found |= dict.fromkeys(between_commas(short), full.strip())
        return found


def between_commas(line: str) -> list[str]:
    return [entry.strip() for entry in line.split(",") if entry.strip()]


def lines_of(path: Path) -> list[str]:
    lines = (" ".join(plain(line).split()) for line in read_lines(path))
    return [line for line in lines if line and not line.startswith("#")]


@functools.cache
def shipped_lines(name: str) -> tuple[str, ...]:
    return tuple(lines_of(SHIPPED / f"{name}.txt"))


def read_word_lists(names: Sequence[str], folder: StrPath | None = None) -> WordLists:
    """The shipped lists. In `folder`, NAME.txt replaces one, and NAME.extra.txt adds to it."""
    own = users_files(Path(folder)) if folder is not None else {}
    lines = {}
    for name in names:
        lines[name] = lines_of(own[name]) if name in own else list(shipped_lines(name))
        if name + ADDITION in own:
            lines[name] += lines_of(own[name + ADDITION])
    return WordLists(lines)


def users_files(folder: Path) -> dict[str, Path]:
    """The folder's text files by name. A misspelt one would be ignored, so it is refused."""
    if not folder.is_dir():
        raise UserError(f"Word lists are read from a folder, and {folder} is not one.")
    known = sorted(path.stem for path in SHIPPED.glob("*.txt"))
    files = {path.stem: path for path in folder.glob("[!.]*.txt")}
    for name in files:
        if name.removesuffix(ADDITION) not in known:
            raise unknown("word list", name, known)
    if not files:
        raise UserError(f"{folder} holds no word list. The shipped ones are in {SHIPPED}.")
    return files
