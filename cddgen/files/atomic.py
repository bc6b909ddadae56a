"""Writing so that a failure leaves no half-written result and loses no earlier one."""

import contextlib
import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cddgen.errors import UserError

StrPath = str | os.PathLike[str]
WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def require_not_read_only(path: Path) -> None:
    """A rename would replace a read-only file without complaint, and so would any write by root."""
    if path.exists() and not (path.stat().st_mode & WRITE_BITS and os.access(path, os.W_OK)):
        raise UserError(f"{path} is read-only. Choose another place, or make it writable.")


def copy_permissions(earlier: Path, draft: Path) -> None:
    if earlier.is_file():
        shutil.copymode(earlier, draft)


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder for drafts. It lies in `parent`, so that a rename can move them there."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".cddgen-", dir=parent) as scratch:
        yield Path(scratch)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a place to write a file, which becomes `path` if the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A pipe or a device can only be written in place.
        return
    require_not_read_only(path)
    path = path.resolve()
    with scratch_folder(path.parent) as scratch:
        draft = scratch / path.name
        yield draft
        copy_permissions(path, draft)
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def location_digest(path: Path) -> str:
    """Tells where a file is, without a model having to name its user's folders."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def paths_among(inputs: Iterable[object]) -> list[Path]:
    """The inputs that are paths. The others are data in memory, or were not given."""
    return [Path(path) for path in inputs if isinstance(path, str | os.PathLike)]


def source_digests(*inputs: object) -> list[str]:
    """Kept in a model, so that no output replaces a file that it learnt from.

    A file is known by its content, in case it moves, and by its location, in case it changes.
    The files of a folder are known by their locations alone.
    """
    digests = []
    for path in paths_among(inputs):
        if path.is_file():
            digests += [file_digest(path), location_digest(path)]
        elif path.is_dir():
            digests += [location_digest(file) for file in sorted(path.iterdir())]
    return digests


def require_not_input(out: Path, inputs: Iterable[object], digests: Sequence[str]) -> None:
    """Refuses an `out` that is one of the paths among `inputs`, or has one of `digests`."""
    if not out.is_file():
        return
    if any(path.is_file() and out.samefile(path) for path in paths_among(inputs)):
        raise UserError(f"{out} is an input. Choose another file, or give --overwrite.")
    if digests and (location_digest(out) in digests or file_digest(out) in digests):
        raise UserError(f"{out} is the training data. Choose another file, or give --overwrite.")
