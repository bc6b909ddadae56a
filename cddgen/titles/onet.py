"""O*NET's text database: in a folder, in a zip file, or downloaded and cached."""

import logging
import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.formats import Sheets
from cddgen.files.passthrough import texts
from cddgen.files.tables import read_table
from cddgen.files.text import MAX_BYTES, decoding, lines_of, read_text

URL = "https://www.onetcenter.org/dl_files/database/db_30_1_text.zip"
OCCUPATIONS, CODE = "Occupation Data.txt", "O*NET-SOC Code"
CREDIT = (
    "This includes information from the O*NET Database by the U.S. Department of Labor, Employment "
    "and Training Administration (USDOL/ETA), used under the CC BY 4.0 license. O*NET is a "
    "trademark of USDOL/ETA, which has not approved, endorsed or tested these modifications."
)
TIMEOUT_SECONDS = 30


def locate(source: StrPath) -> Path:
    return download() if source == "onet" and not Path(source).exists() else Path(source)


def is_database(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and zipfile.is_zipfile(path))


def download() -> Path:
    import pooch

    url = os.environ.get("CDDGEN_ONET_URL", URL)
    cache = os.environ.get("CDDGEN_CACHE") or pooch.os_cache("cddgen")
    pooch.get_logger().setLevel(logging.WARNING)
    advice = "Get the text database from onetcenter.org, and give its zip file or folder instead."
    try:
        fetch = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        path = Path(pooch.retrieve(url, known_hash=None, path=cache, downloader=fetch))
    except OSError as error:
        raise UserError(f"Cannot download {url} ({type(error).__name__}). {advice}") from None
    if not zipfile.is_zipfile(path):
        path.unlink()
        raise UserError(f"{url} gave something other than a zip file. {advice}")
    return path


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir():
            names = [str(file) for file in (*path.glob("*/*"), *path.glob("*"))]
        else:
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
        self.files = {PurePosixPath(Path(name)).name.casefold(): name for name in names}
        if OCCUPATIONS.casefold() not in self.files:
            raise UserError(f"{path} is not an O*NET text database: it has no {OCCUPATIONS!r}.")

    def _text(self, name: str) -> str:
        if self.path.is_dir():
            return read_text(Path(name))
        try:
            with zipfile.ZipFile(self.path) as archive, archive.open(name) as stream:
                return str(decoding(self.path, stream.read(MAX_BYTES), None))
        except (zipfile.BadZipFile, zlib.error) as error:
            raise UserError(f"Cannot read {self.path}: {error}.") from None

    def column(self, file: str, column: str) -> list[tuple[str, str]]:
        """Each code with its cell. A file or a column that the database lacks gives nothing."""
        if file.casefold() not in self.files:
            return []
        # These files have tabs and no quoting: a quote is part of its cell.
        lines = lines_of([self._text(self.files[file.casefold()])])
        rows = [line[:-1].split("\t") for line in lines]
        if len(rows) < 2:
            return []
        table = read_table(Sheets(f"{file} in {self.path}", {"": rows}), [CODE, column])
        if column.casefold() not in map(str.casefold, table.columns):
            return []
        pairs = zip(texts(table, CODE), texts(table, column), strict=True)
        return [(code, cell) for code, cell in pairs if cell != "n/a"]
