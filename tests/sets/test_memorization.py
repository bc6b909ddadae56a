import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen.records.labels import Category
from cddgen.records.layouts import Layout
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive import memorization, plan
from cddgen.sets.methods.registry import presets
from tests.helpers import coins


def rows_of(sets):
    dense = np.array([[item in own for item in range(12)] for own in sets])
    return Rows(Sets.from_dense(dense), np.zeros((len(sets), 0), np.int32))


@given(st.lists(st.frozensets(st.integers(0, 3)), min_size=1, max_size=20))
def test_twins_against_counting(sets):
    first, copies = memorization.twins(rows_of(sets).sets)
    assert first.tolist() == [sets.index(own) for own in sets]
    assert copies.tolist() == [sets.count(own) for own in sets]


def test_only_an_unlikely_row_below_the_floor_loses_its_repeats():
    counts = {(0,): 200, (1,): 200, (0, 1): 3, (2, 3, 4, 5): 4, (6, 7, 8, 9): 5}
    rows = rows_of([own for own, count in counts.items() for _ in range(count)])
    schema = coins([["a"]] * 5).schema
    kept = memorization.without_repeats(presets().config(), schema, rows)
    left = collections.Counter(tuple(np.flatnonzero(row)) for row in kept.sets.dense())
    assert left == counts | {(2, 3, 4, 5): 1}
    assert len(memorization.without_repeats(presets().config(version=1), schema, rows).sets) == 412


def test_a_table_without_a_list_is_told_apart_by_its_labels():
    labels = np.random.default_rng(0).integers(9, size=(100, 8))[np.r_[:100, 0, 0, 0]]
    columns = [Category(name=name, values=[*"012345678"]) for name in "abcdefgh"]
    schema = Schema(Layout(kind="table", columns=[*"abcdefgh"], items=""), columns)
    kept = memorization.without_repeats(presets().config(), schema, Rows(Sets.empty(103), labels))
    assert (kept.labels == labels[:100]).all()
    assert memorization.prior_scale(presets().config(), schema, kept) == 1.5 + 2500 * 72 / 1000


@pytest.mark.parametrize(
    ("count", "changes", "shape"),
    [
        (100, {}, (32, 64, 256)),
        (40_000, {}, (64, 320, 512)),
        (400_000, {"paired_items": 9}, (128, 384, 9)),
        (100, {"width": 8}, (8, 16, 512)),
    ],
)
def test_the_width_follows_the_data_unless_it_is_set(count, changes, shape):
    rows = Rows(Sets.from_dense(np.ones((count, 10), bool)), np.zeros((count, 0), int))
    config = plan.sized_for(presets().config(changes=changes), rows)
    assert (config.width, config.hidden, config.paired_items) == shape


def test_the_priors_grow_with_the_share_of_unique_rows():
    schema, config = coins([["a", "b", "c"]] * 5).schema, presets().config()
    assert memorization.prior_scale(config, schema, rows_of([{0}, {1}] * 2)) == 1
    half_unique = memorization.prior_scale(config, schema, rows_of([{0}, {0}, {1}, {2}]))
    assert half_unique == pytest.approx(1 + 0.5 * (0.5 + 1000 * 3 / 8 + (9000 / 4) ** 2))


def test_few_rows_teach_only_the_commonest_items_and_those_that_many_hold():
    def priors(count, shares):
        dense = np.random.default_rng(0).random((count, len(shares))) < shares
        rows = Rows(Sets.from_dense(dense), np.zeros((count, 0), int))
        schema = coins([list(map(str, range(len(shares))))] * 5).schema
        return memorization.rare_priors(presets().config(), schema, rows).precisions

    shares = np.geomspace(0.3, 0.01, 200)
    assert priors(500, shares)[:5].max() < 1 < 1000 < priors(500, shares)[-50:].min()
    assert priors(500, np.full(200, 0.4)).max() < 1
    assert priors(20_000, shares).max() < 1


def test_one_persons_many_rows_do_not_outweigh_the_others():
    people = np.repeat(np.arange(41), [300] + [2] * 40)
    rows = rows_of([{0}] * 300 + [{1}] * 80)._replace(people=people)
    assert memorization.capped_by_person(presets().config(), rows).sets.counts[:2].tolist() == [
        4,
        80,
    ]


@given(st.lists(st.integers(1, 6), min_size=12, max_size=40))
def test_no_person_is_both_held_out_and_trained_on(rows_of_each):
    people = np.random.default_rng(0).permutation(np.repeat(range(len(rows_of_each)), rows_of_each))
    held_out, training, order = plan.split(presets().config(), people)
    assert not set(people[held_out]) & set(people[training])
    assert sorted([*held_out, *training]) == sorted(order) == list(range(len(people)))
    assert len(people) / 10 <= len(held_out) < len(people) / 10 + 6
