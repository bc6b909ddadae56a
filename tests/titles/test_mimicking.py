import collections

import numpy as np
import pytest

from cddgen.titles.mimicking.ranker import NearestCategoryRanker
from cddgen.titles.mimicking.training import with_titles_inserted
from cddgen.titles.postings import Postings
from cddgen.titles.presets import PRESETS
from cddgen.titles.ranking import NO_CODE


@pytest.mark.parametrize("copies", [1, 3])
def test_each_title_is_one_word_somewhere_in_its_description(copies):
    postings = Postings(["Web Developer"] * 200 + [""], ["one two\nthree"] * 200 + ["four"])
    corpus = with_titles_inserted(postings, seed=0, copies=copies)
    *tokens, untitled, _ = np.array(corpus.words)[corpus.read([0], corpus.length)[0]]
    lines = np.reshape(tokens, (200, 4 + copies))
    is_title = lines == "web developer"
    assert (is_title.sum(axis=1) == copies).all()
    assert (lines[~is_title].reshape(200, 4) == ["one", "two", "three", "\n"]).all()
    positions = collections.Counter(np.nonzero(is_title)[1].tolist())
    assert (sorted(positions), untitled) == (list(range(3 + copies)), "four")


def test_a_title_gets_the_categories_nearest_by_euclidean_distance():
    vectors, categories = np.random.default_rng(0).normal(size=(2, 40, 5))
    vector_of = {f"job {n}": vector for n, vector in enumerate(vectors)} | {"": np.zeros(5)}
    ranker = NearestCategoryRanker(
        PRESETS.config("gwr_im"), lambda words: np.array([vector_of[w] for w in words]), categories
    )
    indices, confidences = ranker.rank([*(f"JOB-{n}" for n in range(40)), "?"], 3)
    distances = np.linalg.norm(vectors[:, None] - categories, axis=-1)
    assert indices.tolist() == [*distances.argsort(axis=1)[:, :3].tolist(), [NO_CODE] * 3]
    assert (np.diff(confidences[:40]) < 0).all()
