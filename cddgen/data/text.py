"""A file's bytes and text, compressed or not."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from cddgen.errors import UserError

OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Left to choose among all code pages, the detector takes Western text for Baltic or Czech.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MAX_BYTES = 2**31


def open_file(path: Path, mode: str, **options: Any) -> Any:
    return OPENERS.get(path.suffix.lower(), open)(path, mode, **options)


def file_type(path: Path) -> str:
    """The extension in lower case, past that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def read_bytes(path: Path) -> bytes:
    try:
        with open_file(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"Cannot read {path}: {getattr(error, 'strerror', '') or error}.") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} holds more than the limit of {MAX_BYTES >> 30} GiB.")
    if not data:
        raise UserError(f"{path} is empty.")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    choices = [encoding] if encoding else ENCODINGS
    match = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=choices, threshold=1.0 if encoding else 0.2
    ).best()
    if match is None:
        raise UserError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding."
        )
    return str(match)
