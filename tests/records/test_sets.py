import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cddgen.records.sets import Sets

tables = arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 7)))


@given(tables, st.data())
def test_sparse_operations_match_dense_ones(dense, data):
    sets = Sets.from_dense(dense)
    rows = np.array(data.draw(st.lists(st.integers(0, len(dense) - 1), min_size=1)))
    assert (sets.take(rows).dense() == dense[rows]).all()
    assert (sets.matrix().toarray() == dense).all()
    assert (sets.counts == dense.sum(0)).all()
    assert (sets.beside(sets).dense() == np.hstack([dense, dense])).all()
    assert (Sets.stack([sets, sets]).dense() == np.vstack([dense, dense])).all()
    reverse = np.arange(sets.width)[::-1] - 1  # Also drops the last column.
    assert (sets.renumber(reverse, sets.width - 1).dense() == dense[:, -2::-1]).all()


def test_each_row_gets_its_names():
    sets = Sets.from_pairs(np.array([2, 0, 2]), np.array([1, 2, 0]), count=4, width=3)
    assert sets.named(["a", "b", "c"]) == [["c"], [], ["a", "b"], []]


def test_pairs_may_repeat_and_come_in_any_order():
    sets = Sets.from_pairs(np.array([2, 0, 2, 2]), np.array([1, 3, 0, 1]), count=4, width=4)
    assert sets.ids.tolist() == [3, 0, 1]
    assert sets.sizes.tolist() == [1, 0, 2, 0]
