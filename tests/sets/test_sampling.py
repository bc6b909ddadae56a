import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen import UserError
from cddgen.sets.methods.method import BLOCK
from tests.helpers import item_sets


def test_one_seed_gives_one_result_however_many_rows_are_asked(model):
    many = model.sample(BLOCK + 300, seed=5)
    assert many[:7].equals(model.sample(7, seed=5))
    assert many[: BLOCK + 1].equals(pd.concat(model.batches(BLOCK + 1, seed=5), ignore_index=True))
    assert not many[:300].equals(many[BLOCK:].reset_index(drop=True))
    assert not many[:7].equals(model.sample(7, seed=6))


def test_the_commands_that_answer_do_not_wait_for_jax(model_path):
    for words in (["sample", "--rows", "3"], ["suggest", "--given", "git", "--reasons"]):
        command = [sys.executable, "-X", "importtime", "-m", "cddgen", *words, model_path]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "| numpy" in " ".join(imports.split())
        assert "jaxlib" not in imports


@given(st.data())
def test_every_row_holds_what_was_given(model, data):
    items = data.draw(st.lists(st.sampled_from(model.schema.items), max_size=25))
    label = data.draw(st.sampled_from([None, *model.schema.labels[0].values]))
    sample = model.sample(40, given=items, labels={"label": label} if label else None)
    assert all(set(items) <= own for own in item_sets(sample))
    assert label is None or set(sample["label"]) == {label}


def test_the_rest_of_a_row_follows_from_a_given_item(model, unseen):
    def shares(rows):
        return np.array([[item in own for item in model.schema.items] for own in rows]).mean(0)

    real = [own for own in item_sets(unseen) if "spark" in own]
    sample = model.sample(2000, given="spark")
    pasted = [own | {"spark"} for own in item_sets(model.sample(2000))]
    error, pasted_error = (abs(shares(r) - shares(real)).sum() for r in (item_sets(sample), pasted))
    assert error < pasted_error / 4
    assert (sample["label"] == "data engineer").mean() > 0.9
    assert shares(item_sets(sample)).sum() == pytest.approx(shares(real).sum(), rel=0.1)


def test_several_labels_numeric_and_missing():
    rng = np.random.default_rng(0)
    years, region = rng.integers(0, 40, 1500), rng.choice(["north", "south", None], 1500)
    items = [
        ["senior" if y >= 20 else "junior", {"north": "coat", "south": "hat"}.get(r, "map")]
        for y, r in zip(years, region, strict=True)
    ]
    table = pd.DataFrame({"years": years, "region": region, "items": items})
    model = cddgen.fit(table, labels=["years", "region"], settings={"width": 32, "hidden": 32})

    def share(sample, item):
        return np.mean([item in own for own in sample["items"]])

    old = model.sample(600, labels={"years": 33})
    assert set(old.years) == {33}
    assert share(old, "senior") > 0.95
    assert set(old.region) == {"north", "south", ""}
    both = model.sample(600, labels={"years": 2, "region": ""})
    assert min(share(both, "junior"), share(both, "map")) > 0.95
    coats = model.sample(600, given=["coat", "junior"])
    assert min((coats.region == "north").mean(), (coats.years < 22).mean()) > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"given": ["pyhton"]}, "Unknown item 'pyhton'. Choose from: 'python'"),
        ({"labels": {"label": "chef"}}, "Choose from: .*'designer'"),
        ({"labels": {"job": "chef"}}, "Choose from: 'label'"),
        ({"rows": 0}, "one row or more"),
    ],
)
def test_mistakes_name_the_choices(model, options, message):
    with pytest.raises(UserError, match=message):
        model.batches(**{"rows": 5} | options)
