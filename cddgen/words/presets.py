"""The named settings of `words train`. docs/words.md explains each field."""

from typing import Any

from cddgen.settings import Presets

# word2vec's defaults.
SKIPGRAM = {
    "method": "table",
    "seed": 0,
    "min_count": 5,
    "max_words": 250_000,
    "dimensions": 100,
    "window": 5,
    "negatives": 5,
    "subsample": 1e-3,
    "epochs": 5,
    "learning_rate": 0.025,
    "block": 24,
    "shared_negatives": 8,
}
ROUNDS = SKIPGRAM | {"rounds": 1, "stop_gap": 0.0, "stop_change": 0.0}
NETWORK = ROUNDS | {"mimic_batch": 256}
MIMICK = NETWORK | {
    "method": "lstm",
    "character_dimensions": 20,
    "hidden": 50,
    "mimic_epochs": 15,
    "mimic_rate": 1e-2,
}
GWR = NETWORK | {
    "method": "cnn",
    "character_dimensions": 15,
    "filters": (50, 100, 150, 200, 200, 200, 200),
    "highways": 2,
    "mimic_epochs": 6,
    "mimic_rate": 1e-3,
}
ITERATED = {"rounds": 3}

DEFAULT = ROUNDS | {
    "method": "ngrams",
    "dimensions": 256,
    "window": 10,
    "block": 32,
    "subsample": 5e-5,
    "subsample_count": 300,
    "epochs": 12,
    "learning_rate": 0.03,
    "shared_negatives": 32,
    "context_share": 1.0,
    "ngram_lengths": (3, 4, 5),
    "max_words": 120_000,
    "max_ngrams": 120_000,
    "mimic_batch": 64,
    "mimic_epochs": 5,
    "mimic_rate": 0.1,
    "typo_share": 0.5,
    "trust_count": 10.0,
    "spelling_weight": 0.4,
    "unseen_spelling_weight": 0.95,
}

NAMED: dict[str, dict[str, Any]] = {
    "default": DEFAULT,
    "skipgram": SKIPGRAM,
    "mimick": MIMICK,
    "mimick_im": MIMICK | ITERATED,
    "gwr": GWR,
    "gwr_im": GWR | ITERATED,
}
POSITIVE = (
    *("min_count", "max_words", "dimensions", "window", "negatives", "epochs", "learning_rate"),
    *("block", "shared_negatives", "rounds", "mimic_batch", "mimic_epochs", "mimic_rate"),
    *("character_dimensions", "hidden", "filters", "ngram_lengths", "max_ngrams", "trust_count"),
)
PRESETS = Presets(NAMED, POSITIVE, fractions=("subsample", "typo_share"))
