import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen import UserError
from cddgen.settings import Presets
from cddgen.top_k import top_k

PRESETS = Presets(
    {
        "default": {"method": "new", "seed": 0, "rate": 0.1, "sizes": (4, 2), "wide": False},
        "other": {"method": "second", "seed": 0, "depth": 3},
    },
    positive=("sizes",),
    earlier={1: {"default": {"rate": 0.5}, "other": {"method": "first", "seed": 0, "old": 9}}},
)


def test_text_takes_the_fields_type():
    config = PRESETS.config(changes={"rate": "1", "sizes": "8,9", "wide": "true"})
    assert repr((config.rate, config.sizes, config.wide)) == "(1.0, (8, 9), True)"
    with pytest.raises(UserError, match="above 0"):
        PRESETS.config(changes={"sizes": "8,0"})


def test_a_stored_config_gets_the_values_that_it_was_trained_with():
    stored = {"method": "new", "seed": 3, "sizes": [7]}
    assert PRESETS.migrated(stored, 1).to_dict() == {
        "method": "new",
        "seed": 3,
        "sizes": (7,),
        "rate": 0.5,
        "wide": False,
    }
    assert PRESETS.migrated(stored, 2).rate == 0.1


@pytest.mark.parametrize("version", [1, 2])
def test_a_replaced_method_keeps_its_own_fields(version):
    first = {"method": "first", "seed": 0, "old": 9}
    assert PRESETS.migrated({"method": "first"}, version).to_dict() == first
    assert PRESETS.config("other", version=1).to_dict() == first


@given(st.lists(st.integers(0, 5), min_size=1, max_size=9), st.integers(1, 12))
def test_top_k_against_sorting(values, k):
    indices, scores = top_k(np.array([values], float), k)
    assert scores[0].tolist() == sorted(values, reverse=True)[:k]
    pairs = [(-values[index], index) for index in indices[0]]
    assert pairs == sorted(set(pairs))
