"""The config fields of `fit` that every method has. docs/configuration.md explains them."""

from ml_collections import ConfigDict

from cddgen.records.options import MISSING_MARKERS
from cddgen.settings import Fields

FIELDS = {
    "seed": 0,
    "min_count": 5,
    "infer_people": True,
    "keep_case": False,
    "missing": ",".join(MISSING_MARKERS),
    "label_bins": 10,
    "real_numbers": True,
    "number_bins": 48,
    "learn_quantities": True,
    "find_rules": True,
    "infer_types": True,
    "withheld_as_empty": True,
    "advice_samples": 20_000,
    "advice_samples_per_label": 2000,
}
POSITIVE = ("min_count", "number_bins", "advice_samples", "advice_samples_per_label")
ONLY_SETS = {"real_numbers": False, "learn_quantities": False, "find_rules": False}
# By format version, the values that it trained with, where the next version's differ.
EARLIER: dict[int, Fields] = {
    2: ONLY_SETS,
    1: {
        **ONLY_SETS,
        "infer_people": False,
        "keep_case": True,
        "missing": "",
        "infer_types": False,
        "withheld_as_empty": False,
    },
}


def missing_markers(config: ConfigDict) -> list[str]:
    return [marker.strip() for marker in config.missing.split(",") if marker.strip()]
