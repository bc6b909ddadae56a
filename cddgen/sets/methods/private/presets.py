"""The settings of `fit --epsilon`. docs/configuration_private.md explains each field."""

from cddgen.sets.methods.autoregressive.presets import NETWORK, OBJECTIVE
from cddgen.sets.methods.autoregressive.presets import PRESETS as DEFAULT
from cddgen.settings import Presets

GUARANTEE = {"epsilon": 0.0, "delta": 1e-6, "public_vocabulary": False}
MEASURED = {"people": 0, "largest_size": 0}
# Every weight costs noise, and clipping would undo the weights of `size_power`.
SMALLER = {"width": 16, "hidden": 32, "blocks": 1, "paired_items": 192}
PLAINER = {"head_weight": 1.0, "size_power": 0.0}
TRAINING = {
    "learnt_items": 512,
    "steps": 100,
    "batch_size": 2500,
    "views": 4,
    "clip_norm": 2.0,
    "learning_rate": 0.05,
    "adam_b1": 0.7,
    "adam_b2": 0.99,
    "half_rate_weight": 16.0,
}

PRESETS = Presets(
    named={"private": NETWORK | OBJECTIVE | SMALLER | PLAINER | GUARANTEE | MEASURED | TRAINING},
    positive=(
        *DEFAULT.positive,
        "width",
        "hidden",
        "epsilon",
        "delta",
        "steps",
        "views",
        "clip_norm",
    ),
    fractions=(*DEFAULT.fractions, "delta", "adam_b1"),
)
