"""A publisher's release of a taxonomy, as it is downloaded: tables in a folder or a zip file."""

import contextlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.passthrough import whole_table

# Where a table comes in several types of file, the first is read.
TABLE_TYPES = (".txt", ".csv", ".tsv", ".xlsx", ".ods")
LARGEST_TABLE = 2**28  # Bytes. Those that are read from O*NET and ESCO have a few million.
# zipfile raises the last two for an encrypted file and for an unknown compression.
ZIP_ERRORS = (zipfile.BadZipFile, FileNotFoundError, RuntimeError, NotImplementedError)


def is_release(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def table_name(file: PurePath) -> str:
    """The same for "Job Titles.txt" and "job_titles.csv"."""
    return file.stem.casefold().replace("_", " ")


class Release:
    """`files` are the tables' paths within it. A folder is searched two levels deep."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path, self.encoding = path, encoding
        if path.is_dir():
            found = [*path.glob("*"), *path.glob("*/*")]
            names = [file.relative_to(path).as_posix() for file in found]
        else:
            with self._archive() as archive:
                names = archive.namelist()
        self._stored_names = {PurePosixPath(name): name for name in names}
        tables = [file for file in self._stored_names if file.suffix.lower() in TABLE_TYPES]
        self.files = sorted(tables, key=lambda file: (TABLE_TYPES.index(file.suffix.lower()), file))

    @contextlib.contextmanager
    def _archive(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.path) as archive:
                yield archive
        except ZIP_ERRORS as error:
            raise UserError(f"Cannot read {self.path} as a zip file: {error}.") from None

    def find(self, pattern: str, beside: PurePosixPath | None = None) -> PurePosixPath | None:
        """The one table whose name matches, anywhere or in the folder of the file `beside`."""
        tables: dict[PurePosixPath, PurePosixPath] = {}
        for file in self.files:
            is_near = beside is None or file.parent == beside.parent
            if is_near and re.fullmatch(pattern, table_name(file)):
                tables.setdefault(file.parent / table_name(file), file)
        if len(tables) > 1:
            listed = ", ".join(map(str, tables.values()))
            raise UserError(
                f"{self.path} holds several taxonomies or languages: {listed}. "
                "Give the folder of one, or for ESCO its file."
            )
        return next(iter(tables.values()), None)

    def table(self, file: PurePosixPath, wanted: Sequence[str]) -> pd.DataFrame:
        if self.path.is_dir():
            return whole_table(self.path / file, wanted, self.encoding)
        with self._archive() as archive:
            name = self._stored_names[file]
            if archive.getinfo(name).file_size > LARGEST_TABLE:
                raise UserError(f"{file} in {self.path} is over {LARGEST_TABLE >> 20} MiB.")
            return whole_table(zipfile.Path(archive, name), wanted, self.encoding)
