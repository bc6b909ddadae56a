"""What every experiment does first and last: read the flags, claim a folder, write the results."""

import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from ml_collections import ConfigDict

from cddgen.cli.console import console
from cddgen.cli.options import Parser
from cddgen.errors import UserError, unknown
from cddgen.files.atomic import file_digest, replacing, write_text
from experiments.support.flags import parse
from experiments.support.workdir import (
    CONFIG,
    CONFIGS,
    RESULTS,
    experiment_named,
    has_trained,
    require_same,
)

Results = dict[str, dict[str, Any]]
log = logging.getLogger("cddgen")


def method_config(config: ConfigDict, method: str) -> ConfigDict:
    sections = [name for name, value in config.items() if isinstance(value, ConfigDict)]
    if method not in sections:
        raise unknown("method", method, sections)
    own = ConfigDict(config[method].to_dict() | {"seed": config.seed}).lock()
    return experiment_named(config.experiment).PRESETS.checked(own)


def keep_copy(source: Path, copy: Path, workdir: Path) -> None:
    """Copies data into the work directory, so that it can be scored from there alone."""
    if source.is_dir():
        for file in filter(Path.is_file, source.iterdir()):
            keep_copy(file, copy / file.name, workdir)
    elif not (copy.exists() and has_trained(workdir)):
        with replacing(copy) as draft:
            shutil.copyfile(source, draft)
    elif file_digest(copy) != file_digest(source):
        raise UserError(f"{source} has changed since the runs in {workdir} began.")


def run_experiment(config: ConfigDict, workdir: Path) -> Results:
    for method in config.methods:  # A mistake in the last method should not wait for the rest.
        if method not in getattr(experiment_named(config.experiment), "PEERS", ()):
            method_config(config, method)
    require_same(config, workdir)
    write_text(workdir / CONFIG, json.dumps(config.to_dict(), indent=1))
    (workdir / RESULTS).unlink(missing_ok=True)
    results = experiment_named(config.experiment).run(config, workdir)
    write_text(workdir / RESULTS, json.dumps(results, indent=1))
    return results


def markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:.4g}"
        text = " ".join(str(value).split())
        return "".join(f"\\{mark}" if mark in "\\|<[*`" else mark for mark in text)

    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in rows)


def main(name: str, description: str | None, argv: Sequence[str] | None = None) -> None:
    parser = Parser(
        f"python -m experiments.{name}",
        description=description,
        add_help=False,
        allow_abbrev=False,
    )
    parser.add_argument("-h", "--help", action="store_true", help="list the presets and fields")
    parser.add_argument("--config", default=str(CONFIGS / f"{name}.py"), metavar="FILE[:PRESET]")
    parser.add_argument("--workdir", type=Path, default=Path("runs", name), metavar="DIR")
    with console():
        flags, file = parse(parser, argv)
        config = file.config
        if config.experiment != name:
            raise UserError(f"That config is for experiments.{config.experiment}.")
        print(json.dumps(run_experiment(config, flags.workdir), indent=1))
        pictures = "".join(f"\n  {path}" for path in sorted(flags.workdir.glob("*.png")))
        log.info("The results are in %s, and the pictures are:%s", flags.workdir, pictures)
