"""Table 2 of Iterative Mimicking, with a control for the extra training that iterating brings.

    python -m experiments.word_similarity --config.corpus=TEXT --config.pairs=FOLDER

With no files it runs on made-up text. `pairs` holds a file of rated pairs for each set.
"""

from typing import Any

from ml_collections import ConfigDict

from cddgen.words import presets
from configs.common import Add, method, with_preset

SHORT = {"epochs": 1, "mimic_epochs": 1, "dimensions": 16}
SMALL_MIMICK = SHORT | {"hidden": 8, "character_dimensions": 8, "min_mimic_steps": 10}
PRESETS: dict[str, dict[str, Any]] = {
    "full": {},
    "smoke": {
        "methods": ("mimick", "mimick_im", "default"),
        "mimick": SMALL_MIMICK,
        "mimick_im": SMALL_MIMICK,
        "default": SHORT | {"rounds": 1},
    },
}


def control(preset: str) -> dict[str, Any]:
    """One round, with the epochs of all the rounds together."""
    own = presets.NAMED[preset]
    longer = {name: own[name] * own["rounds"] for name in ("epochs", "mimic_epochs")}
    return method(preset, presets.PRESETS, rounds=1, **longer)


def get_config(preset: str = "full") -> ConfigDict:
    methods = {name: method(name, presets.PRESETS) for name in presets.NAMED}
    methods |= {f"{name}_control": control(f"{name}_im") for name in ("mimick", "gwr")}
    fields = {
        "experiment": "word_similarity",
        "seed": 0,
        "corpus": "",
        "pairs": "",
        "poster_corpus": "text8",  # Whose published figures to show: text8 or twitter.
        "examples": ("food", "running", "france", "beautifull"),
        "methods": ("fasttext", *methods),
    }
    return with_preset(fields | methods, PRESETS, preset)


def sweep(add: Add) -> None:
    """How much does the gain from iterating move with the seed?"""
    for seed in range(3):
        add({"seed": seed, "methods": ("gwr_im", "gwr_control")})
