import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen import UserError
from cddgen.records.inference import LabelRules, learn_label
from cddgen.records.labels import UNKNOWN

RULES = LabelRules(min_count=5, label_bins=10)


@given(st.lists(st.floats(-1e6, 1e6) | st.integers(0, 5), min_size=40, max_size=300))
def test_bins_hold_the_floor_and_their_own_numbers(numbers):
    numbers = [*numbers, *range(25)]
    label = learn_label("x", numbers, RULES)
    places = label.encode(numbers)
    assert np.bincount(places).min() >= 5
    assert len(label.values) <= 10
    assert label.encode(label.values).tolist() == list(range(len(label.values)))
    assert (np.diff(places[np.argsort(numbers)]) >= 0).all()


def test_no_exact_salary_is_kept():
    salaries = np.random.default_rng(0).integers(20_000, 90_000, 200) * 10 + 7
    label = learn_label("pay", salaries, RULES)
    assert len(label.values) == 10
    assert not {*map(float, label.values), *label.edges} & set(salaries)


def test_a_missing_label_is_a_value_of_its_own():
    numeric = learn_label("x", [*range(50), *[None, "", "NA", float("nan"), "null"]], RULES)
    assert numeric.values[numeric.find("")] == numeric.values[-1] == ""
    assert learn_label("x", ["NA", None] * 5, RULES).values == ["", "NA"]


def test_codes_and_few_numbers_are_not_binned():
    assert learn_label("zip", [f"{n:03}" for n in range(50)] * 5, RULES).values[7] == "007"
    assert learn_label("stars", [1, 2, 3.0] * 5, RULES).values == ["1", "2", "3"]


def test_a_rare_value_is_unknown_and_asking_for_it_names_the_choices():
    label = learn_label("job", ["chef"] * 5 + ["spy"] * 4, RULES)
    assert label.encode(["spy", "chef"]).tolist() == [UNKNOWN, 0]
    assert label.find("CHEF") == 0
    with pytest.raises(UserError, match="Choose from: 'chef'"):
        label.find("spy")
