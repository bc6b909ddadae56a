"""From `paper` to `default`, one change a method.

    python -m experiments.sweep --config configs/ablation.py --workdir runs/ablation \
        --config.train=TRAIN.csv --config.test=TEST.csv
"""

from typing import Any

from ml_collections import ConfigDict

from configs.common import Add, method, with_preset
from configs.skills_corrgan import FIELDS

# Each change is made on top of those before it.
LADDER: dict[str, dict[str, Any]] = {
    "shortened": {"min_count": 5, "pretrain_epochs": 10, "epochs": 60},
    "log_odds_bias": {"log_odds_bias": True},
    "size_condition": {"size_condition": True},
    "warmup": {"warmup_epochs": 60, "epochs": 10, "noise": 32, "width": 256},
    "top_size": {"top_size": True},
    "five_fixes": {"informed_discriminator": True, "moment_weight": 100.0},
    "no_adversarial": {"epochs": 0},
    "no_correlation": {"correlation_weight": 0.0},
}


def get_config(preset: str = "full") -> ConfigDict:
    methods, so_far = {}, dict[str, Any]()
    for name, change in LADDER.items():
        so_far |= change
        methods[name] = method("paper", **so_far)
    methods["default_with_correlation"] = method("default", correlation_weight=0.1)
    methods["default"] = method("default")
    return with_preset(FIELDS | methods | {"methods": tuple(methods)}, {"full": {}}, preset)


def sweep(add: Add) -> None:
    for seed in range(3):
        add({"seed": seed})
