"""A small CorrGAN, trained for real, on data whose right answers are known."""

import logging

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.conditions import count_conditions
from tests.helpers import item_sets

# Each profession has two kinds of people, who share no skill.
KINDS = {
    "web": [{"css", "html"}, {"php", "mysql", "apache"}],
    "data": [{"r", "sas"}, {"spark", "scala", "kafka"}],
}
SMALL = {
    "width": 16,
    "noise": 4,
    "hidden": 32,
    "discriminator_widths": (32, 32),
    "batch_size": 32,
    "pretrain_epochs": 3,
    "epochs": 80,
    "learning_rate": 2e-3,
    "average_rate": 0.05,
}
UNTRAINED = {"pretrain_epochs": 0, "epochs": 0}


@pytest.fixture(scope="module")
def people():
    rows = [
        (label, ";".join(sorted(skills) + extra))
        for label, kinds in KINDS.items()
        for skills in kinds
        for extra in ([], ["git"])
    ]
    return pd.DataFrame([*rows * 200, ("web", "css;secret")], columns=["label", "items"])


@pytest.fixture(scope="module")
def gan(people):
    return cddgen.fit(people, labels="label", preset="paper", settings=SMALL, progress=False)


def share_of(kind, table):
    return np.mean([row - {"git"} == kind for row in item_sets(table)])


@pytest.mark.parametrize("label", KINDS)
def test_rows_obey_their_label_and_keep_its_two_kinds_apart(gan, label):
    drawn = gan.sample(500, labels={"label": label})
    assert [share_of(kind, drawn) for kind in KINDS[label]] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize("labels", [None, {"label": "data"}])
def test_given_items_decide_the_label_the_size_and_the_rest(gan, labels):
    drawn = gan.sample(500, given=["spark"], labels=labels)
    assert all("spark" in row for row in item_sets(drawn))
    assert np.mean(drawn["label"] == "data") > 0.95
    assert share_of({"spark", "scala", "kafka"}, drawn) > 0.85


def test_more_given_items_than_any_set_holds_come_back_whole(gan):
    given = ["css", "html", "r", "sas", "php"]
    assert item_sets(gan.sample(3, given=given)) == [set(given)] * 3


def test_a_row_depends_on_the_seed_and_its_own_number(gan):
    assert gan.sample(600, given=["git"])[:40].equals(gan.sample(40, given=["git"]))
    assert not gan.sample(40, seed=1).equals(gan.sample(40))


def test_rare_items_are_withheld_unless_told_otherwise(gan, people, caplog):
    assert "secret" not in gan.schema.items
    with caplog.at_level(logging.INFO, "cddgen"):
        everything = cddgen.fit(people, preset="medgan", settings=UNTRAINED | {"min_count": 1})
    assert "secret" in everything.schema.items
    assert "Nothing is withheld" in caplog.text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"given_view": True}, "without labels"),
        ({"given_share": 1.5}, "1 at most"),
        ({"warmup_epochs": 2}, "Unknown config field"),
    ],
)
def test_settings_that_cannot_apply_are_refused(people, settings, message):
    with pytest.raises(UserError, match=message):
        cddgen.fit(people, labels="label", preset="paper", settings=settings)


def test_the_table_of_conditions_keeps_no_count_below_the_floor():
    labels = np.array([[0]] * 8 + [[1]] * 3 + [[2]] * 2 + [[UNKNOWN]] * 3)
    sizes = np.concatenate([[2, 2, 2, 3, 9, 9, 9, 30], [1, 4, 8], [5, 5], [6, 6, 6]])
    order = np.random.default_rng(0).permutation(len(sizes))
    table = count_conditions(labels[order], sizes[order], floor=3)
    found = np.column_stack([table["labels"], table["sizes"], table["counts"]])
    assert found.tolist() == [[0, 2, 4], [0, 9, 4], [1, 4, 3]]


def test_the_floor_counts_people_and_not_their_rows():
    labels = np.array([[0]] * 7 + [[1]] * 4 + [[2]] * 6)
    sizes = np.concatenate([[2, 2, 2, 30, 30, 30, 30], [5, 5, 5, 5], [1, 3, 40, 40, 40, 40]])
    people = np.concatenate([[0, 1, 2, 3, 3, 3, 3], [4, 4, 5, 5], [6, 7, 8, 8, 8, 8]])
    table = count_conditions(labels, sizes, floor=3, people=people)
    found = np.column_stack([table["labels"], table["sizes"], table["counts"]])
    assert found.tolist() == [[0, 2, 7], [2, 3, 6]]
