"""`run.json`: the config and the data that a run began with."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from cddgen.errors import UserError
from cddgen.files.atomic import write_text
from cddgen.settings import FORMAT_VERSION, Presets, differences

RECORD = "run.json"


class DamagedRun(UserError):
    def __init__(self, part: Path) -> None:
        super().__init__(f"{part} is damaged. Give --overwrite to train again from the start.")


def digest_of(*arrays: np.ndarray, names: object = None) -> str:
    """Tells whether a run is resumed on the data that it began with."""
    digest = hashlib.sha256(json.dumps(names).encode())
    for array in arrays:
        digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()


@dataclasses.dataclass(frozen=True)
class RunRecord:
    """`data` is a digest of the training data."""

    config: dict[str, Any]
    data: str
    format_version: int = FORMAT_VERSION

    @classmethod
    def read(cls, directory: Path) -> "RunRecord":
        try:
            stored = json.loads((directory / RECORD).read_text(encoding="utf-8"))
            is_newer = stored["format_version"] > FORMAT_VERSION
            record = None if is_newer else cls(**stored)
        except ValueError, KeyError, TypeError:
            raise DamagedRun(directory / RECORD) from None
        if record is None:
            raise UserError(f"{directory} was written by a newer cddgen. Please upgrade.")
        return record

    def write(self, directory: Path) -> None:
        write_text(directory / RECORD, json.dumps(dataclasses.asdict(self), indent=1))

    def migrated(self, presets: Presets) -> "RunRecord":
        return RunRecord(presets.migrated(self.config, self.format_version).to_dict(), self.data)

    def differences(self, other: "RunRecord") -> list[str]:
        return differences(dataclasses.asdict(self), dataclasses.asdict(other))


def run_version(workdir: Path | None, restart: bool = False) -> int:
    """The format version whose presets apply in `workdir`.

    A run that an earlier release began goes on with that release's presets, so that the same
    command resumes it. A titles run and an experiment keep their runs in subfolders.
    """
    if workdir is None or restart:
        return FORMAT_VERSION
    runs = (path.parent for path in workdir.glob(f"**/{RECORD}"))
    begun = [RunRecord.read(run) for run in runs if any(run.glob("checkpoints/*"))]
    return min((record.format_version for record in begun), default=FORMAT_VERSION)
