"""The named settings of `titles train`. docs/titles.md explains each field."""

from typing import Any

from cddgen.settings import Presets
from cddgen.words import presets as word_presets

DEFAULT = {
    "method": "classifier",
    "seed": 0,
    "dimensions": 256,
    "ngram_lengths": (3, 4, 5),
    "word_gain": 2.0,
    "batch_size": 256,
    "epochs": 8,
    "learning_rate": 0.1,
    "sharpness": 16.0,
    "dropout": 0.5,
    "hidden_share": 0.1,
    "noise_share": 0.3,
    "typo_share": 0.05,
    "main_repeats": 5,
    "common_repeats": 2,
    "description_repeats": 2,
    "task_repeats": 1,
    "word_vectors": True,
    "aside_weight": 0.8,
    "main_weight": 0.15,
    "nearest_weight": 0.2,
    "size_weight": 0.023,
    "postings_weight": 0.033,
    "temperature": 0.09,
    "no_match_score": 0.5,
    "most_confidence": 0.95,
    "crowding": 0.4,
}
# The word model that the default trains on postings.
POSTINGS_WORDS = {
    "dimensions": 96,
    "window": 5,
    "block": 24,
    "shared_negatives": 16,
    "epochs": 5,
    "learning_rate": 0.05,
}

NAMED: dict[str, dict[str, Any]] = {"default": DEFAULT} | {
    name: word_presets.NAMED[name] for name in ("mimick", "mimick_im", "gwr", "gwr_im")
}
POSITIVE = (*word_presets.POSITIVE, "batch_size", "sharpness", "main_repeats", "temperature")
PRESETS = Presets(
    NAMED, POSITIVE, ("subsample", "dropout", "hidden_share", "noise_share", "typo_share")
)
