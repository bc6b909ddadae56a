"""The floor counts people, not rows."""

import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.records.reader import read_like
from tests.records.shop import baskets, lines

OWNERS = [*range(40), *[99] * 6]
SETS = [*baskets(), *[["tea", "SECRET"]] * 6]
TABLE = pd.DataFrame({"items": map(";".join, SETS), "ward": ["a", "b"] * 20 + ["HIDDEN"] * 6})
NUMBERS = [50_001 + 7 * owner for owner in OWNERS]


def fit(data, **options):
    return cddgen.fit(data, preset="independent", progress=False, **options)


def long_table(**columns):
    return TABLE.assign(stay=range(46), items=SETS, **columns).explode("items")


CASES = {
    "a given key": (TABLE.assign(x=[f"{n} x" for n in OWNERS]), {"person": "x"}, "x"),
    "an id that repeats": (TABLE.assign(n=OWNERS), {"id": "n"}, "n"),
    "a column's name": (TABLE.assign(cost=NUMBERS[::-1], PatientID=OWNERS), {}, "PatientID"),
    "serial numbers": (TABLE.assign(x=NUMBERS).sample(frac=1, random_state=0), {}, "x"),
    "addresses": (TABLE.assign(x=[f"{n}@example.org" for n in OWNERS]), {}, "x"),
    "a long table": (long_table(x=OWNERS), {"id": "stay"}, "x"),
    "a part of the key": (long_table(member=OWNERS), {"id": ["member", "stay"]}, "member"),
}


@pytest.mark.parametrize("case", CASES)
def test_what_one_person_holds_many_times_is_withheld(case):
    table, options, key = CASES[case]
    model = fit(table, labels="ward", **options)
    assert "SECRET" not in model.schema.items
    assert "HIDDEN" not in model.schema.labels[0].values
    assert f"The records are of 41 people, by {key!r}." in "".join(model.notes)
    assert len(set(read_like(table, model.schema.layout).people)) == 41


def test_an_id_before_baskets_is_a_person(tmp_path):
    rows = ([f"C{owner}", *own] for owner, own in zip(OWNERS, SETS, strict=True))
    (tmp_path / "a.csv").write_text(lines(rows))
    assert "SECRET" not in fit(tmp_path / "a.csv").schema.items


def test_a_date_before_baskets_is_nobody(tmp_path):
    rows = ([f"2024-03-0{n // 20 + 1}", *own] for n, own in enumerate(SETS))
    (tmp_path / "a.csv").write_text(lines(rows))
    assert set(fit(tmp_path / "a.csv").schema.items) == set().union(*SETS)


@pytest.mark.parametrize(
    "columns",
    [
        {"age": [20 + n * 7 % 23 for n in range(46)]},
        {"salary": [30_000 + 500 * owner for owner in OWNERS]},
        {"day": [f"2024-{owner % 12 + 1:02}-{owner % 28 + 1:02}" for owner in OWNERS]},
        {"member": ["yes", "no"] * 23},
        {"respondent": range(46), "x": NUMBERS},
        {"customer": [*range(40), *[None] * 6]},
    ],
)
def test_other_columns_group_nobody(columns):
    assert "SECRET" in fit(TABLE.assign(**columns)).schema.items


def test_the_guess_can_be_turned_off_and_a_key_is_never_a_label():
    table = TABLE.assign(patient=OWNERS)
    assert "SECRET" in fit(table, settings={"infer_people": False}).schema.items
    with pytest.raises(UserError, match="cannot be a label"):
        fit(table, person="patient", labels="patient")


def test_coin_rates_do_not_show_one_person_within_a_label():
    table = TABLE.assign(patient=OWNERS, ward=["a", "b"] * 20 + ["a"] * 6)
    table["items"] = ["tea", "tea;SECRET"] * 20 + ["tea;SECRET"] * 6
    model = fit(table, labels="ward")
    rates = model.arrays["rates"][:, model.schema.item_ids(["SECRET"])[0]]
    assert rates[1] == 1
    assert rates[0] == pytest.approx(0.04)  # As for one row of 26, not six.
