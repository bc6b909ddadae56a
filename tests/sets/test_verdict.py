import itertools
import json

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen.records.sets import Sets
from cddgen.sets import attacks, scores
from experiments.made_up import skills as made_up
from tests.helpers import item_sets


@pytest.fixture(autouse=True)
def no_realism_scores(monkeypatch):
    """They take most of the time, and the verdict does not read them."""
    monkeypatch.setattr(scores.Scorer, "report", lambda *_: {})


def random_rows(count):
    rng = np.random.default_rng(0)
    return [[f"i{n}" for n in rng.choice(40, 5, replace=False)] for _ in range(count)]


def failed(train, test, **source):
    report = cddgen.evaluate(train, test, **source)
    names = {name for name, own in report["disclosure"].items() if own["value"] > own["limit"]}
    assert report["verdict"]["shareable"] == (not names)
    assert len(report["verdict"]["reasons"]) == len(names)
    return names


def test_a_copy_fails(profiles, unseen):
    found = failed(profiles, unseen, synthetic=profiles)
    assert found >= {"copies", "copied", "membership"}


def test_a_lightly_edited_copy_fails(profiles, unseen):
    rng = np.random.default_rng(0)
    edited = [";".join([*rng.permutation(sorted(own))[1:], "x"]) for own in item_sets(profiles)]
    found = failed(profiles, unseen, synthetic=profiles.assign(items=edited))
    assert "membership" in found
    assert "copies" not in found


def test_a_few_copies_among_many_fresh_rows_fail():
    rows = random_rows(3000)
    train, test, fresh = rows[:300], rows[300:600], rows[600:]
    assert "copied" in failed(train, test, synthetic=fresh + train[:30])
    one_more = [[*row, "new"] for row in train]
    assert "near_copies" in failed(train, test, synthetic=fresh + one_more)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_unseen_real_rows_pass(profiles, unseen, seed):
    assert failed(profiles, unseen, synthetic=made_up.profiles(1000, seed=seed)) == set()


def test_the_default_passes(profiles, unseen, model):
    assert failed(profiles, unseen, model=model, rows=5000) == set()


def test_an_overfitted_model_fails():
    rows = random_rows(120)
    free = {"unique_prior": 0, "prior_growth": 0, "item_prior": 0, "pair_prior": 0, "held_out": 0}
    free |= {"width": 32, "hidden": 32, "matrix_decay": 0, "max_steps": 400, "batch_size": 64}
    model = cddgen.fit(rows[:60], settings=free | {"learning_rate": 0.02}, progress=False)
    assert "membership" in failed(rows[:60], rows[60:], model=model, rows=2000)


def test_a_rare_item_or_a_memorized_label_fails(profiles, unseen):
    fresh = made_up.profiles(1000, seed=2)
    own_item = [f";patient-{n}" for n in range(2000)]
    train = profiles.assign(items=profiles["items"] + own_item)
    leaky = fresh.assign(items=fresh["items"] + own_item[:1000])
    assert "rare_values" in failed(train, unseen, synthetic=leaky)

    rng = np.random.default_rng(0)
    train, test = (
        rows.assign(label=rng.choice([*"abc"], len(rows))) for rows in (profiles, unseen)
    )
    assert "inference" in failed(train, test, synthetic=train)


def test_no_verdict_passes_without_rows_to_compare_with(profiles, unseen, cli, tmp_path):
    verdict = cddgen.evaluate(profiles, unseen[:10], synthetic=unseen[10:])["verdict"]
    assert (verdict["shareable"], "only 10 unseen rows" in verdict["reasons"][0]) == (False, True)
    profiles.to_csv(file := tmp_path / "rows.csv", index=False)
    command = ["evaluate", "--train", file, "--test", file, "--synthetic", file]
    status, out, _ = cli(*command, "--require-shareable")
    assert (status, cli(*command)[0]) == (3, 0)
    assert "Most test rows are training rows" in json.loads(out)["verdict"]["reasons"][0]


def test_pair_lift_against_a_naive_version():
    rng = np.random.default_rng(0)
    rows, made = rng.random((30, 8)) < 0.3, rng.random((50, 8)) < 0.4

    def lift(a, b):
        expected = made[:, a].sum() * made[:, b].sum() / len(made)
        return np.log(((made[:, a] & made[:, b]).sum() + 0.5) / (expected + 0.5))

    pairs = (itertools.combinations(np.flatnonzero(row), 2) for row in rows)
    naive = [np.mean([lift(*pair) for pair in own] or [0]) for own in pairs]
    found = attacks.pair_lift(Sets.from_dense(rows), Sets.from_dense(made))
    np.testing.assert_allclose(found, naive, atol=1e-6)


def test_one_persons_many_rows_are_still_one_persons():
    table = pd.DataFrame({"items": list(map(";".join, random_rows(900))), "who": range(900)})
    own = table[:1].assign(items="i1;i2;only-mine", who=-1)
    train, test, fresh = pd.concat([table[:300], *[own] * 6]), table[300:600], table[600:]
    leaky = pd.concat([fresh, *[own] * 30])
    assert failed(train, test, synthetic=leaky, items="items", person="who") == {
        "copies",
        "rare_values",
    }


def test_a_table_without_a_list_is_judged():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice([*"uvwxyz"], 1200) for name in "abcdefgh"})
    table["salary"] = rng.integers(20_000, 90_000, 1200)
    train, test, fresh = table[:400], table[400:800], table[800:]

    def failures(rows):
        return failed(train, test, synthetic=rows, labels=list(table))

    assert failures(fresh) == set()
    assert failures(fresh.assign(salary=train.salary.to_numpy())) == {"rare_numbers"}
    edited = train.assign(a="t", salary=train.salary + 1)
    assert failures(edited) >= {"near_copies", "membership"}
