import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen import UserError
from cddgen.records.inference import LabelRules, learn_label
from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.registry import presets
from tests.helpers import coins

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


CODES = [101, 105, 189, 190, 247, 280, 291, 292, 308, 377, 392, 470, 481, 603, 638, 640, 682, 690]
CODES += [699, 743, 766, 775, 794, 871, 872]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("group", CODES * 6),
        ("ZipCode", [*range(10001, 10100)] * 5),
        ("ward_id", [*range(1, 40)] * 5 + [*range(40, 400)]),
        ("first", [*range(100, 200), "V57", "V58", "E812"] * 5),
    ],
)
def test_codes_that_look_like_numbers_are_never_invented(name, cells):
    label = learn_label(name, cells, RULES)
    assert label.type == "category"
    assert set(label.values) - {""} == {str(cell) for cell in cells if cells.count(cell) >= 5}


def test_a_number_can_hold_words_as_values_of_their_own():
    label = learn_label("YearsCode", [*range(1, 40)] * 5 + ["Under 1", "NA"] * 6 + ["lots"], RULES)
    assert (label.type, label.values[10:]) == ("number", ["Under 1", ""])
    assert label.encode([1, 39, "Under 1", "NA", "lots"]).tolist() == [0, 9, 10, 11, UNKNOWN]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y%m%d",
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d %b %Y",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y%m%d%H%M%S",
    ],
)
def test_dates_stay_real_in_their_own_spelling_and_lose_their_minutes(spelling):
    moments = pd.date_range("2022-11-20 08:17:45", periods=200, freq="49h")
    label = learn_label("day", moments.strftime(spelling), RULES)
    assert (label.type, len(label.values)) == ("date", 10)
    assert set(label.values) <= set(moments.floor("h").strftime(spelling))
    assert (np.diff(label.encode(moments.strftime(spelling))) >= 0).all()
    assert label.encode(label.values).tolist() == list(range(10))


def test_a_type_can_be_settled():
    table = pd.DataFrame({"items": "a;b", "x": CODES * 6, "n": [*range(30)] * 5})
    types = {"X": "number", "n": "category"}
    labels = coins(table, labels=["x", "n"], types=types).schema.labels
    assert [label.type for label in labels] == ["number", "category"]
    with pytest.raises(UserError, match="not dates"):
        coins(table, labels="x", types={"x": "date"})
    with pytest.raises(UserError, match="--label"):
        coins(table, labels="x", types={"n": "number"})


def test_withheld_values_keep_their_share_as_empty_cells(tmp_path):
    wards = [7] * 10 + list(range(1000, 1090))
    table = pd.DataFrame({"ward_id": wards, "items": ["flu"] * 10 + ["cold"] * 90})
    cddgen.fit(table, labels="ward_id", preset="independent", progress=False).save(tmp_path / "m")
    model = cddgen.load(tmp_path / "m")
    model.write(tmp_path / "out.csv", 4000)
    sample = pd.read_csv(tmp_path / "out.csv", dtype=str, na_filter=False)
    assert set(sample.ward_id + sample["items"]) == {"7flu", "cold"}
    assert np.mean(sample["items"] == "flu") == pytest.approx(0.1, abs=0.02)
    with pytest.raises(UserError, match="Unknown ward_id"):
        model.sample(1, labels={"ward_id": 1000})


def test_rare_combinations_keep_their_share_among_coin_flips():
    pairs = [("p", "p")] * 10 + list(itertools.product("abcde", "uvwxyz"))
    table = pd.DataFrame(pairs, columns=["x", "y"]).assign(items=["flu"] * 10 + ["cold"] * 30)
    model = cddgen.fit(table, labels=["x", "y"], preset="independent", progress=False)
    sample = model.sample(4000)
    assert np.mean(sample["items"] == "flu") == pytest.approx(0.25, abs=0.03)
    assert np.mean(sample.x == "a") == pytest.approx(0.15, abs=0.03)
    assert sample.head(7).equals(model.sample(7))
    assert set(model.sample(50, labels={"y": "z"}).y) == {"z"}


def test_the_first_format_reads_as_it_did():
    """A run resumes only if its data is encoded as it was."""
    config = presets().config("independent", version=1)
    table = pd.DataFrame({"drg": CODES * 6, "job": ["chef"] * 140 + list("abcdefghij")})
    table["items"] = ["SQL;a", "sql;a", "NA"] * 50
    schema = coins(table, labels=["drg", "job"], settings=config.to_dict()).schema
    assert set(schema.items) == {"a", "SQL", "sql", "NA"}
    assert schema.labels[0].values == "100 250 290 310 470 600 680 700 780 870".split()  # noqa: SIM905
    assert schema.labels[1].values == ["chef"]
