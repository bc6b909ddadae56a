"""The one saved-model format: a folder of JSON and plain arrays, which can hold no code."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from flax import traverse_util

from cddgen.data.files import replacing
from cddgen.errors import UserError

FORMAT_VERSION = 1
# The description comes last by name, and so is put in place last: it marks a finished model.
FILES = ARRAYS, DESCRIPTION = "arrays.npz", "model.json"


def is_model(path: Path) -> bool:
    return (path / DESCRIPTION).is_file()


def require_room(path: Path, overwrite: bool) -> None:
    if is_model(path):
        if not overwrite:
            raise UserError(f"{path} already holds a model. Give --overwrite to replace it.")
    elif path.exists() and (not path.is_dir() or {p.name for p in path.iterdir()} - {ARRAYS}):
        raise UserError(f"{path} exists and is not a model. Choose another place.")


def save(
    path: Path, kind: str, description: dict[str, Any], arrays: dict, *, overwrite: bool = False
) -> None:
    require_room(path, overwrite)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **traverse_util.flatten_dict(arrays, sep="/"))
    digest = hashlib.sha256(buffer.getbuffer()).hexdigest()
    header = {"format_version": FORMAT_VERSION, "kind": kind, "arrays_sha256": digest}
    with replacing(path) as draft:
        draft.mkdir()
        (draft / ARRAYS).write_bytes(buffer.getbuffer())
        text = json.dumps(header | description, indent=1, ensure_ascii=False)
        (draft / DESCRIPTION).write_text(text, encoding="utf-8")


def load(path: Path, kind: str) -> tuple[dict[str, Any], dict]:
    if not is_model(path):
        raise UserError(f"{path} is not a saved model: there is no {path / DESCRIPTION}.")
    try:
        description = json.loads((path / DESCRIPTION).read_text(encoding="utf-8"))
        if description["format_version"] > FORMAT_VERSION:
            raise UserError(f"{path} is in a newer format than this cddgen reads. Please upgrade.")
        if description["kind"] != kind:
            raise UserError(f"{path} is a {description['kind']} model, not a {kind} model.")
        data = (path / ARRAYS).read_bytes()
        if hashlib.sha256(data).hexdigest() != description["arrays_sha256"]:
            raise ValueError(f"{ARRAYS} does not match its checksum")
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            return description, traverse_util.unflatten_dict(dict(stored), sep="/")
    except UserError:
        raise
    except (ValueError, KeyError, TypeError, FileNotFoundError, zipfile.BadZipFile) as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: Exception) -> UserError:
    return UserError(f"The model in {path} is damaged ({type(error).__name__}: {error}).")
