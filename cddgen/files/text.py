"""A file's bytes and text, compressed or not."""

import bz2
import codecs
import contextlib
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from cddgen.errors import UserError
from cddgen.files.atomic import replacing

OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Left to choose among all code pages, the detector takes Western text for Baltic or Czech.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MAX_BYTES = 2**31
LONGEST_LINE = 2**26
PIECE = 2**21


def open_file(path: Path, mode: str, **options: Any) -> Any:
    return OPENERS.get(path.suffix.lower(), open)(path, mode, **options)


def file_type(path: Path) -> str:
    """The extension in lower case, past that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


@contextlib.contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with open_file(path, "rb") as stream:
            yield stream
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


def stream_text(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The text of a file of any size, in pieces. The first that is not ASCII sets the encoding."""
    decoder = None
    with reading(path) as stream:
        try:
            while data := stream.read(PIECE):
                if decoder:
                    yield decoder.decode(data)
                elif data.isascii() and b"\0" not in data:
                    yield data.decode()
                else:
                    data += stream.read(PIECE)
                    cuts = range(len(data) // 4 * 4 - 4, PIECE, -4)  # Between two characters.
                    head = data[: next((n for n in cuts if data[n] < 0x80), None)]
                    encoding = decoding(path, head, encoding).encoding
                    decoder = codecs.getincrementaldecoder(encoding)()
                    yield decoder.decode(data).removeprefix("\ufeff")
            yield decoder.decode(b"", final=True) if decoder else ""
        except UnicodeError:
            raise not_text(path, encoding) from None


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    """Whatever a line ended in, it ends in "\\n"."""
    rest = ""
    for piece in pieces:
        text = rest + piece
        cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        yield from io.StringIO(text[:cut], newline=None)
        if len(rest := text[cut:]) > LONGEST_LINE:
            raise UserError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
    if rest:
        yield rest.removesuffix("\r") + "\n"


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    return [line[:-1] for line in lines_of([read_text(path, encoding)])]
