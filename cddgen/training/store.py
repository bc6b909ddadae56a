"""The one saved-model format: a folder of JSON and plain arrays, which can hold no code."""

import contextlib
import functools
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath, file_digest, replacing, require_not_input
from cddgen.settings import FORMAT_VERSION, flatten

# The description comes last by name, and so is put in place last: it marks a finished model.
FILES = ARRAYS, DESCRIPTION = "arrays.npz", "model.json"
DAMAGE = ValueError, KeyError, TypeError, AttributeError, FileNotFoundError, zipfile.BadZipFile


def is_model(path: Path) -> bool:
    return (path / DESCRIPTION).is_file()


def require_vacant(path: Path, overwrite: bool) -> None:
    if is_model(path):
        if not overwrite:
            raise UserError(f"{path} already holds a model. Give --overwrite to replace it.")
    elif path.exists() and (not path.is_dir() or {p.name for p in path.iterdir()} - {ARRAYS}):
        raise UserError(f"{path} exists and is not a model. Choose another place.")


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
    if not overwrite:
        require_not_input(out, inputs, digests)


def save(
    path: Path, kind: str, description: dict[str, Any], arrays: dict, *, overwrite: bool = False
) -> None:
    require_vacant(path, overwrite)
    with replacing(path) as draft:
        draft.mkdir()
        np.savez(draft / ARRAYS, allow_pickle=False, **flatten(arrays, "/"))
        digest = file_digest(draft / ARRAYS)
        header = {"format_version": FORMAT_VERSION, "kind": kind, "arrays_sha256": digest}
        text = json.dumps(header | description, indent=1, ensure_ascii=False)
        (draft / DESCRIPTION).write_text(text, encoding="utf-8")


@contextlib.contextmanager
def opened(path: Path, kind: str) -> Iterator[tuple[dict[str, Any], dict]]:
    """Yields the description and the arrays. What the block finds missing counts as damage."""
    if not is_model(path):
        raise UserError(f"{path} is not a saved model: there is no {path / DESCRIPTION}.")
    try:
        description = json.loads((path / DESCRIPTION).read_text(encoding="utf-8"))
        if description["format_version"] > FORMAT_VERSION:
            raise UserError(f"{path} is in a newer format than this cddgen reads. Please upgrade.")
        if description["kind"] != kind:
            raise UserError(f"{path} is a {description['kind']} model, not a {kind} model.")
        if file_digest(path / ARRAYS) != description["arrays_sha256"]:
            raise ValueError(f"{ARRAYS} does not match its checksum")
        with np.load(path / ARRAYS, allow_pickle=False) as stored:
            yield description, nested(stored)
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
        functools.reduce(lambda at, key: at.setdefault(key, {}), folders, tree)[name] = array
    return tree
