import numpy as np
import pandas as pd
import pytest

import cddgen
from tests.helpers import coins, item_sets

COLUMNS = ["suggested_items", "suggested_probabilities", "unrecognized_items"]


def test_one_person(model):
    advice = cddgen.suggest(model, given=["Spark", "scala", "juggling"], top=2)
    assert list(advice) == [
        "items",
        *COLUMNS,
        "suggested_label",
        "suggested_label_probability",
        "read_as",
        "recognized_items",
        "denied_items",
        "wished_items",
        "understood",
    ]
    assert item_sets(advice, "suggested_items") == [{"hadoop", "hive"}]
    assert advice.unrecognized_items[0] == "juggling"
    assert advice.suggested_label[0] == "data engineer"


@pytest.mark.parametrize("method", ["direct", "generated"])
def test_advice_follows_the_querys_own_label_or_a_wanted_one(model, method):
    queries = pd.DataFrame(
        {"Name": ["a", "b"], "ITEMS": "git", "label": ["designer", "data engineer"]}
    )
    own = cddgen.suggest(model, queries, method=method)
    assert own[list(queries)].equals(queries)
    designer, engineer = item_sets(own, "suggested_items")
    assert "figma" in designer - engineer
    assert "git" not in designer | engineer
    wanted = cddgen.suggest(model, queries, labels={"label": "designer"}, method=method)
    assert item_sets(wanted, "suggested_items") == [designer, designer]


def chances_and_hits(model, unseen):
    """The mean chance in each quartile of the suggestions, and the share that was right."""
    rng, rows = np.random.default_rng(0), item_sets(unseen)
    shown = [
        [i for i in sorted(own) if rng.random() < share]
        for own, share in zip(rows, rng.random(1000), strict=True)
    ]
    advice = cddgen.suggest(model, shown)
    chances = np.array(advice.suggested_probabilities.str.split(";").tolist(), float)
    names = advice.suggested_items.str.split(";")
    hits = np.array([[name in own for name in row] for row, own in zip(names, rows, strict=True)])
    assert (np.diff(chances) <= 0).all()
    bands = np.array_split(np.argsort(chances.ravel()), 4)
    return np.array([[own.ravel()[band].mean() for band in bands] for own in (chances, hits)])


def test_with_weak_priors_probabilities_match_how_often_the_item_was_hidden(profiles, unseen):
    weak = {"unique_prior": 0, "prior_growth": 0, "size_prior": 0, "size_power": 0}
    # A narrow network also understates the highest chances.
    weak |= {"pair_prior": 30, "label_prior": 0.1, "width": 128, "hidden": 256}
    model = cddgen.fit(profiles, labels="label", settings=weak, progress=False)
    np.testing.assert_allclose(*chances_and_hits(model, unseen), atol=0.06)


def test_the_defaults_priors_understate_only_the_highest_chances(model, unseen):
    chances, hits = chances_and_hits(model, unseen)
    np.testing.assert_allclose(chances[:3], hits[:3], atol=0.04)
    assert 0 < hits[3] - chances[3] < 0.16


def test_a_query_gets_the_same_answer_among_others(model, unseen):
    among = cddgen.suggest(model, unseen[:300])
    assert among[299:].reset_index(drop=True).equals(cddgen.suggest(model, unseen[299:300]))


def test_queries_in_a_long_table_get_one_row_each():
    table = pd.DataFrame({"who": [1, 1, 2, 2, 3], "what": ["a", "b", "a", "b", "c"]})
    advice = cddgen.suggest(coins(table, items="what", id="who"), table[1:], top=5)
    assert advice[["who", "what"]].to_numpy().tolist() == [[1, "b"], [2, "a;b"], [3, "c"]]
    assert advice.suggested_items[:2].tolist() == ["a;c", "c"]


def test_the_value_that_stands_for_withheld_ones_is_not_suggested():
    jobs = [f"job {n}" for n in range(60)] + ["cook"] * 20
    table = pd.DataFrame({"items": "a;b", "job": jobs})
    model = coins(table, items="items", labels="job", settings={"min_count": 5})
    advice = cddgen.suggest(model, given=["a"]).iloc[0]
    assert advice.suggested_job == "cook"
    assert advice.suggested_job_probability == pytest.approx(0.25, abs=0.02)


def test_a_change_of_career_gets_the_items_of_the_new_profession(model):
    queries = [["spark", "scala", "hadoop", "hive"], [], ["figma"]]
    advice = cddgen.suggest(model, queries, labels={"label": "designer"}, top=3)
    changer, beginner, designer = item_sets(advice, "suggested_items")
    assert changer == beginner
    assert {"prototyping", "user research"} <= designer
