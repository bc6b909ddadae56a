import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association as scipy_association

import cddgen
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.sets.detection import auc_error
from cddgen.sets.scores import Scorer, gap
from cddgen.sets.tallies import association
from experiments.made_up.stays import stays

LABELS = ["city", "age", "admitted", "discharged", "cost"]
READING = {"items": ["diagnoses", "drugs"], "labels": LABELS}


@pytest.fixture(scope="module")
def train():
    return stays(900)


@pytest.fixture(scope="module")
def test():
    return stays(400, seed=1)


def by_name(report):
    return {column["name"]: column for column in report["columns"]}


def test_a_table_lies_between_its_own_rows_and_its_shuffled_columns(train, test):
    real = read_sets(train, ReadOptions(**READING))
    scorer = Scorer.of(real, read_like(test, real.layout))
    rng = np.random.default_rng(1)
    shuffled = train.apply(lambda cells: rng.permutation(cells.to_numpy()))
    own, mixed = (scorer.report(read_like(rows, real.layout)) for rows in (train, shuffled))
    assert own["gap"]["detection_auc"] == 0
    assert mixed["gap"]["detection_auc"] == pytest.approx(1, abs=0.15)
    assert mixed["columns"] == own["columns"]

    pairs = {tuple(pair["columns"]): pair["synthetic"] for pair in mixed["pairs"]}
    assert len(pairs) == 7 * 6 // 2
    assert max(pairs, key=pairs.get) == ("admitted", "discharged")
    shares = [
        rows.assign(code=rows.diagnoses.str.split(";"))
        .explode("code")
        .value_counts(["code", "city"])
        for rows in (shuffled, test)
    ]
    expected = (shares[0] / shares[0].sum()).sub(shares[1] / shares[1].sum(), fill_value=0)
    assert pairs["diagnoses", "city"] == pytest.approx(expected.abs().sum() / 2, abs=1e-3)


def test_each_fault_is_put_down_to_its_column(train, test):
    made = train[:400].copy()
    made.loc[:3, "city"] = ["moon", "mars", "mars", ""]
    made.loc[:1, "drugs"] = ["tea", "RAMIPRIL"]
    made.loc[:19, "cost"] = "1000000.00"
    made.loc[:39, "discharged"] = "01/01/2020 10:00"
    report = cddgen.evaluate(train, test, synthetic=made, **READING)
    columns = by_name(report)
    assert {name: own["invented"] for name, own in columns.items() if own["invented"]} == {
        "city": 2,
        "drugs": 1,
    }
    assert (columns["cost"]["out_of_range"], report["synthetic"]["invented_items"]) == (0.05, 1)
    [order] = [rule for rule in report["rules"] if rule["rule"].startswith("'admitted' is")]
    assert (order["synthetic"], order["unseen"]) == (0.1, 0)
    json.dumps(report, allow_nan=False)


def test_a_table_without_a_list_is_scored_and_a_wrong_weekday_shows(train, test, tmp_path):
    days = pd.to_datetime(test["admitted"], dayfirst=True)
    mondays = (days - pd.to_timedelta(days.dt.day_of_week, "D")).dt.strftime("%d/%m/%Y %H:%M")
    names = ["city", "admitted"]
    made = test[names].assign(admitted=mondays)
    report = cddgen.evaluate(
        train[names], test[names], synthetic=made, all_columns=True, out=tmp_path / "r.html"
    )
    assert by_name(report)["city"]["synthetic"] == 0
    share = (days.dt.day_of_week > 0).mean()
    assert by_name(report)["admitted"]["synthetic"] == pytest.approx(share, abs=1e-3)
    assert report["synthetic"]["detection_auc"] > 0.85
    assert "admitted: weekday" in (tmp_path / "r.html").read_text()


def test_quantities_are_compared_item_by_item():
    def lines(amounts):
        rows = [(n, item, amounts[item]) for n in range(60) for item in amounts]
        return pd.DataFrame(rows, columns=["basket", "item", "count"])

    real = lines({"eggs": 12, "tea": 1})
    options = {"id": "basket", "items": "item", "quantity": "count"}
    report = cddgen.evaluate(real, real, synthetic=lines({"eggs": 1, "tea": 12}), **options)
    assert (by_name(report)["count"]["type"], by_name(report)["count"]["synthetic"]) == (
        "quantity",
        0,
    )
    assert [report[rows]["quantity_distance"] for rows in ("synthetic", "real")] == [1, 0]
    assert report["pairs"][0]["synthetic"] == 1


def test_association_is_cramers_v():
    table = np.random.default_rng(0).integers(1, 30, (4, 6))
    padded = np.pad(table, 1).astype(float)
    assert association(padded) == pytest.approx(scipy_association(table))


def test_there_is_no_gap_between_floors_that_chance_could_part():
    assert gap(0.56, 0.47, 0.50, error=auc_error(190, 190)) is None
    assert gap(0.56, 0.47, 0.50, error=auc_error(20_000, 20_000)) == 3
