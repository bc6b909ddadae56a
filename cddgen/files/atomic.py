"""Writing so that a failure leaves no half-written result and loses no earlier one."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cddgen.errors import UserError

StrPath = str | os.PathLike[str]


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a place to write a file or a folder, which becomes `path` if the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A pipe or a device can only be written in place.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".cddgen-", dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        yield draft
        if draft.is_dir() and path.is_dir():
            for part in sorted(draft.iterdir()):
                part.replace(path / part.name)
        else:
            if path.is_file():
                shutil.copymode(path, draft)
            draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def files_among(inputs: Iterable[object]) -> list[Path]:
    paths = (Path(path) for path in inputs if isinstance(path, str | os.PathLike))
    return [path for path in paths if path.is_file()]


def source_digests(*inputs: object) -> list[str]:
    """Kept in a model, so that no output replaces a file that it learnt from."""
    return [file_digest(path) for path in files_among(inputs)]


def require_not_input(out: Path, inputs: Iterable[object], digests: Sequence[str]) -> None:
    """Refuses an `out` that is one of the paths among `inputs`, or has one of `digests`."""
    if not out.is_file():
        return
    if any(map(out.samefile, files_among(inputs))):
        raise UserError(f"{out} is an input. Choose another file, or give --overwrite.")
    if digests and file_digest(out) in digests:
        raise UserError(f"{out} is the training data. Choose another file, or give --overwrite.")
