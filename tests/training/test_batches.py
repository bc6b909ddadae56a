import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen.records.sets import Sets
from cddgen.training.batches import Packed, batch_capacity, densify, pack, project, shuffled_rows
from tests.helpers import packed


@given(st.integers(1, 20), st.integers(1, 20), st.integers(0, 9))
def test_each_pass_visits_every_row_once_from_any_start(count, batch_size, first):
    whole = shuffled_rows(0, count, batch_size)(0, 10 * count)
    assert (np.sort(whole.reshape(-1, count)) == np.arange(count)).all()
    assert (shuffled_rows(0, count, batch_size)(first, 1) == whole[first]).all()


def test_packing_keeps_every_row_even_beside_one_huge_set():
    dense = np.random.default_rng(0).random((400, 500)) < 0.01
    dense[7] = True
    sets = Sets.from_dense(dense)
    batches = pack(sets, 20, batch_capacity(sets.sizes, 20))
    back = [densify(Packed(*batch), 20, 500) for batch in zip(*batches, strict=True)]
    assert (np.vstack(back) == dense).all()


@pytest.mark.parametrize("density", [0.005, 0.5], ids=["gathered", "multiplied"])
def test_projection_is_a_matrix_product(density):
    rng = np.random.default_rng(0)
    dense, table = rng.random((8, 300)) < density, rng.normal(size=(300, 4))
    np.testing.assert_allclose(
        project(packed(dense), jnp.array(table), 8), dense @ table, atol=1e-4
    )
