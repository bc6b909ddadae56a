"""Several lists or none, `--all-columns`, and quantities: what goes in and what comes out."""

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.sets.methods.registry import presets
from cddgen.sets.schemas import learn_schema
from experiments.made_up import stays as made_up
from tests.helpers import coins, named

STAYS, INVOICES = made_up.stays(400), made_up.invoices(1500)
LONG = {"items": "product", "id": "invoice"}


def types_of(model):
    return {column.name: column.type for column in model.schema.columns}


def test_all_columns_types_each_and_names_what_it_leaves_out(cli, tmp_path):
    rng = np.random.default_rng(0)
    table = STAYS.assign(
        zip=rng.choice(np.arange(10_001, 10_040), 400),
        size=rng.choice(["1,000 to 4,999", "10,000 or more", "Small, or none"], 400),
        serial=np.arange(400) * 3,
        email=[f"p{n % 300}@example.org" for n in range(400)],
        first_name=[f"Name{chr(97 + n % 25)}" for n in range(400)],
    )
    table.to_csv(tmp_path / "in.csv", index=False)
    options = ["--all-columns", "--preset", "independent", "--out", tmp_path / "model"]
    code, _, printed = cli("fit", tmp_path / "in.csv", *options)
    model = cddgen.load(tmp_path / "model")
    assert code == 0
    assert types_of(model) == {
        **dict.fromkeys(["diagnoses", "drugs"], "list"),
        **dict.fromkeys(["sex", "country", "city", "zip", "size"], "category"),
        **dict.fromkeys(["age", "cost"], "number"),
        **dict.fromkeys(["admitted", "discharged"], "date"),
    }
    assert "Left out as ids: 'stay_id', 'serial', 'email', 'first_name'." in printed
    assert "Left out as free text: 'note'." in printed
    assert list(model.sample(3)) == [name for name in table if name in types_of(model)]


def test_a_type_overrides_what_all_columns_would_infer():
    types = {"stay_id": "number", "sex": "list", "drugs": "category"}
    assert types_of(coins(STAYS, all_columns=True, types=types)).items() >= types.items()


def test_each_list_is_written_back_in_its_own_way(tmp_path):
    table = pd.DataFrame(
        {
            "DX1": ["a", "b"] * 10,
            "has": ["x|y", "y|z"] * 10,
            "DX2": ["c", ""] * 10,
            "kind": ["p", "q"] * 10,
            "wants": ['["y", "z"]', "[]"] * 10,
            "is_old": [1, 0] * 10,
            "is_new": [0, 1] * 10,
        }
    )
    model = coins(table, items=["DX*", "has", "wants", "is_*"], labels="kind", out=tmp_path / "m")
    sample = cddgen.load(tmp_path / "m").sample(40)
    assert list(sample) == list(table)
    assert set(sample.itertuples(index=False)) == set(table.itertuples(index=False))
    first = {"DX*=a", "DX*=c", "has=x", "has=y", "wants=y", "wants=z", "is_*=is_old"}
    assert named(read_like(table, model.schema.layout))[0] == first

    given = model.sample(20, given=["wants=y", "x"])
    assert given.wants.str.contains("y").all()
    assert given.has.str.contains("x").all()
    with pytest.raises(UserError, match="'has=y' or 'wants=y'"):
        model.sample(1, given=["y"])


def test_a_table_needs_no_list():
    model = coins(STAYS[["sex", "city", "cost"]], labels=["sex", "city"])
    assert list(model.sample(5)) == ["sex", "city"]
    with pytest.raises(UserError, match="no list"):
        cddgen.suggest(model, [["a"]])
    with pytest.raises(UserError, match="--items"):
        coins(STAYS, labels=["sex", "city"])


@pytest.mark.parametrize("preset", ["paper", "medgan"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"items": ["diagnoses", "drugs"]}, "one list, and the data has 2"),
        ({"all_columns": True, "types": {"drugs": "category", "diagnoses": "category"}}, "none"),
        ({"items": "diagnoses", "never": [("O80", "E11")]}, "Only the default preset keeps"),
    ],
)
def test_the_papers_methods_refuse_what_they_cannot_model(preset, options, message):
    with pytest.raises(UserError, match=message):
        cddgen.fit(STAYS, preset=preset, progress=False, **options)


def test_repeated_lines_add_up_and_an_unknown_quantity_keeps_its_item():
    lines = [(1, "a", "2"), (1, "a", "1,200"), (1, "b", "3"), (1, "b", "-3"), (2, "a", "")]
    sets = read_sets(pd.DataFrame(lines, columns=INVOICES.columns), ReadOptions(**LONG)).sets
    assert sets.ids.tolist() == [0, 0]
    np.testing.assert_equal(sets.quantities, [1202, np.nan])


def test_quantities_suit_the_product_and_the_invoice():
    records = read_sets(INVOICES, ReadOptions(**LONG))
    schema = learn_schema(presets().config(), records)
    real = schema.encode(records)
    drawn = schema.quantities.draw(real.sets, schema.levels(real.labels), np.random.default_rng(0))
    sides = [
        pd.DataFrame({"row": sets.rows, "item": sets.ids, "quantity": sets.quantities})
        for sets in (real.sets, drawn)
    ]
    shares = [side.groupby("item").quantity.value_counts(normalize=True) for side in sides]
    assert shares[0].sub(shares[1], fill_value=0).abs().max() < 0.05
    totals = [side.groupby("row").quantity.sum() for side in sides]
    assert totals[0].corr(totals[1]) > 0.85
    assert (sides[1].quantity < 0).groupby(sides[1].row).nunique().mean() < 1.01


def test_quantities_come_back_in_a_long_table_and_in_a_pivot():
    sample = coins(INVOICES, **LONG, settings={}).sample(1000).dropna()
    assert list(sample) == list(INVOICES)
    assert set(sample.quantity) <= set(INVOICES.quantity)
    assert np.mean(sample.quantity < 0) == pytest.approx(0.1, abs=0.03)

    pivot = INVOICES.pivot_table("quantity", "invoice", "product", fill_value=0).reset_index()
    sample = coins(pivot, layout="wide", id="invoice", settings={}).sample(1000)
    assert list(sample) == list(pivot)
    assert {0, 25, 50, -1} <= set(sample.card)
    assert np.mean(sample.lamp.abs() > 2) < 0.01


def test_a_long_table_keeps_the_columns_that_have_one_value_a_set():
    minutes = INVOICES.invoice * 600 + (np.arange(len(INVOICES)) == 1)
    table = INVOICES.assign(
        at=pd.to_datetime(minutes, unit="m").astype(str),
        shop=np.where(INVOICES.invoice % 3, "north", "south"),
        price=np.arange(len(INVOICES)) % 7,
    )
    model = coins(table, **LONG, all_columns=True)
    assert types_of(model) == {"product": "list", "at": "date", "shop": "category"}
    assert "Left out as differing within a set: 'price'." in model.notes


def test_all_columns_reads_very_many_flags_as_one_list():
    flags = pd.DataFrame(np.eye(60, dtype=int)).add_prefix("has ").assign(shop=["n", "s"] * 30)
    assert types_of(coins(flags, all_columns=True)) == {"": "list", "shop": "category"}


def test_all_columns_takes_no_long_table_for_rows_of_their_own():
    with pytest.raises(UserError, match="Ids repeat"):
        coins(INVOICES, id="invoice", all_columns=True)
