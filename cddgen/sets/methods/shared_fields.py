"""The config fields of `fit` that every method has. docs/configuration.md explains them."""

from cddgen.records.options import MISSING_MARKERS
from cddgen.settings import Fields

FIELDS = {
    "seed": 0,
    "min_count": 5,
    "infer_people": True,
    "keep_case": False,
    "missing": ",".join(MISSING_MARKERS),
    "label_bins": 10,
    "infer_types": True,
    "withheld_as_empty": True,
    "advice_samples": 20_000,
    "advice_samples_per_label": 2000,
}
POSITIVE = ("min_count", "advice_samples", "advice_samples_per_label")
# By format version, the values that it trained with, where the next version's differ.
EARLIER: dict[int, Fields] = {
    1: {
        "infer_people": False,
        "keep_case": True,
        "missing": "",
        "infer_types": False,
        "withheld_as_empty": False,
    }
}
