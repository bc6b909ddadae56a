import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen.settings import override
from cddgen.text.misspelling import mistyped
from cddgen.words.ngram_vectors import NgramEmbedder, typo_costs
from cddgen.words.presets import PRESETS
from experiments.support import word_scores

ODD = [
    "",
    "  ",
    "Roast",
    "roast the SAILS",
    "naïve",
    "東京",
    "😀",
    "x" * 100_000,
    "a\u2028b",
    "\ud800",
]


@pytest.fixture(scope="module", params=["default", "gwr_im"])
def any_model(request, word_model, iterated):
    return word_model if request.param == "default" else iterated[2]


@given(st.lists(st.text(max_size=30) | st.sampled_from(ODD), max_size=6))
def test_a_vector_is_finite_and_the_same_in_any_batch(any_model, strings):
    together = any_model.vectors(strings + ODD)
    assert np.isfinite(together).all()
    for string, vector in zip(strings, together, strict=False):
        np.testing.assert_array_equal(any_model.vectors([string])[0], vector)


def test_phrases_capitals_and_empty_strings(any_model):
    empty, capital, roast, sails, phrase = any_model.vectors(
        ["", "ROAST!", "roast", "sails", "roast sails"]
    )
    assert not empty.any()
    assert (capital == roast).all()
    np.testing.assert_allclose(phrase, (roast + sails) / 2, atol=1e-6)


def test_a_misspelling_finds_its_word(word_model):
    typos = mistyped(word_model.words, 1, np.random.default_rng(9))
    pairs = list(zip(typos, word_model.words, strict=True))
    uncorrected = dataclasses.replace(
        word_model, config=override(word_model.config, {"correction_weight": 0})
    )

    def share_found_first(model):
        return np.mean(word_scores.typo_ranks(model.vectors, model.words, pairs) == 1)

    assert share_found_first(word_model) > share_found_first(uncorrected) + 0.2


def test_an_unseen_word_blends_its_near_spellings_by_their_odds():
    config = PRESETS.config("default", {"dimensions": 3})
    no_ngrams = {"hashes": np.zeros(1, np.uint64), "table": {"values": np.zeros((1, 3), "f")}}
    table = {"values": np.eye(3, dtype="f")}
    embed = NgramEmbedder(config, ["house", "table", "horse"], table, no_ngrams)
    # One changed letter from "house", at rank 1, and from "horse", at rank 3.
    odds = np.array([1, 0, 3**-config.rank_cost])
    expected = [odds / np.linalg.norm(odds), [0, 1, 0]]
    np.testing.assert_allclose(embed(["hoxse", "tabble"]), expected, atol=1e-6)


def test_words_in_an_unseen_alphabet_get_vectors_of_their_own(word_model):
    vectors = word_model.vectors(["東", "京", "привет"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
    assert len(np.unique(vectors, axis=0)) == 3


def test_each_cost_of_a_typo():
    config = PRESETS.config("default")
    costs = typo_costs(config, ["hose", "houxse", "mouse"], ["house"] * 3, np.array([0, 0, 9]))
    one_edit = config.edit_cost + config.indel_cost - config.typo_prior
    changed_start = config.indel_cost + config.first_letter_cost + config.rank_cost * np.log(10)
    extras = [-config.extra_letter_cost, config.extra_letter_cost, changed_start]
    np.testing.assert_allclose(costs, one_edit + np.array(extras))


def read_word2vec(path):
    header, *lines = path.read_text("utf-8").splitlines()
    names, *columns = zip(*(line.split(" ") for line in lines), strict=True)
    vectors = np.array(columns, np.float32).T
    assert header == "{} {}".format(*vectors.shape)
    return list(names), vectors


def test_the_commands_write_word2vecs_format(cli, word_model, tmp_path):
    word_model.save(tmp_path / "m")
    lines = ODD[:-1]
    (tmp_path / "s.txt").write_text("\r\n".join(lines), "utf-16", newline="")
    assert (
        cli("words", "vectors", tmp_path / "m", tmp_path / "s.txt", "--out", tmp_path / "v")[0] == 0
    )
    names, vectors = read_word2vec(tmp_path / "v")
    assert names[:4] == ["_", "__", "Roast", "roast_the_SAILS"]
    np.testing.assert_array_equal(vectors, word_model.vectors(lines))

    cli("words", "vectors", tmp_path / "m", "--out", tmp_path / "v")
    names, vectors = read_word2vec(tmp_path / "v")
    cosines = vectors @ vectors[names.index("roast")] / np.linalg.norm(vectors, axis=1)
    expected = [names[row] for row in np.argsort(-cosines)[1:4]]
    out = cli("words", "similar", tmp_path / "m", "Roast", "--top", 3)[1]
    assert [line.split(",")[0] for line in out.split()[1:]] == expected
    assert (
        "is an input"
        in cli("words", "vectors", tmp_path / "m", tmp_path / "v", "--out", tmp_path / "v")[2]
    )
    assert "a words model, not a sets" in cli("sample", tmp_path / "m", "--rows", 1)[2]
