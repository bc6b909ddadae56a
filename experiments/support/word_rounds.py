"""Reads the rounds of an Iterative Mimicking run. The first is the plain method."""

import dataclasses
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict

from cddgen.settings import differences, override
from cddgen.training.run import Run
from cddgen.training.trainer import Trainer
from cddgen.words.model import Model

ITERATED = "_im"


def round_ends(trainer: Trainer[Model], workdir: Path) -> list[int]:
    """The step at which each finished round of the run in `workdir` ended."""
    steps = np.cumsum([phase.steps for phase in trainer.phases]).tolist()
    ends = [end for end, phase in zip(steps, trainer.phases, strict=True) if phase.finish]
    return [end for end in ends if end in Run(workdir).steps()]


def iterated_twin(config: ConfigDict, method: str) -> str | None:
    """Another method of the experiment whose first round is `method`, which then needs no run."""
    twin = method + ITERATED
    if twin not in config.methods or config[method].rounds != 1:
        return None
    return (
        twin
        if differences(config[method].to_dict(), config[twin].to_dict()) == ["rounds"]
        else None
    )


def first_round(trainer: Trainer[Model], workdir: Path) -> Model:
    """The model that a run of one round would have given."""
    model = trainer.at(workdir, round_ends(trainer, workdir)[0])
    return dataclasses.replace(model, config=override(model.config, {"rounds": 1}))
