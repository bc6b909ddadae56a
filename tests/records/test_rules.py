"""Rules are found, and they hold whatever the model's chances are."""

import numpy as np
import pandas as pd
import pytest

from cddgen import UserError
from cddgen.records.conditions import conditions_of
from cddgen.records.drafts import Draft, drawing_order
from cddgen.records.label_cells import label_texts
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from cddgen.records.rule_texts import breaking, described
from cddgen.records.schema import Rows
from cddgen.records.sets import Sets
from cddgen.sets.methods.registry import presets
from cddgen.sets.schemas import learn_schema
from experiments.made_up import stays as made_up

RNG = np.random.default_rng(0)
STAYS = made_up.stays(1000)


def learnt(table, never=()):
    records = read_sets(table, ReadOptions(all_columns=True))
    return learn_schema(presets().config(), records, never)


def rules_of(table):
    schema = learnt(table)
    return [described(schema, rule) for rule in schema.rules]


def blindly_drawn(schema, rows=1000, **wanted):
    """From a model that has learnt nothing."""

    def shares(labels, head):
        return np.ones((len(labels), schema.label_sizes[head]))

    picks = RNG.random((rows, len(schema.label_sizes)))
    details, conditions = RNG.random((rows, len(schema.labels), 2)), conditions_of(schema, wanted)
    draft = Draft(schema, conditions, np.zeros(0, int), picks, details, shares)
    draft.fill([*conditions.ranges, *drawing_order(schema)])
    return pd.DataFrame(
        label_texts(schema, Rows(Sets.empty(rows), draft.labels, None, draft.numbers))
    )


def times(table):
    return (pd.to_datetime(table[name], dayfirst=True) for name in ("admitted", "discharged"))


def test_the_planted_rules_are_found_and_no_other_among_the_labels():
    assert rules_of(STAYS.drop(columns="drugs")) == [
        "'admitted' is before 'discharged'",
        "'city' decides 'country'",
        "sex 'M' never goes with 'O80'",
    ]


def test_independent_columns_have_no_rule():
    shuffled = STAYS.drop(columns=["stay_id", "diagnoses", "drugs"]).apply(RNG.permutation)
    assert rules_of(shuffled.assign(far=RNG.integers(10**5, 10**6, 1000))) == []


def test_a_slip_does_not_undo_a_rule_but_five_people_do():
    def with_slips(count):
        table = STAYS[["admitted", "discharged"]].copy()
        table.iloc[:count] = table.iloc[:count, ::-1].to_numpy()
        return rules_of(table)

    assert (len(with_slips(2)), len(with_slips(5))) == (1, 0)


@pytest.mark.parametrize(
    "wanted",
    [
        {},
        {"discharged": "15/06/2022 09:00", "country": "France"},
        {"admitted": "2022-03-01..2022-03-31", "discharged": "..2022-03-10"},
    ],
)
def test_rules_and_conditions_hold_for_a_blind_model(wanted):
    sample = blindly_drawn(learnt(STAYS), **wanted)
    (start, end), (real_start, real_end) = times(sample), times(STAYS)
    assert (start < end).all()
    assert (end - start).median() < pd.Timedelta(days=12)
    assert real_start.min() < start.min() <= end.max() < real_end.max()
    assert (start.dt.day_of_week < 5).all()
    assert (sample.city.map(made_up.CITIES) == sample.country).all()
    if "country" in wanted:
        assert set(sample.discharged + sample.country) == {"15/06/2022 09:00France"}
    elif wanted:
        assert pd.Timestamp("2022-03-01") <= start.min() <= end.max() < pd.Timestamp("2022-03-11")


def test_a_chain_of_numbers_with_gaps_keeps_its_order():
    age = RNG.integers(20, 60, 1500)
    coding = RNG.integers(0, age - 10)
    table = pd.DataFrame({"paid": RNG.integers(0, coding + 1), "age": age, "coding": coding})
    table = table.astype(str).mask(RNG.random(table.shape) < 0.1, "")
    sample = blindly_drawn(learnt(table)).apply(pd.to_numeric)
    assert not (sample.paid > sample.coding).any()
    assert not (sample.coding >= sample.age).any()
    assert (sample.paid == sample.coding).any()


def test_declared_rules_reach_through_a_nesting_and_take_ranges():
    never = [("sex=M", "country=UK"), ("age=..30", "city=L*")]
    schema = learnt(STAYS, never)
    sample = blindly_drawn(schema)
    assert not ((sample.sex == "M") & (sample.country == "UK")).any()
    is_young = pd.to_numeric(sample.age, errors="coerce") <= 30
    assert set(sample.city[is_young]) == {"York", "Nice", "Graz"}

    real = schema.encode(read_sets(STAYS, ReadOptions(all_columns=True)))
    is_broken = (STAYS.sex == "M") & (STAYS.country == "UK")
    assert breaking(schema, schema.rules[0], real).tolist() == is_broken.tolist()


@pytest.mark.parametrize(
    ("never", "message"),
    [
        ([("sex=X", "O80")], "Unknown sex 'X'"),
        ([("sex=M", "diagnoses=O8")], "Unknown item"),
        (["sex=M", "O80"], "A rule is a pair"),
    ],
)
def test_a_mistaken_rule_is_refused(never, message):
    with pytest.raises(UserError, match=message):
        learnt(STAYS, never)
