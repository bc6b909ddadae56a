"""Does the CorrNN beat a plain autoencoder, and what do our own choices earn?

    python -m experiments.sweep --config configs/ablation.py:autoencoders --workdir runs/corrnn \
        --config.train=TRAIN.csv --config.test=TEST.csv

`autoencoders` compares `paper` with `medgan` on every item. `full` changes one thing in `paper`
at a time. Both train for a tenth of the published schedule.
"""

from typing import Any

from ml_collections import ConfigDict

from configs.common import Add, method, with_preset
from configs.skills_corrgan import FIELDS, SHORT

CHANGES: dict[str, dict[str, Any]] = {
    "paper": {},
    "medgan": {"two_views": False},
    "no_pretraining": {"pretrain_epochs": 0},
    "no_size": {"size_condition": False},
    "no_penalty": {"gradient_penalty": 0.0},
}
EVERY_ITEM = {"min_count": 1, "keep_every_epochs": 20}
PRESETS: dict[str, dict[str, Any]] = {
    "full": {},
    "autoencoders": {"methods": ("paper", "medgan"), "paper": EVERY_ITEM, "medgan": EVERY_ITEM},
}


def get_config(preset: str = "full") -> ConfigDict:
    methods = {name: method("paper", **SHORT | change) for name, change in CHANGES.items()}
    return with_preset(FIELDS | methods | {"methods": tuple(methods)}, PRESETS, preset)


def sweep(add: Add) -> None:
    for seed in range(3):
        add({"seed": seed})
