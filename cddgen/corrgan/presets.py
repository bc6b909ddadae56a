"""The named settings of `fit`. docs/configuration.md explains each field."""

from typing import Any

from cddgen.settings import Presets

SHARED = {"seed": 0, "min_count": 5, "label_bins": 10}

PAPER = SHARED | {
    "method": "gan",
    "min_count": 1,
    "batch_size": 100,
    "pretrain_epochs": 150,
    "epochs": 1000,
    "keep_every_epochs": 0,
    "two_views": True,
    "correlation_weight": 1.0,
    # The paper leaves these open; they are medGAN's.
    "width": 128,
    "noise": 128,
    "blocks": 3,
    "discriminator_widths": (256, 128),
    "discriminator_steps": 2,
    "learning_rate": 1e-3,
    "l2": 1e-3,
    # Five fixes, all off. configs/ablation.py turns them on one by one.
    "log_odds_bias": False,
    "size_condition": False,
    "warmup_epochs": 0,
    "top_size": False,
    "informed_discriminator": False,
    "moment_weight": 0.0,
}

DEFAULT = SHARED | {
    "method": "sequential",
    "width": 128,
    "hidden": 256,
    "blocks": 2,
    "batch_size": 512,
    "paired_items": 512,
    "pair_prior": 30.0,
    "learning_rate": 6e-3,
    "item_prior": 10.0,
    "matrix_decay": 4000.0,
    "correlation_weight": 0.0,
    "held_out": 0.1,
    "patience": 3,
    "tolerance": 1.5e-3,
    "settle": 2.0,
    "max_steps": 20_000,
}

PRESETS: dict[str, dict[str, Any]] = {
    "default": DEFAULT,
    "paper": PAPER,
    "medgan": PAPER | {"two_views": False},
    "independent": SHARED | {"method": "independent"},
}
POSITIVE = (
    *("min_count", "batch_size", "width", "hidden", "noise", "blocks", "discriminator_steps"),
    *("discriminator_widths", "learning_rate", "patience", "max_steps", "settle"),
)
FRACTIONS = ("held_out", "tolerance")
SETTINGS = Presets(PRESETS, POSITIVE, FRACTIONS)
preset_config = SETTINGS.config
