"""The named settings of `words train`. docs/words.md explains each field."""

from typing import Any

from cddgen.settings import Presets

# word2vec's defaults, and then the fields of training by blocks.
SKIPGRAM = {
    "method": "table",
    "seed": 0,
    "min_count": 5,
    "max_words": 250_000,
    "dimensions": 100,
    "window": 5,
    "negatives": 5,
    "noise_power": 0.75,
    "subsample": 1e-3,
    "subsample_count": 0,
    "epochs": 5,
    "learning_rate": 0.025,
    "final_rate_share": 0.004,
    "block": 24,
    "shared_negatives": 8,
    "batch_blocks": 16,
    "min_steps": 500,
    "max_row_rate": 2.0,
    "max_context_change": 1.0,
}
MIMICKING = SKIPGRAM | {"rounds": 1, "stop_gap": 0.0, "stop_change": 0.0, "given_count": 1000}

# The table has fastText's defaults, so that the two are compared on like terms.
NETWORK = MIMICKING | {
    "subsample": 1e-4,
    "subsample_count": 300,
    "learning_rate": 0.05,
    "mimic_batch": 256,
    "min_mimic_steps": 50,
    "mimic_rate": 2e-3,
    "mimic_warmup": 0.03,
    "mimic_decay": 0.5,
    "muon_scale": 0.0,
    "muon_momentum": 0.9,
    "muon_iterations": 4,
    "standardize": True,
    "norm_momentum": 0.9,
    "output_init": 0.005,
}
MIMICK = NETWORK | {
    "method": "lstm",
    "character_dimensions": 64,
    "hidden": 128,
    "dense_ratio": 48,
    "dense_bias_init": 2.0,
    "mimic_epochs": 12,
    "mimic_batch": 1024,
    "min_mimic_steps": 15,
    "mimic_rate": 1e-2,
    "mimic_decay": 0.9,
    "muon_scale": 0.4,
}
GWR = NETWORK | {
    "method": "cnn",
    "character_dimensions": 32,
    "filters": (32, 64, 128, 192, 192, 160),
    "highways": 2,
    "mimic_epochs": 20,
}
ITERATED = {"rounds": 3}

DEFAULT = MIMICKING | {
    "method": "ngrams",
    "max_words": 120_000,
    "dimensions": 256,
    "subsample": 5e-5,
    "subsample_count": 300,
    "rounds": 3,
    "epochs": 4,
    "learning_rate": 0.05,
    "shared_negatives": 24,
    # The table that the n-grams mimic.
    "context_share": 0.5,
    "centering_power": 0.0,
    # The n-grams.
    "ngram_lengths": (3, 4, 5),
    "max_ngrams": 120_000,
    "min_ngram_count": 2,
    "mimic_batch": 64,
    "mimic_epochs": 5,
    "mimic_rate": 0.1,
    "max_repeats": 4,
    "max_ngram_weight": 0.25,
    "typo_share": 0.0,
    # A known word's vector.
    "trust_count": 30.0,
    "max_own_share": 0.7,
    "spelling_weight": 0.0,
    # An unseen word's vector.
    "unseen_spelling_weight": 0.95,
    "correction_weight": 1.0,
    "typo_prior": 14.0,
    "edit_cost": 4.0,
    "indel_cost": 1.6,
    "first_letter_cost": 1.6,
    "extra_letter_cost": 1.2,
    "rank_cost": 0.6,
}

NAMED: dict[str, dict[str, Any]] = {
    "default": DEFAULT,
    "skipgram": SKIPGRAM,
    "mimick": MIMICK,
    "mimick_im": MIMICK | ITERATED,
    "gwr": GWR,
    "gwr_im": GWR | ITERATED,
}

MIMICK_V2 = {
    "dense_ratio": 16,
    "mimic_epochs": 20,
    "mimic_batch": 256,
    "min_mimic_steps": 50,
    "mimic_rate": 2e-3,
    "mimic_decay": 0.5,
    "muon_scale": 0.0,
}
VERSION_2: dict[str, dict[str, Any]] = {"mimick": MIMICK_V2, "mimick_im": MIMICK_V2}

NETWORK_V1 = {
    "subsample": 1e-3,
    "subsample_count": 0,
    "learning_rate": 0.025,
    "standardize": False,
    "mimic_warmup": 0.0,
}
MIMICK_V1 = NETWORK_V1 | {
    "character_dimensions": 20,
    "hidden": 50,
    "dense_ratio": 2,
    "dense_bias_init": 0.0,
    "mimic_epochs": 15,
    "mimic_rate": 1e-2,
}
GWR_V1 = NETWORK_V1 | {
    "character_dimensions": 15,
    "filters": (50, 100, 150, 200, 200, 200, 200),
    "mimic_epochs": 6,
    "mimic_rate": 1e-3,
}
DEFAULT_V1 = {
    "window": 10,
    "block": 32,
    "rounds": 1,
    "epochs": 12,
    "learning_rate": 0.03,
    "shared_negatives": 32,
    "context_share": 1.0,
    "centering_power": 1.0,
    "typo_share": 0.5,
    "trust_count": 10.0,
    "max_own_share": 1.0,
    "spelling_weight": 0.4,
    "correction_weight": 0.0,
}
VERSION_1: dict[str, dict[str, Any]] = {
    "default": DEFAULT_V1,
    "mimick": MIMICK_V1,
    "mimick_im": MIMICK_V1,
    "gwr": GWR_V1,
    "gwr_im": GWR_V1,
}

POSITIVE = (
    *("min_count", "max_words", "dimensions", "window", "negatives", "epochs", "learning_rate"),
    *("block", "shared_negatives", "batch_blocks", "min_steps", "max_row_rate"),
    *("max_context_change", "rounds", "given_count", "mimic_batch", "mimic_epochs", "mimic_rate"),
    *("mimic_decay", "character_dimensions", "hidden", "dense_ratio", "filters", "muon_iterations"),
    *(
        "ngram_lengths",
        "max_ngrams",
        "min_ngram_count",
        "max_repeats",
        "max_ngram_weight",
        "trust_count",
    ),
)
FRACTIONS = ("subsample", "typo_share", "mimic_warmup", "norm_momentum", "muon_momentum")
PRESETS = Presets(NAMED, POSITIVE, FRACTIONS, earlier={1: VERSION_1, 2: VERSION_2})
