"""Writing so that a failure leaves no half-written result and loses no earlier one."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from cddgen.errors import UserError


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


def require_not_input(out: Path, inputs: Iterable[object], digest: str | None = None) -> None:
    """Refuses an `out` that is one of the paths among `inputs`, or has the content of `digest`."""
    if not out.is_file():
        return
    paths = [Path(path) for path in inputs if isinstance(path, str | os.PathLike)]
    if any(path.exists() and out.samefile(path) for path in paths):
        raise UserError(f"{out} is an input. Choose another file, or give --overwrite.")
    if digest and file_digest(out) == digest:
        raise UserError(f"{out} is the training data. Choose another file, or give --overwrite.")
