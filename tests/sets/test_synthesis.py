import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from cddgen.sets.holding_out import held_out, lots
from tests.helpers import TINY

COINS = ["--preset", "independent", "--label", "label"]


def test_one_command_writes_the_rows_the_report_and_the_model(cli, profiles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    profiles[:600].to_csv("data.csv", index=False)
    outputs = ["--out", "rows.csv", "--report", "report.html", "--model", "model", "--seed", 3]
    code, _, messages = cli("synthesize", "data.csv", *COINS, *outputs)
    assert (code, "pass the checks for sharing" in messages) == (0, True)
    written = pd.read_csv("rows.csv", keep_default_na=False)
    assert written.equals(cddgen.load("model").sample(600, seed=3))
    assert "600 synthetic rows are scored" in (tmp_path / "report.html").read_text()


def test_the_model_never_sees_the_people_who_judge_it():
    table = pd.DataFrame({"patient": np.repeat(np.arange(200), 2)})
    table["items"] = [f"p{patient};all" for patient in table["patient"]]
    options = {"items": "items", "person": "patient"}
    made = cddgen.synthesize(
        table, rows=300, preset="independent", settings={"min_count": 1}, progress=False, **options
    )
    is_held = held_out(read_sets(table, ReadOptions(**options)), 0.2, seed=0)
    assert 25 < table["patient"][is_held].nunique() < 55
    learnt = set(made.model.schema.items) - {"all"}
    assert learnt == {f"p{patient}" for patient in table["patient"][~is_held]}
    assert learnt.isdisjoint(f"p{patient}" for patient in table["patient"][is_held])
    assert len(made.table()) == 300
    assert not made.scores["verdict"]["shareable"]


@pytest.mark.parametrize("person", [None, "patient"])
def test_one_person_more_changes_nobody_elses_lot(profiles, person):
    patients = [f"p{n // 2}" if n % 7 else "" for n in range(300)]
    table = profiles[:300].assign(patient=patients).sample(frac=1, random_state=0)
    more = pd.concat([pd.DataFrame([("cook", "soup;git", "new")], columns=table.columns), table])
    options = ReadOptions(items="items", labels="label", person=person, infer_people=False)
    before, after = (lots(read_sets(own, options), seed=0) for own in (table, more))
    assert before.tolist() == after[1:].tolist()
    assert not np.isin(lots(read_sets(table, options), seed=1), before).any()


def test_a_common_record_is_on_both_sides():
    records = read_sets([["milk"]] * 1000, ReadOptions())
    assert held_out(records, 0.2, seed=0).mean() == pytest.approx(0.2, abs=0.04)


def test_a_private_report_states_its_guarantee_and_the_count_is_noisy(profiles, tmp_path):
    settings = {name: TINY[name] for name in ("width", "hidden")} | {"steps": 4}
    made = cddgen.synthesize(
        profiles, epsilon=4, report=tmp_path / "r.html", settings=settings, progress=False
    )
    assert made.scores["privacy"] == {"epsilon": 4, "delta": 1e-6}
    assert "<b>epsilon 4</b>" in (tmp_path / "r.html").read_text()
    assert made.rows == round(made.model.config.people / 0.8)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out data.csv", "is an input"),
        ("--out o.csv --report data.csv", "is an input"),
        ("--out o.csv --report o.csv", "a place of their own"),
        ("--out data.csv/o.csv", "data.csv"),
        ("--out o.csv --rows 0", "one row or more"),
    ],
)
def test_a_bad_request_is_refused_before_the_data_is_read(
    cli, tmp_path, monkeypatch, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text("items\ntea\n")
    code, _, messages = cli("synthesize", "data.csv", *flags.split())
    assert (bool(code), message in messages, "Read " in messages) == (True, True, False)
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
