"""An experiment's work directory: its config, its results, and whether it may be resumed."""

import importlib
import json
from pathlib import Path
from types import ModuleType

from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown
from cddgen.settings import differences, from_json
from cddgen.training.run_record import run_version

EXPERIMENTS = ("mnist_corrgan", "skills_corrgan", "word_similarity", "job_titles")
CONFIGS = Path(__file__).parents[2] / "configs"
CONFIG, RESULTS = "config.json", "results.json"


def experiment_named(name: str) -> ModuleType:
    """It has `run(config, workdir)`, `score(config, workdir, method, step)` and `PRESETS`."""
    if name not in EXPERIMENTS:
        raise unknown("experiment", name, EXPERIMENTS)
    return importlib.import_module(f"experiments.{name}")


def saved_config(workdir: Path) -> ConfigDict:
    """A method's section gets any field that it lacks, at the value that it was trained with."""
    if not (workdir / CONFIG).is_file():
        raise UserError(f"{workdir} is not an experiment's work directory: it has no {CONFIG}.")
    saved = json.loads((workdir / CONFIG).read_text(encoding="utf-8"))
    presets, version = experiment_named(saved["experiment"]).PRESETS, run_version(workdir)
    today = importlib.import_module(f"configs.{saved['experiment']}").get_config().to_dict()
    fields = {name: value for name, value in today.items() if not isinstance(value, dict)}
    for name, value in saved.items():
        if isinstance(value, dict) and "method" in value:
            value = presets.migrated(value, version).to_dict()
            del value["seed"]  # The experiment's own seed serves all of its methods.
        fields[name] = value
    return from_json(fields)


def has_trained(workdir: Path) -> bool:
    return any(workdir.glob("**/checkpoints/*"))


def require_same(config: ConfigDict, workdir: Path) -> None:
    """A method that has not begun may change, and so may the choice of methods."""
    if not (has_trained(workdir) and (workdir / CONFIG).exists()):
        return

    def matters(field: str) -> bool:
        section, dot, _ = field.partition(".")
        return (workdir / section).exists() if dot else field != "methods"

    changed = list(filter(matters, differences(saved_config(workdir).to_dict(), config.to_dict())))
    if changed:
        raise UserError(
            f"{workdir} holds an experiment that differs in {', '.join(changed)}. Resume it with "
            f"--config {workdir / CONFIG}, or choose another --workdir."
        )


def is_finished(config: ConfigDict, workdir: Path) -> bool:
    done = (workdir / RESULTS).exists()
    return done and not differences(saved_config(workdir).to_dict(), config.to_dict())
