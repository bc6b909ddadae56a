"""What every experiment does first and last: read the flags, claim a folder, write the results."""

import argparse
import importlib
import json
import logging
import runpy
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd
from ml_collections import ConfigDict

from cddgen.cli.console import console
from cddgen.errors import UserError, unknown
from cddgen.files.atomic import file_digest, replacing, write_text
from cddgen.settings import differences, from_json, override

EXPERIMENTS = ("mnist_corrgan", "skills_corrgan", "word_similarity", "job_titles")
CONFIGS = Path(__file__).parent.parent / "configs"
CONFIG, RESULTS = "config.json", "results.json"
Results = dict[str, dict[str, Any]]
log = logging.getLogger("cddgen")


def parse(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None
) -> tuple[argparse.Namespace, ConfigDict, Callable[..., None] | None]:
    """Returns the flags, the config with each --config.FIELD=VALUE applied, and its sweep."""
    flags, rest = parser.parse_known_args(argv)
    changes, words = {}, iter(rest)
    for word in words:
        if not word.startswith("--config."):
            parser.error(f"unrecognized argument: {word}")
        name, equals, value = word.removeprefix("--config.").partition("=")
        changes[name] = value if equals else next(words, "")
    path, _, preset = flags.config.partition(".py:")
    path = Path(f"{path}.py" if preset else path)
    if not path.is_file():
        files = sorted(f"configs/{p.name}" for p in CONFIGS.glob("*.py") if p.stem[0] != "_")
        raise unknown("config file", str(path), set(files) - {"configs/common.py"})
    module = runpy.run_path(str(path))
    config = module["get_config"](*filter(None, [preset]))
    return flags, override(config, changes), module.get("sweep")


def experiment_of(config: ConfigDict) -> ModuleType:
    """It has `run(config, workdir)`, `score(config, workdir, method, step)` and `PRESETS`."""
    if config.experiment not in EXPERIMENTS:
        raise unknown("experiment", config.experiment, EXPERIMENTS)
    return importlib.import_module(f"experiments.{config.experiment}")


def method_config(config: ConfigDict, method: str) -> ConfigDict:
    sections = [name for name, value in config.items() if isinstance(value, ConfigDict)]
    if method not in sections:
        raise unknown("method", method, sections)
    own = ConfigDict(config[method].to_dict() | {"seed": config.seed}).lock()
    return experiment_of(config).PRESETS.checked(own)


def saved_config(workdir: Path) -> ConfigDict:
    if not (workdir / CONFIG).is_file():
        raise UserError(f"{workdir} is not an experiment's work directory: it has no {CONFIG}.")
    return from_json(json.loads((workdir / CONFIG).read_text(encoding="utf-8")))


def has_trained(workdir: Path) -> bool:
    return any(workdir.glob("**/checkpoints/*"))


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


def require_same(config: ConfigDict, workdir: Path) -> None:
    """A method that has not begun may change, and so may the choice of methods."""
    if not (has_trained(workdir) and (workdir / CONFIG).exists()):
        return
    changed = [
        name
        for name in differences(saved_config(workdir).to_dict(), config.to_dict())
        if name != "methods" and ("." not in name or (workdir / name.split(".")[0]).exists())
    ]
    if changed:
        raise UserError(
            f"{workdir} holds an experiment that differs in {', '.join(changed)}. "
            "Repeat its command to resume it, or choose another --workdir."
        )


def is_finished(config: ConfigDict, workdir: Path) -> bool:
    done = (workdir / RESULTS).exists()
    return done and not differences(saved_config(workdir).to_dict(), config.to_dict())


def run_experiment(config: ConfigDict, workdir: Path) -> Results:
    for method in config.methods:  # A mistake in the last method should not wait for the rest.
        if method not in getattr(experiment_of(config), "PEERS", ()):
            method_config(config, method)
    require_same(config, workdir)
    write_text(workdir / CONFIG, json.dumps(config.to_dict(), indent=1))
    (workdir / RESULTS).unlink(missing_ok=True)
    results = experiment_of(config).run(config, workdir)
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
    parser = argparse.ArgumentParser(
        f"python -m experiments.{name}",
        description=description,
        epilog="--config.FIELD=VALUE changes any field of the config.",
        allow_abbrev=False,
    )
    parser.add_argument("--config", default=str(CONFIGS / f"{name}.py"), metavar="FILE[:PRESET]")
    parser.add_argument("--workdir", type=Path, default=Path("runs", name), metavar="DIR")
    with console():
        flags, config, _ = parse(parser, argv)
        if config.experiment != name:
            raise UserError(f"That config is for experiments.{config.experiment}.")
        print(json.dumps(run_experiment(config, flags.workdir), indent=1))
        pictures = "".join(f"\n  {path}" for path in sorted(flags.workdir.glob("*.png")))
        log.info("The results are in %s, and the pictures are:%s", flags.workdir, pictures)
