"""A file's bytes and text, compressed or not."""

import bz2
import codecs
import contextlib
import gzip
import io
import json
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any, Protocol, runtime_checkable

from cddgen.errors import UserError
from cddgen.files.atomic import replacing

OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
STANDARD_INPUT = Path("-")
MAX_BYTES = 2**31
LONGEST_LINE = 2**26
PIECE = 2**21

type Readable = Path | zipfile.Path


@runtime_checkable
class Writable(Protocol):
    """An open file, compressed or not, or standard output."""

    def write(self, data: Any, /) -> Any: ...


def open_file(path: Readable, mode: Any, **options: Any) -> Any:
    if opener := OPENERS.get(path.suffix.lower()):
        return opener(path, mode, **options)
    return path.open(mode, **options)


def file_type(path: Readable) -> str:
    """The extension in lower case, past that of any compression."""
    is_compressed = path.suffix.lower() in OPENERS
    return (PurePath(path.stem) if is_compressed else path).suffix.lower()


def name_of(path: Readable) -> str:
    return "standard input" if str(path) == str(STANDARD_INPUT) else str(path)


@contextlib.contextmanager
def reading(path: Readable) -> Iterator[IO[bytes]]:
    try:
        if str(path) == str(STANDARD_INPUT):
            yield sys.stdin.buffer
        else:
            with open_file(path, "rb") as stream:
                yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", "") or error
        raise UserError(f"Cannot read {name_of(path)}: {reason}.") from None


@contextlib.contextmanager
def writing(path: Path | None) -> Iterator[IO[str]]:
    """A text stream that becomes `path` when it is whole, or standard output."""
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, open_file(draft, "wt", encoding="utf-8", newline="") as stream:
        yield stream


def too_large(path: Readable) -> UserError:
    return UserError(f"{name_of(path)} holds more than the limit of {MAX_BYTES >> 30} GiB.")


def read_bytes(path: Readable) -> bytes:
    with reading(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(path)
    if not data:
        raise UserError(f"{name_of(path)} is empty.")
    return data


def as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Reads bytes that are not UTF-8 as Windows-1252, and leaves the text around them alone.

    A detector would pick one encoding for the whole file, so one stray byte would garble it all.
    """
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    ahead = error.object[error.start : error.start + 4]
    invalid = ahead.decode(errors="replace").count("\N{REPLACEMENT CHARACTER}")
    if min(ahead) >= 0x80 and invalid >= 3 and len(set(ahead)) >= 3:
        raise error  # Western text has no such runs. This is another alphabet, or not text.
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error("cddgen_windows_1252", as_windows_1252)


def stream_text(
    path: Readable, encoding: str | None = None, *, limited: bool = False
) -> Iterator[str]:
    """A file's text, in pieces. It is `limited` to MAX_BYTES for a caller that keeps it all."""
    errors = "strict" if encoding else "cddgen_windows_1252"
    with reading(path) as stream:
        data = stream.read(max(PIECE, 4))
        size = len(data)
        try:
            # The first four bytes tell UTF-8 from UTF-16 and UTF-32, in any text as in JSON.
            decoder = codecs.getincrementaldecoder(encoding or json.detect_encoding(data))(errors)
            yield decoder.decode(data).removeprefix("\N{BYTE ORDER MARK}")
            while data := stream.read(PIECE):
                size += len(data)
                if limited and size > MAX_BYTES:
                    raise too_large(path)
                yield decoder.decode(data)
            yield decoder.decode(b"", final=True)
        except UnicodeError, LookupError:
            raise UserError(
                f"{name_of(path)} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
                "Save it as UTF-8, or name its encoding with --encoding."
            ) from None


def read_text(path: Readable, encoding: str | None = None) -> str:
    text = "".join(stream_text(path, encoding, limited=True))
    if not text:
        raise UserError(f"{name_of(path)} is empty.")
    return text


def lines_of(pieces: Iterable[str], *, own_ends: bool = False) -> Iterator[str]:
    """Each line ends in "\\n", or with `own_ends` in whatever it ended in."""
    newline = "" if own_ends else None
    rest = ""
    for piece in pieces:
        text = rest + piece
        # A "\r" at the very end may be the first half of "\r\n".
        cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        yield from io.StringIO(text[:cut], newline=newline)
        rest = text[cut:]
        if len(rest) > LONGEST_LINE:
            raise UserError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
    if rest:
        yield rest.removesuffix("\r") + "\n"


def read_lines(path: Readable, encoding: str | None = None) -> list[str]:
    return [line[:-1] for line in lines_of([read_text(path, encoding)])]
