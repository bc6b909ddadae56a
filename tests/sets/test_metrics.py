from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import sampled_from
from scipy.spatial.distance import cdist

from cddgen.records.sets import Sets
from cddgen.sets import metrics


def algorithm_2(data):
    vectors, dim = data.shape
    matrix = np.zeros((dim, dim))
    for i in range(dim - 1):
        for j in range(i + 1, dim):
            for k in range(vectors):
                if data[k][i] > 0.5 and data[k][j] > 0.5:
                    matrix[i][j] += 1
            matrix[j][i] = matrix[i][j]
    return matrix / vectors


@given(arrays(bool, (9, 6)), arrays(bool, (5, 6)))
def test_the_papers_metrics_match_its_loops(a, b):
    ours = Sets.from_dense(a), Sets.from_dense(b)
    np.testing.assert_allclose(metrics.cooccurrence(ours[0]).toarray(), algorithm_2(a))
    expected = np.abs(algorithm_2(a) - algorithm_2(b)).mean()
    assert metrics.cooccurrence_error(*ours) == pytest.approx(expected)
    assert metrics.frequency_error(*ours) == pytest.approx(((a.mean(0) - b.mean(0)) ** 2).mean())


def test_correlations_and_distances_match_numpy_and_scipy():
    a, b = np.random.default_rng(0).random((2, 60, 8)) < 0.5
    ours = Sets.from_dense(a), Sets.from_dense(b)
    np.testing.assert_allclose(
        metrics.correlations(ours[0], np.arange(5)), np.corrcoef(a[:, :5].T), atol=1e-9
    )
    nearest = 1 - cdist(a, b, "jaccard").min(1)
    np.testing.assert_allclose(metrics.nearest_similarity(*ours), nearest, atol=1e-5)
    assert metrics.copy_share(*ours) == np.mean(nearest == 1) > 0


@given(arrays(bool, (70, 5)), arrays(bool, (9, 5)), sampled_from([1, 100]))
def test_the_nearest_row_is_found_in_any_block_and_past_a_bytes_count(a, b, copies):
    a, b = np.tile(a, copies), np.tile(b, copies)
    with patch.object(metrics, "BLOCK_CELLS", 1):
        similarities, rows = metrics.nearest(Sets.from_dense(a), Sets.from_dense(b))
    every = (a[:, None] & b).sum(2) / np.maximum((a[:, None] | b).sum(2), 1)
    np.testing.assert_allclose([similarities, every[np.arange(70), rows]], [every.max(1)] * 2)
