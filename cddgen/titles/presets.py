"""The named settings of `titles train`. docs/titles.md explains each field."""

from typing import Any

from ml_collections import ConfigDict

from cddgen.settings import Presets
from cddgen.words.presets import PRESETS as WORD_PRESETS

FEATURES = {
    "dimensions": 256,
    "ngram_lengths": (3, 4, 5),
    "max_ngrams": 200_000,
    "min_bigram_count": 2,
    "word_gain": 2.0,
    "aside_weight": 0.8,
    "corrected_lengths": (5, 30),
    "shortest_split_term": 3,
}
EXAMPLES = {
    "main_repeats": 5,
    "common_repeats": 2,
    "other_repeats": 1,
    "correction_repeats": 10,
    "description_repeats": 2,
    "task_repeats": 1,
    "software_repeats": 2,
    "generic_occupations": 8,
    "generic_share": 0.02,
    "sentence_terms": 5,
    "dropout": 0.5,
    "hidden_share": 0.1,
    "noise_share": 0.3,
    "typo_share": 0.05,
    "typo_variants": 3,
}
OPTIMIZER = {
    "batch_size": 256,
    "epochs": 8,
    "min_steps": 300,
    "chunk_steps": 50,
    "learning_rate": 0.1,
    "dense_rate_share": 0.1,
    "sharpness": 16.0,
    "table_scale": 0.02,
    "class_scale": 0.1,
}
# Changes to the default of `words train`, for the word vectors that postings teach.
POSTINGS_WORDS = {
    "dimensions": 96,
    "window": 5,
    "block": 24,
    "shared_negatives": 16,
    "rounds": 1,
    "epochs": 5,
    "learning_rate": 0.05,
}
WORD_VECTORS = {
    "word_vectors": True,
    "vector_words": 30_000,
    "vector_min_characters": 1_000_000,
    **{f"vector_{name}": value for name, value in POSTINGS_WORDS.items()},
}
SCORES = {
    "main_weight": 0.15,
    "nearest_weight": 0.2,
    "size_weight": 0.023,
    "postings_weight": 0.033,
    "context_weight": 1.0,
    "prior_titles": 50_000,
    "prior_depth": 5,
}
NON_JOBS = {
    "template_names": 20,
    "listed_job_repeats": 2,
    "least_job_weight": 0.1,
    "non_job_penalty": 0.3,
    "gibberish_log_odds": 2.0,
}
TEACHER = {
    "teacher_dimensions": 128,
    "teacher_epochs": 3,
    "tuning_ridge": 0.15,
    "tuning_rate": 3e-3,
    "mimicking_rate": 0.05,
    "mimicking_scale": 0.002,
    "mimicking_dropout": 0.2,
    "teacher_share": 0.45,
    "encoder_share": 0.7,
    "mimicked_known_share": 0.6,
    "encoder_non_job_log_odds": 2.0,
}
CONFIDENCE = {"temperature": 0.09, "generic_confidence": 0.25}
# Only the fields of its confidence are version 2's alone.
VERSION_2 = {
    "software_repeats": 0,
    "generic_share": 0.0,
    "no_match_score": 0.5,
    "min_known_share": 0.1,
    "most_confidence": 0.95,
    "uncrowded_occupations": 1000,
    "crowding": 0.4,
}
DEPTHS = {"shortlist": 16, "group_depth": 64}
DEFAULT = {
    "method": "classifier",
    "seed": 0,
    **(FEATURES | EXAMPLES | OPTIMIZER | WORD_VECTORS | SCORES),
    **(NON_JOBS | TEACHER | CONFIDENCE | DEPTHS),
}

# The paper's presets are those of `words train`, with these fields added.
NEAREST_CATEGORY = {"title_copies": 1, "relative_temperature": 0.1, **DEPTHS}
MIMICKING_PRESETS = ("mimick", "mimick_im", "gwr", "gwr_im")

NAMED: dict[str, dict[str, Any]] = {
    "default": DEFAULT,
    **{name: WORD_PRESETS.fields(name) | NEAREST_CATEGORY for name in MIMICKING_PRESETS},
}


def earlier_mimicking(version: int) -> dict[str, Any]:
    changed = WORD_PRESETS.earlier.get(version, {})
    return {name: changed[name] for name in MIMICKING_PRESETS if name in changed}


def is_version_2(config: ConfigDict) -> bool:
    """Whether a classifier's run was begun in format version 1 or 2, however it was saved since."""
    return "crowding" in config


PRESETS = Presets(
    NAMED,
    positive=(
        *WORD_PRESETS.positive,
        *("dimensions", "ngram_lengths", "max_ngrams", "corrected_lengths", "shortest_split_term"),
        *("main_repeats", "sentence_terms", "typo_variants"),
        *("batch_size", "epochs", "chunk_steps", "learning_rate", "sharpness"),
        *(f"vector_{name}" for name in POSTINGS_WORDS),
        *("prior_titles", "prior_depth", "temperature", "non_job_penalty"),
        *("teacher_dimensions", "teacher_epochs", "tuning_ridge", "mimicking_scale"),
        "generic_confidence",
        *NEAREST_CATEGORY,
    ),
    fractions=(
        *WORD_PRESETS.fractions,
        *("dropout", "hidden_share", "noise_share", "typo_share", "generic_share"),
        *("mimicking_dropout", "teacher_share", "encoder_share"),
    ),
    earlier={1: earlier_mimicking(1), 2: earlier_mimicking(2) | {"default": VERSION_2}},
)
