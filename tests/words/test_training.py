import chex
import numpy as np
import pytest

import cddgen
from cddgen import UserError
from cddgen.training.run import Run
from cddgen.words import skipgram
from cddgen.words.corpus import read_corpus
from cddgen.words.presets import PRESETS
from cddgen.words.training import trainer_for
from experiments.made_up import corpus as made_up_text
from experiments.support import word_scores
from experiments.support.word_rounds import round_ends
from tests.words.tiny import TINY_WORDS


def train(text, preset, settings=(), **options):
    settings = TINY_WORDS[preset] | dict(settings)
    return cddgen.words.train(text, preset=preset, settings=settings, progress=False, **options)


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    path = tmp_path_factory.mktemp("rated") / "pairs.tsv"
    path.write_text(made_up_text.rated_pairs(300))
    return word_scores.read_rated(path)


@pytest.fixture(scope="module")
def iterated(text, tmp_path_factory):
    training = trainer_for(PRESETS.config("gwr_im", TINY_WORDS["gwr_im"]), read_corpus(text))
    workdir = tmp_path_factory.mktemp("run")
    return training, workdir, training.run(workdir, progress=False)


def test_character_models_place_unseen_forms_by_their_topic(text, rated, word_model, iterated):
    table, *guessing = train(text, "skipgram"), train(text, "mimick_im"), iterated[2], word_model
    floor = word_scores.correlations(table.vectors, rated)[0]
    assert 0.3 < floor < 0.8
    for model in guessing:
        assert word_scores.correlations(model.vectors, rated)[0] > 0.8, model.config.method


def test_the_first_round_is_plain_mimicking(text, iterated):
    training, workdir, last = iterated
    first = training.at(workdir, round_ends(training, workdir)[0])
    chex.assert_trees_all_equal(first.arrays, train(text, "gwr_im", {"rounds": 1}).arrays)
    assert (first.rounds, last.rounds) == (1, 3)


def test_a_round_restarts_the_table_from_the_character_model(iterated):
    training, workdir, _ = iterated
    end = round_ends(training, workdir)[0]
    state = Run(workdir).restore(training.start(), end)[0]
    restarted = training.phases[2].begin(state).tables.words
    np.testing.assert_array_equal(restarted, training.at(workdir, end).vectors())
    assert not np.allclose(restarted, state.tables.words)


@pytest.mark.parametrize(("rule", "rounds"), [({"stop_gap": 0.99}, 1), ({"stop_change": 0.9}, 2)])
def test_the_stopping_rules(text, rule, rounds):
    assert train(text[:500], "default", {"rounds": 4} | rule).rounds == rounds


def test_a_run_resumes_in_the_middle_of_a_round(text, tmp_path, monkeypatch):
    settings, saves, save = {"rounds": 2}, [], Run.save
    unbroken = train(text[:500], "default", settings)

    def dying(run, state, at, keep):
        save(run, state, at, keep=keep)
        saves.append(at)
        if at[1:] == (2, 1):
            raise KeyboardInterrupt

    monkeypatch.setattr("cddgen.training.loop.SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(Run, "save", dying)
    with pytest.raises(KeyboardInterrupt):
        train(text[:500], "default", settings, workdir=tmp_path)
    with pytest.raises(UserError, match="differs in data"):
        train(text[1:501], "default", settings, workdir=tmp_path)
    resumed = train(text[:500], "default", settings, workdir=tmp_path)
    chex.assert_trees_all_equal(resumed.arrays, unbroken.arrays)
    assert len(saves) == len(set(saves))


def test_all_rounds_share_one_compilation(text, monkeypatch):
    chex.clear_trace_counter()
    monkeypatch.setattr(skipgram, "update", chex.assert_max_traces(skipgram.update, 1))
    assert train(text[:300], "default", {"rounds": 3}).rounds == 3


@pytest.mark.parametrize("binary", [False, True])
def test_a_gensim_file_is_the_first_table(text, tmp_path, binary):
    from gensim.models import KeyedVectors

    given, path = KeyedVectors(6), tmp_path / ("v.bin" if binary else "v.txt.gz")
    given.add_vectors(["Roast", "New_York", "roast", "..."], np.arange(24.0).reshape(4, 6) / 24)
    given.save_word2vec_format(str(path), binary=binary)
    alone = train(None, "skipgram", vectors=path)
    np.testing.assert_allclose(alone.vectors(["roast", "new york"]), given.vectors[:2], rtol=1e-6)
    both = train(text[:500], "skipgram", vectors=path)
    assert (both.vectors("new york") == alone.vectors("new york")).all()
    assert not np.allclose(both.vectors("roast"), alone.vectors("roast"))
    assert both.vectors("sail").any()


def test_given_vectors_are_mimicked_with_or_without_a_corpus(text, word_model, rated, tmp_path):
    word_model.write(tmp_path / "v.txt")
    for corpus, rounds in ((None, 1), (text, 2)):
        model = train(corpus, "default", vectors=tmp_path / "v.txt")
        assert model.rounds == rounds
        assert word_scores.correlations(model.vectors, rated)[0] > 0.7


@pytest.mark.parametrize("preset", ["skipgram", "default"])
def test_a_tiny_vocabulary_does_not_diverge(preset):
    model = train(["a b " * 100_000], preset, {"subsample": 0.0})
    assert np.abs(model.vectors()).max() < 10


@pytest.mark.parametrize(
    ("content", "option", "message"),
    [
        ("", "corpus", "has no words"),
        ("... !!!\n", "corpus", "has no words"),
        ("one two three", "corpus", "min_count=1"),
        ("3 2\na 1 2\n", "vectors", "ends after 1 of its 3"),
        ("a 1 2\nb 1 nan\n", "vectors", "not finite"),
        ("just some prose\n", "vectors", "as word2vec vectors"),
    ],
)
def test_bad_input(tmp_path, content, option, message):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(UserError, match=message):
        cddgen.words.train(**{option: tmp_path / "a.txt"}, out=tmp_path / "m")
    assert not (tmp_path / "m").exists()
