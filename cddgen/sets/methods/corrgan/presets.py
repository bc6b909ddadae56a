"""The settings of `paper` and `medgan`. docs/configuration.md explains each field."""

from cddgen.settings import Presets

PAPER = {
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

PRESETS = Presets(
    named={"paper": PAPER, "medgan": PAPER | {"two_views": False}},
    positive=(
        *("batch_size", "width", "noise", "blocks", "learning_rate"),
        *("discriminator_widths", "discriminator_steps"),
    ),
)
