import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen.text.misspelling import mistyped
from experiments.made_up import corpus as made_up_text
from experiments.support import word_scores
from tests.words.tiny import TINY_WORDS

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
def any_model(request, text, word_model):
    if request.param == "default":
        return word_model
    settings = TINY_WORDS[request.param] | {"rounds": 1, "mimic_epochs": 1}
    return cddgen.words.train(text[:500], preset=request.param, settings=settings, progress=False)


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
    assert np.mean(word_scores.typo_ranks(word_model.vectors, word_model.words, pairs) <= 5) > 0.7


def test_the_commands_and_gensims_reader(cli, word_model, tmp_path):
    from gensim.models import KeyedVectors

    word_model.save(tmp_path / "m")
    lines = ODD[:-1]
    (tmp_path / "s.txt").write_text("\r\n".join(lines), "utf-16", newline="")
    assert (
        cli("words", "vectors", tmp_path / "m", tmp_path / "s.txt", "--out", tmp_path / "v")[0] == 0
    )
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "v")
    assert loaded.index_to_key[:4] == ["_", "__", "Roast", "roast_the_SAILS"]
    np.testing.assert_array_equal(loaded.vectors, word_model.vectors(lines))

    cli("words", "vectors", tmp_path / "m", "--out", tmp_path / "v")
    expected = KeyedVectors.load_word2vec_format(tmp_path / "v").most_similar("roast", topn=3)
    out = cli("words", "similar", tmp_path / "m", "Roast", "--top", 3)[1]
    assert [line.split(",")[0] for line in out.split()[1:]] == [word for word, _ in expected]
    assert (
        "is an input"
        in cli("words", "vectors", tmp_path / "m", tmp_path / "v", "--out", tmp_path / "v")[2]
    )
    assert "a words model, not a sets" in cli("sample", tmp_path / "m", "--rows", 1)[2]


def test_scores_agree_with_the_independent_judge(shared, word_model, tmp_path):
    judge, pairs = runpy.run_path(str(shared / "judge/words.py")), tmp_path / "pairs.tsv"
    pairs.write_text(made_up_text.rated_pairs(200))
    word_model.write(tmp_path / "v.txt", judge["strings"]([pairs]))
    ours = word_scores.correlations(word_model.vectors, word_scores.read_rated(pairs))[0]
    assert judge["report"](tmp_path / "v.txt", [pairs])["pairs"] == pytest.approx(ours, abs=1e-3)
