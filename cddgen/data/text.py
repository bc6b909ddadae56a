"""A file's bytes and text, compressed or not."""

import bz2
import contextlib
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from cddgen.data.files import replacing
from cddgen.errors import UserError

OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Left to choose among all code pages, the detector takes Western text for Baltic or Czech.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MAX_BYTES = 2**31
HEAD_BYTES = 2**22
PIECE = 2**21


def open_file(path: Path, mode: str, **options: Any) -> Any:
    return OPENERS.get(path.suffix.lower(), open)(path, mode, **options)


def file_type(path: Path) -> str:
    """The extension in lower case, past that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


@contextlib.contextmanager
def reading(path: Path, mode: str = "rb", **options: Any) -> Iterator[IO[Any]]:
    try:
        with open_file(path, mode, **options) as stream:
            yield stream
    except UnicodeError:
        raise not_text(path, options["encoding"]) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"Cannot read {path}: {getattr(error, 'strerror', '') or error}.") from None


@contextlib.contextmanager
def writing(path: Path | None) -> Iterator[IO[str]]:
    """A text stream that becomes `path` when it is whole, or standard output."""
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, open_file(draft, "wt", encoding="utf-8", newline="") as stream:
        yield stream


def read_bytes(path: Path) -> bytes:
    with reading(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} holds more than the limit of {MAX_BYTES >> 30} GiB.")
    if not data:
        raise UserError(f"{path} is empty.")
    return data


def not_text(path: Path, encoding: str | None) -> UserError:
    return UserError(
        f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
        "Save it as UTF-8, or name its encoding with --encoding."
    )


def decoding(path: Path, data: bytes, encoding: str | None) -> charset_normalizer.CharsetMatch:
    choices = [encoding] if encoding else ENCODINGS
    match = charset_normalizer.from_bytes(
        data, cp_isolation=choices, threshold=1.0 if encoding else 0.2
    ).best()
    if match is None:
        raise not_text(path, encoding)
    return match


def read_text(path: Path, encoding: str | None = None) -> str:
    return str(decoding(path, read_bytes(path), encoding))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    return [line.rstrip("\n") for line in io.StringIO(read_text(path, encoding), newline=None)]


def stream_text(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The text of a file of any size, in pieces, with plain line ends. Its head sets the encoding."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file.")
    with reading(path) as stream:
        head = stream.read(HEAD_BYTES)
    if len(head) == HEAD_BYTES:  # It may end within a character.
        head = head[: next((n for n in range(len(head) - 4, 0, -4) if head[n] < 0x80), None)]
    with reading(path, "rt", encoding=decoding(path, head, encoding).encoding) as stream:
        yield stream.read(PIECE).removeprefix("\ufeff")
        yield from iter(lambda: stream.read(PIECE), "")
