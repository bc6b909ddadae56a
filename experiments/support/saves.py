"""What both CorrGAN experiments keep: a model for each method, and some earlier epochs."""

from pathlib import Path

from ml_collections import ConfigDict

from cddgen.sets.methods.corrgan.epochs import Epochs
from cddgen.sets.model import Model


def save_model(model: Model, workdir: Path, method: str) -> None:
    model.save(workdir / "models" / method, overwrite=True)


def kept_epochs(config: ConfigDict, rows: int) -> dict[int, int]:
    """The step at which each kept adversarial epoch was saved. Empty if none are kept."""
    every = config.get("keep_every_epochs")
    if not every:
        return {}
    epochs = Epochs(rows, config.batch_size)
    # Only a run that the first release began can have a warm-up.
    first = epochs.steps(config.pretrain_epochs) + epochs.steps(config.get("warmup_epochs", 0))
    last = epochs.steps(config.epochs)
    interval = epochs.steps(every)
    saves = {step // interval * every: first + step for step in range(interval, last, interval)}
    return saves | {config.epochs: first + last}
