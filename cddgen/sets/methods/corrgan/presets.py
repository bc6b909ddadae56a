"""The settings of `paper` and `medgan`. docs/configuration_corrgan.md explains each field."""

from cddgen.sets.methods.gan_v1.presets import VERSION_1
from cddgen.settings import Presets

PUBLISHED = {
    "batch_size": 100,
    "pretrain_epochs": 150,
    "epochs": 1000,
    "two_views": True,
    "correlation_weight": 1.0,
}
NETWORKS = {
    "width": 64,
    "noise": 32,
    "hidden": 128,
    "blocks": 1,
    "discriminator_widths": (64, 64),
    "leaky_slope": 0.2,
}
CONDITIONS = {
    "size_condition": True,
    "exact_sizes": 16,
    "given_share": 0.5,
    "given_view": False,
}
TRAINING = {
    "pretrain_learning_rate": 1e-3,
    "l2": 1e-3,
    "learning_rate": 7e-4,
    "discriminator_learning_rate": 4e-3,
    "discriminator_steps": 1,
    "adam_b2": 0.99,
    "decay_share": 0.5,
    "gradient_penalty": 0.05,
    "penalty_rows": 25,
    "average_rate": 0.005,
    "keep_every_epochs": 0,
}
SAMPLING = {
    "temperature": 1.0,
    "given_draws": 32,
}
PAPER = PUBLISHED | NETWORKS | CONDITIONS | TRAINING | SAMPLING

PRESETS = Presets(
    named={"paper": PAPER, "medgan": PAPER | {"two_views": False}},
    positive=(
        *("batch_size", "width", "noise", "hidden", "blocks", "discriminator_widths"),
        *("pretrain_learning_rate", "learning_rate", "discriminator_learning_rate"),
        *("discriminator_steps", "decay_share", "penalty_rows", "given_draws"),
    ),
    fractions=("adam_b2", "average_rate", "leaky_slope"),
    earlier={1: VERSION_1},
)
