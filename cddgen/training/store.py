"""The one saved-model format: a folder of JSON and plain arrays, which can hold no code."""

import contextlib
import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cddgen.errors import UserError
from cddgen.files import atomic
from cddgen.files.atomic import StrPath
from cddgen.settings import FORMAT_VERSION, flatten

FILES = ARRAYS, DESCRIPTION = "arrays.npz", "model.json"
CHECKSUM = "description_sha256"
DAMAGE = ValueError, KeyError, TypeError, AttributeError, FileNotFoundError, zipfile.BadZipFile


def is_model(path: Path) -> bool:
    return (path / DESCRIPTION).is_file()


def require_vacant(path: Path, overwrite: bool) -> None:
    """Refuses a place for a model that holds something which would be lost."""
    if is_model(path):
        if not overwrite:
            raise UserError(f"{path} already holds a model. Give --overwrite to replace it.")
    elif path.is_file() or set(path.glob("[!.]*")) - {path / ARRAYS, *abandoned_arrays(path)}:
        raise UserError(f"{path} exists and is not a model. Choose another place.")
    for part in (path, path / ARRAYS, path / DESCRIPTION):
        atomic.require_not_read_only(part)


def workdir_for(out: StrPath | None, workdir: StrPath | None, overwrite: bool) -> Path | None:
    """Checks, before any training, that a model can go to `out`. Its run goes beside it."""
    if out is not None:
        require_vacant(Path(out), overwrite)
        model_folder = Path(out).resolve()
        workdir = workdir or f"{model_folder}.run"
        if Path(workdir).resolve().is_relative_to(model_folder):
            raise UserError("The work directory is not safe to share, so keep it out of the model.")
    return Path(workdir) if workdir else None


def require_writable(
    out: Path | None, inputs: Iterable[object], digests: Sequence[str], overwrite: bool
) -> None:
    """Refuses to write over a saved model, one of `inputs`, or a training file by its digest."""
    if out is None:
        return
    if out.is_dir() or (out.name in FILES and is_model(out.parent)):
        raise UserError(f"{out} is a folder or part of a model. Choose another file.")
    if out.is_file():
        atomic.require_not_read_only(out)
    if not overwrite:
        atomic.require_not_input(out, inputs, digests)


def staged_arrays(path: Path, digest: str) -> Path:
    """Where a model's arrays wait while it is saved."""
    return path / f"arrays.{digest[:16]}.npz"


def abandoned_arrays(path: Path) -> list[Path]:
    """What a save that was killed has left behind."""
    return list(path.glob(staged_arrays(path, "?" * 16).name))


def checksum(description: Mapping[str, Any]) -> str:
    """Of the values alone, so that other spacing or line ends do not count as an edit."""
    values = {name: value for name, value in description.items() if name != CHECKSUM}
    canonical = json.dumps(json.loads(json.dumps(values)), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()


def save(
    path: Path, kind: str, description: dict[str, Any], arrays: dict, *, overwrite: bool = False
) -> None:
    """Writing the description is the one step that replaces an earlier model.

    Until then the new arrays wait under a name of their own, where `opened` also looks. So a
    kill at any moment leaves either the old model or the new one.
    """
    require_vacant(path, overwrite)
    with atomic.scratch_folder(path) as draft:
        np.savez(draft / ARRAYS, allow_pickle=False, **flatten(arrays, "/"))
        digest = atomic.file_digest(draft / ARRAYS)
        header = {"format_version": FORMAT_VERSION, "kind": kind, "arrays_sha256": digest}
        header[CHECKSUM] = checksum(header | description)
        text = json.dumps(header | description, indent=1, ensure_ascii=False)
        (draft / DESCRIPTION).write_text(text, encoding="utf-8")
        for name in FILES:
            atomic.copy_permissions(path / name, draft / name)

        staged = (draft / ARRAYS).replace(staged_arrays(path, digest))
        (draft / DESCRIPTION).replace(path / DESCRIPTION)
        staged.replace(path / ARRAYS)
    for abandoned in abandoned_arrays(path):
        abandoned.unlink()


@contextlib.contextmanager
def opened(path: Path, kind: str) -> Iterator[tuple[dict[str, Any], dict]]:
    """Yields the description and the arrays. What the block finds missing counts as damage."""
    if not is_model(path):
        raise UserError(f"{path} is not a saved model: there is no {path / DESCRIPTION}.")
    try:
        description = json.loads((path / DESCRIPTION).read_text(encoding="utf-8"))
        version = description["format_version"]
        if version > FORMAT_VERSION:
            raise UserError(f"{path} is in a newer format than this cddgen reads. Please upgrade.")
        # Version 1 has no checksum of its description.
        if version > 1 and description[CHECKSUM] != checksum(description):
            raise ValueError(f"{DESCRIPTION} has changed since it was saved")
        if description["kind"] != kind:
            raise UserError(f"{path} is a {description['kind']} model, not a {kind} model.")
        digest = description["arrays_sha256"]
        staged = staged_arrays(path, digest)
        file = staged if staged.exists() else path / ARRAYS
        if atomic.file_digest(file) != digest:
            raise ValueError(f"{ARRAYS} does not match its checksum")
        with np.load(file, allow_pickle=False) as stored:
            yield description, nested(dict(stored))
    except UserError:
        raise
    except DAMAGE as error:
        reason = f"{type(error).__name__}: {error}"
        raise UserError(f"The model in {path} is damaged ({reason}).") from None


def nested(flat: Mapping[str, np.ndarray]) -> dict:
    """Flax has this too, but a model that answers in NumPy starts sooner without JAX."""
    tree: dict = {}
    for path, array in flat.items():
        *folders, name = path.split("/")
        branch = tree
        for folder in folders:
            branch = branch.setdefault(folder, {})
        branch[name] = array
    return tree
