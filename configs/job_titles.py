"""Ha et al.'s title normalization beside its peers, and what each part of the default adds.

    python -m experiments.job_titles --config.postings=POSTINGS.csv \
        --config.taxonomies=ONET,ESCO.csv --config.labelled=SOC_TITLES.csv,ESCO_TITLES.csv

The preset `paper` runs only the methods that the paper compares.
With no files it runs on a made-up taxonomy. `half` is "report", or "tuning" for choosing settings.
"""

from typing import Any

from ml_collections import ConfigDict

from cddgen.titles import presets
from configs.common import Add, method, with_preset

# Each takes one more part away from the default.
ABLATIONS: dict[str, dict[str, Any]] = {
    "no_word_vectors": {"word_vectors": False},
    "no_postings": {"postings_weight": 0.0},
    "no_tasks": {"task_repeats": 0},
    "no_descriptions": {"description_repeats": 0},
}
SHORT = {"epochs": 1, "mimic_epochs": 1, "dimensions": 16, "hidden": 8}
PRESETS: dict[str, dict[str, Any]] = {
    "full": {},
    "paper": {"methods": ("fasttext", *presets.MIMICKING_PRESETS)},
    "smoke": {
        "methods": ("tfidf", "mimick", "mimick_im", "default"),
        "mimick": SHORT,
        "mimick_im": SHORT | {"rounds": 2},
        "default.dimensions": 32,
    },
}


def get_config(preset: str = "full") -> ConfigDict:
    methods = {name: method(name, presets.PRESETS) for name in presets.NAMED}
    removed: dict[str, Any] = {}
    for name, change in ABLATIONS.items():
        removed |= change
        methods[name] = method("default", presets.PRESETS, **removed)
    fields = {
        "experiment": "job_titles",
        "seed": 0,
        "postings": "",
        "taxonomies": ("",),
        "labelled": ("",),
        "half": "report",
        "methods": ("tfidf", "minilm", "fasttext", *methods),
    }
    return with_preset(fields | methods, PRESETS, preset)


def sweep(add: Add) -> None:
    """How much do the default's scores move with the seed?"""
    for seed in range(3):
        add({"seed": seed, "methods": ("default",)})
