"""CorrGAN's Tables 1 and 2 and Figures 5 and 6, for the four presets.

    python -m experiments.skills_corrgan --config.train=TRAIN.csv --config.test=TEST.csv

With no files it runs on made-up profiles. The presets `fit` and `short` score the `paper` preset
alone, as `cddgen fit` trains it: with its own schedule, and with a tenth of that.
"""

from typing import Any

from ml_collections import ConfigDict

from configs.common import Add, method, with_preset

# The paper keeps every item. Its Figure 5 is from epoch 1,400, and Figure 6 looks every 100.
AS_PUBLISHED = {"min_count": 1, "epochs": 1400, "keep_every_epochs": 100}
SHORT = {"pretrain_epochs": 15, "epochs": 100}
SMOKE = {"pretrain_epochs": 1, "epochs": 2, "keep_every_epochs": 1}
PRESETS: dict[str, dict[str, Any]] = {
    "full": {},
    "fit": {"methods": ("paper",), "paper": method("paper")},
    "short": {"methods": ("paper",), "paper": method("paper", **SHORT)},
    "smoke": {
        "paper": SMOKE,
        "medgan": SMOKE,
        "default.max_steps": 20,
        "rows": 500,
        "table_epoch": 1,
    },
}
FIELDS: dict[str, Any] = {
    "experiment": "skills_corrgan",
    "seed": 0,
    "train": "",
    "test": "",
    "items_column": "items",
    "label_column": "label",  # Used if the files have it.
    "rows": 50_000,
    "table_epoch": 1000,  # The paper's tables are from this epoch.
}


def get_config(preset: str = "full") -> ConfigDict:
    methods = {
        "independent": method("independent", min_count=1),
        "default": method("default"),
        "medgan": method("medgan", **AS_PUBLISHED),
        "paper": method("paper", **AS_PUBLISHED),
    }
    return with_preset(FIELDS | methods | {"methods": tuple(methods)}, PRESETS, preset)


def sweep(add: Add) -> None:
    """How much do the default's scores move with the seed?"""
    for seed in range(3):
        add({"seed": seed, "methods": ("default",)})
