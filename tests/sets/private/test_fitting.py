"""`fit --epsilon` as a whole: what it spends, what it keeps, and what an audit can find."""

import json
import subprocess
import sys

import dp_accounting
import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen.errors import UserError
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from cddgen.sets import fitting
from cddgen.sets.methods.private import noise, plan, releases, survey
from cddgen.sets.methods.private.budget import Budget
from cddgen.sets.methods.registry import presets
from cddgen.training import loop
from experiments.benchmarks import audit
from tests.helpers import item_sets

PEOPLE = 4000
QUICK = {"steps": 10, "batch_size": 200, "views": 1, "width": 4, "hidden": 4}
COLUMNS = {"items": ["codes", "drugs"], "labels": ["ward", "drg", "cost", "admitted", "left"]}


@pytest.fixture(scope="module")
def stays():
    """One patient has 300 stays, with values that nobody else has."""
    rng = np.random.default_rng(0)
    admitted = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(700, size=PEOPLE), "D")
    left = admitted + pd.to_timedelta(rng.integers(1, 200, PEOPLE), "D")
    table = pd.DataFrame(
        {
            "patient": np.arange(PEOPLE),
            "codes": [";".join(rng.choice([*"ABCDEF"], 2, replace=False)) for _ in range(PEOPLE)],
            "drugs": rng.choice(["insulin", "insulin;aspirin", "NA"], PEOPLE),
            "ward": rng.choice(["east", "west"], PEOPLE, p=[0.8, 0.2]),
            "drg": rng.choice(["101", "175", "230", "291", "470", "640", "871"], PEOPLE),
            "cost": [f"{cost:.2f}" for cost in rng.uniform(1000, 4000, PEOPLE)],
            "admitted": admitted.strftime("%d/%m/%Y"),
            "left": left.strftime("%d/%m/%Y"),
        }
    )
    own = {
        "codes": "a;secret-code",
        "drugs": "NA;insulin",
        "ward": "secret-ward",
        "cost": "987654.32",
    }
    return pd.concat([table, *[table[:1].assign(patient=-1, **own)] * 300], ignore_index=True)


def surveyed(table, vocabulary=None, **reading):
    config = presets().config("private", {"epsilon": 8, "public_vocabulary": bool(vocabulary)})
    records = read_sets(table, ReadOptions(keep_case=True, **reading))
    return survey.survey(config, records, vocabulary, ())


def test_the_schema_has_every_type_and_nothing_of_one_person(stays):
    schema, people, _ = surveyed(stays, person="patient", **COLUMNS)
    assert people == pytest.approx(PEOPLE, abs=250)
    assert [sorted(own.values) for own in schema.item_lists] == [
        [*"ABCDEF"],
        ["aspirin", "insulin"],
    ]
    ward, drg, cost, admitted, _ = schema.labels
    assert [label.type for label in schema.labels] == ["category"] * 2 + ["number"] + ["date"] * 2
    assert set(ward.values) - {""} == {"east", "west"}
    assert set(drg.values) - {""} == set(stays.drg)
    assert 1000 <= cost.limits[0] < 1500 < 3500 < cost.limits[1] < 4000
    assert admitted.format == "%d/%m/%Y"
    assert (3, 4) in [(rule.low, rule.high) for rule in schema.rules]
    assert "NA" in schema.layout.parts["drugs"].missing


def test_a_vocabulary_gives_the_spelling_and_bars_other_items(stays):
    vocabulary = ["a", "b", "drugs=Insulin", *(f"unheld {number}" for number in range(20_000))]
    schema, *_ = surveyed(stays, vocabulary, person="patient", items=COLUMNS["items"])
    assert {"codes=a", "codes=b", "drugs=Insulin"} <= set(schema.items)
    assert {item.partition("=")[2] for item in schema.items} <= {"Insulin", *vocabulary}
    assert len(schema.items) < len(vocabulary)


