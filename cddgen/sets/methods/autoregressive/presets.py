"""The settings of the default preset. docs/configuration.md explains each field."""

from cddgen.settings import Presets

NETWORK = {
    "width": 0,
    "hidden": 0,
    "blocks": 2,
    "paired_items": 512,
    "label_shortcut": 32,
    "exact_counts": 16,
    "smooth_features": 8,
}
OBJECTIVE = {
    "size_masking": 0.25,
    "empty_size_masking": 0.6,
    "label_masking": 0.3,
    "unsized_label_masking": 0.7,
    "empty_share": 0.25,
    "table_views": 1.0,
    "head_weight": 4.0,
    "size_power": 2.0,
    "correlation_weight": 0.0,
    "calibration_rounds": 3,
}
OPTIMIZER = {
    "batch_size": 512,
    "smallest_batch": 128,
    "epoch_steps": 32,
    "learning_rate": 6e-3,
    "warmup_steps": 30,
    "adam_b2": 0.99,
    "muon_rms": 0.2,
}
REGULARIZATION = {
    "item_prior": 10.0,
    "pair_prior": 200.0,
    "label_prior": 1.0,
    "size_prior": 200.0,
    "value_prior": 50.0,
    "head_prior": 100.0,
    "prior_limit": 3.0,
    "unique_prior": 0.5,
    "prior_growth": 1000.0,
    "few_people": 9000.0,
    "rare_prior": 100.0,
    "rare_limit": 4.0,
    "free_names": 70.0,
    "enough_holders": 40.0,
    "table_caution": 2.5,
    "repeat_chance": 0.01,
    "person_quantile": 0.95,
    "matrix_decay": 2000.0,
    "max_matrix_decay": 10.0,
}
STOPPING = {
    "held_out": 0.1,
    "held_out_rows": 4096,
    "review_epochs": 2,
    "review_steps": (20, 100),
    "average_power": 8,
    "average_rate": 0.005,
    "patience": 3,
    "tolerance": 2e-3,
    "settle": 1.0,
    "max_steps": 20_000,
}

PRESETS = Presets(
    named={"default": NETWORK | OBJECTIVE | OPTIMIZER | REGULARIZATION | STOPPING},
    positive=(
        *("blocks", "exact_counts"),
        *("batch_size", "smallest_batch", "epoch_steps", "learning_rate", "warmup_steps"),
        *("muon_rms", "held_out_rows", "review_steps", "average_power"),
        *("patience", "settle", "max_steps", "free_names"),
    ),
    fractions=(
        *("size_masking", "empty_size_masking", "label_masking", "unsized_label_masking"),
        *("empty_share", "adam_b2", "held_out", "average_rate", "tolerance"),
        "person_quantile",
    ),
    earlier={
        2: {
            "default": {
                "width": 128,
                "hidden": 256,
                "smooth_features": 0,
                "table_views": 0.0,
                "pair_prior": 30.0,
                "label_prior": 0.1,
                "prior_limit": 0.0,
                "few_people": 0.0,
                "rare_prior": 0.0,
                "matrix_decay": 4000.0,
                "unique_prior": 10.0,
                "prior_growth": 5000.0,
                "tolerance": 1.5e-3,
            }
        },
        1: {
            "default": {
                "label_prior": 0.0,
                "size_power": 0.0,
                "size_prior": 0.0,
                "unique_prior": 0.0,
                "prior_growth": 0.0,
                "repeat_chance": 0.0,
                "settle": 2.0,
            }
        },
    },
)
