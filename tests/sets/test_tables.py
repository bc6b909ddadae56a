"""The default preset on whole tables."""

import io

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from experiments.made_up import stays as made_up
from tests.helpers import item_sets

STAYS = made_up.stays(3000)
SMALL = {"width": 32, "hidden": 32, "blocks": 1, "max_steps": 600, "held_out_rows": 256}


@pytest.fixture(scope="module")
def model():
    never = [("diagnoses=M54", "N39"), ("country=Austria", "drugs=ramipril")]
    return cddgen.fit(STAYS, all_columns=True, never=never, settings=SMALL, progress=False)


def nights(table):
    start, end = (pd.to_datetime(table[name], dayfirst=True) for name in ("admitted", "discharged"))
    assert (start < end).all()
    return (end.dt.normalize() - start.dt.normalize()).dt.days


def test_columns_are_learnt_together(model):
    sample = model.sample(2000)
    assert nights(sample).mean() == pytest.approx(nights(STAYS).mean(), rel=0.12)
    assert nights(sample).corr(sample.cost.astype(float)) > 0.5
    assert sample.diagnoses.str.contains("E11").corr(sample.drugs.str.contains("metformin")) > 0.6
    for name in ("diagnoses", "drugs"):
        real, drawn = (np.bincount(list(map(len, item_sets(own, name)))) for own in (STAYS, sample))
        assert drawn / 2000 == pytest.approx(real / 3000, abs=0.04)


def test_found_and_declared_rules_hold(model):
    sample = model.sample(2000)
    assert "'city' decides 'country'" in model.rules
    assert (sample.city.map(made_up.CITIES) == sample.country).all()
    assert not sample.diagnoses[sample.sex == "M"].str.contains("O80").any()
    assert not sample.diagnoses.str.contains("M54.*N39").any()
    assert not sample.drugs[sample.country == "Austria"].str.contains("ramipril").any()


def test_any_column_can_be_given(model):
    sample = model.sample(
        500, labels={"cost": "2500..", "age": (30, 39)}, given=["O80", "ramipril"]
    )
    assert sample.cost.astype(float).min() >= 2500
    assert set(sample.age.astype(int)) == set(range(30, 40))
    assert set(sample.sex) == {"F"}
    assert set(sample.country) == {"UK", "France"}
    assert sample.diagnoses.str.contains("I10").mean() > 0.6
    assert nights(sample).mean() > 1.7 * nights(STAYS).mean()


def test_a_larger_sample_starts_with_the_smaller(model):
    assert model.sample(2100).head(9).equals(model.sample(9))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": {"city": "Leeds", "country": "France"}}, "decides"),
        ({"labels": {"admitted": "2023-01-01..", "discharged": "..2022-01-01"}}, "is before"),
        ({"given": ["M54", "N39"]}, "never goes with"),
        ({"labels": {"age": "200..300"}}, "It has 18 to 89"),
        ({"labels": {"age": "40..30"}}, "not a range"),
    ],
)
def test_what_cannot_be_is_refused(model, options, message):
    with pytest.raises(UserError, match=message):
        model.sample(1, **options)


def test_advice_reads_the_items_of_any_list(model):
    advice = cddgen.suggest(model, [["J45"]], top=1)
    assert advice.suggested_items.item() == "drugs=salbutamol"


def test_a_table_without_a_list():
    table = STAYS[["sex", "city"]].assign(ward=np.where(STAYS.sex == "F", STAYS.city, "any"))
    settings = SMALL | {"max_steps": 200, "find_rules": False}
    sample = cddgen.fit(table, all_columns=True, settings=settings, progress=False).sample(500)
    assert np.mean(sample.ward == np.where(sample.sex == "F", sample.city, "any")) > 0.9


def test_the_commands_keep_a_rule_and_list_it(cli, tmp_path):
    data, out = tmp_path / "stays.csv", tmp_path / "model"
    STAYS[["sex", "country", "diagnoses"]].to_csv(data, index=False)
    never = ["--never", "country=UK", "diagnoses=I10"]
    assert cli("fit", data, "--all-columns", *never, "--set", "max_steps=4", "--out", out)[0] == 0
    assert "country 'UK' never goes with 'I10'" in cli("rules", out)[1].splitlines()
    sample = pd.read_csv(io.StringIO(cli("sample", out, "--rows", 500)[1]), na_filter=False)
    assert set(sample.country[sample.diagnoses.str.contains("I10")]) == {"Austria", "France"}


def test_a_preset_that_keeps_no_rules_says_so():
    table = STAYS[["admitted", "discharged", "diagnoses"]]
    model = cddgen.fit(table, all_columns=True, preset="independent", progress=False)
    assert "keeps no rules" in model.notes[-1]