def test_quantities_keep_their_returns():
    rng = np.random.default_rng(0)
    lines = {"basket": np.arange(6000) // 2, "item": np.tile(["tea", "jam"], 3000)}
    table = pd.DataFrame(lines | {"count": rng.choice([-1, 2, 12], 6000, p=[0.2, 0.5, 0.3])})
    quantities = surveyed(table, items="item", id="basket", quantity="count").schema.quantities
    assert quantities.number.values == ["-1", "2", "12"]
    assert quantities.weights[0] == pytest.approx([0.2, 0.5, 0.3], abs=0.08)


def test_all_that_is_released_adds_up_to_epsilon(stays, monkeypatch):
    """Each release is caught where it adds its noise, and a finer accountant adds them up."""
    deviations = []

    def caught(release):
        return lambda *args: (deviations.append(args[-1]), release(*args))[1]

    for name in ("noisy_weights", "noisy_histograms"):
        monkeypatch.setattr(releases, name, caught(getattr(releases, name)))
    config = presets().config("private", QUICK | {"epsilon": 8, "steps": 5, "keep_case": True})
    records = read_sets(stays, ReadOptions(person="patient", keep_case=True, **COLUMNS))
    trainer = fitting.trainer_for(config, records)
    trainer.start()
    monkeypatch.setattr(noise, "normal", lambda *shape: np.ones(shape))
    (added,) = {float(own.max()) for own in trainer.phases[0].batches(0).noise.values()}

    batch = dp_accounting.PoissonSampledDpEvent(
        plan.sampling_rate(trainer.config), dp_accounting.GaussianDpEvent(added)
    )
    accountant = dp_accounting.pld.PLDAccountant(value_discretization_interval=1e-3)
    accountant.compose(batch, 5)
    for deviation in deviations:
        accountant.compose(dp_accounting.GaussianDpEvent(deviation))
    budget = Budget.of(config, records.layout)
    spent = accountant.get_epsilon(1e-6 - 7 * budget.threshold_chance) + 1 / budget.headcount_scale
    assert 7.9 < spent <= 8


def test_the_audit_stays_under_epsilon_and_catches_a_build_without_noise(monkeypatch):
    settings = QUICK | {"batch_size": 2000, "steps": 20, "learning_rate": 0.2, "largest_size": 2}
    assert audit.audit(2.0, settings)["bound"] < 2
    monkeypatch.setattr(noise, "normal", lambda *shape: np.zeros(shape))
    assert audit.audit(2.0, settings)["bound"] > 2


def test_a_run_resumes_on_its_own_survey_and_saves_nothing_exact(stays, tmp_path, monkeypatch, cli):
    data, out = tmp_path / "stays.csv", tmp_path / "model"
    stays.to_csv(data, index=False)
    command = ["fit", data, "--items=codes", "--label=ward", "--person=patient", "--out", out]
    command += [
        "--epsilon=4",
        "--delta=1e-7",
        *(f"--set={own}={value}" for own, value in QUICK.items()),
    ]
    record, steps = loop.Recorder.record, []

    def stop_once(self, phase, metrics, state, at, *, keep):
        record(self, phase, metrics, state, at, keep=True)
        steps.append(at.step)
        if len(steps) == 1:
            raise UserError("Stopped.")

    monkeypatch.setattr(loop.Recorder, "record", stop_once)
    assert "Stopped." in cli(*command)[2]
    monkeypatch.setattr(survey, "survey", None)
    assert cli(*command)[0] == 0
    assert steps == [5, 10]

    saved = (out / "model.json").read_text()
    about = json.loads(saved)
    assert (about["config"]["epsilon"], about["config"]["delta"]) == (4, 1e-7)
    assert not about["source_digests"] and "secret" not in saved
    sample = cddgen.load(out).sample(2000)
    assert set().union(*item_sets(sample, "codes")) == {*"ABCDEF"}
    assert np.mean(sample.ward == "east") == pytest.approx(0.8, abs=0.06)
    assert "--overwrite" in cli("sample", out, "--rows=5", "--out", data)[2]


def test_one_seed_does_not_give_the_same_noise(stays):
    config = presets().config("private", QUICK | {"epsilon": 4, "people": 9, "largest_size": 2})
    records = read_sets(stays, ReadOptions(items="codes"))
    first, second = (fitting.trainer_for(config, records).phases[0].batches(0) for _ in range(2))
    assert not np.isin(first.keys[:, 0, 0], second.keys).any()
    assert (first.noise["count_table"] != second.noise["count_table"]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delta": 1e-6}, "needs --epsilon"),
        ({"vocabulary": ["a"]}, "needs --epsilon"),
        ({"preset": "private"}, "needs --epsilon"),
        ({"epsilon": 0}, "above 0"),
        ({"epsilon": float("inf")}, "finite"),
        ({"epsilon": 1, "delta": 1}, "below 1"),
        ({"epsilon": 1, "preset": "paper"}, "default preset"),
        ({"epsilon": 1, "settings": {"epsilon": 2}}, "given twice"),
        ({"epsilon": 1, "vocabulary": [" "]}, "vocabulary is empty"),
        ({"epsilon": 1}, "stand out from the noise"),
    ],
)
def test_what_cannot_be_private_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        cddgen.fit([["a", "b"]] * 6, **options)


def test_a_missing_accountant_is_named():
    code = (
        "import sys; sys.modules['dp_accounting'] = None; import cddgen.sets.methods.private.budget"
    )
    failed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False
    )
    assert "UserError: --epsilon needs the package dp-accounting" in failed.stderr
