import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen.records.schema import Rows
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
    kept = memorization.without_repeats(presets().config(), rows)
    left = collections.Counter(tuple(np.flatnonzero(row)) for row in kept.sets.dense())
    assert left == counts | {(2, 3, 4, 5): 1}
    assert len(memorization.without_repeats(presets().config(version=1), rows).sets) == 412


def test_the_priors_grow_with_the_share_of_unique_rows():
    schema, config = coins([["a", "b", "c"]] * 5).schema, presets().config()
    assert memorization.prior_scale(config, schema, rows_of([{0}, {1}] * 2)) == 1
    half_unique = memorization.prior_scale(config, schema, rows_of([{0}, {0}, {1}, {2}]))
    assert half_unique == pytest.approx(1 + 0.5 * (10 + 5000 * 3 / 8))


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
