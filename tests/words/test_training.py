import chex
import numpy as np
import pytest

import cddgen
from cddgen import UserError
from cddgen.training.run import Run
from cddgen.words import skipgram
from experiments.made_up import corpus as made_up_text
from experiments.support import word_scores
from experiments.support.word_rounds import first_round, round_ends
from tests.words.tiny import TINY_WORDS


def train(text, preset, settings=(), **options):
    settings = TINY_WORDS[preset] | dict(settings)
    return cddgen.words.train(text, preset=preset, settings=settings, progress=False, **options)


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    path = tmp_path_factory.mktemp("rated") / "pairs.tsv"
    path.write_text(made_up_text.rated_pairs(300))
    return word_scores.read_rated(path)


def test_character_models_place_unseen_forms_by_their_topic(text, rated, word_model, iterated):
    def correlation(model):
        return word_scores.correlations(model.vectors, rated)[0]

    assert 0.3 < correlation(train(text, "skipgram")) < 0.8
    assert correlation(word_model) > 0.8
    assert correlation(iterated[2]) > 0.8


def test_the_first_round_is_plain_mimicking(text, iterated):
    trainer, workdir, last = iterated
    first, plain = first_round(trainer, workdir), train(text, "gwr_im", {"rounds": 1})
    chex.assert_trees_all_equal(first.arrays, plain.arrays)
    assert first.config == plain.config
    assert (first.rounds, last.rounds) == (1, 3)


def test_a_round_restarts_the_table_from_the_character_model(iterated):
    trainer, workdir, _ = iterated
    end = round_ends(trainer, workdir)[0]
    state = Run(workdir).restore(trainer.start(), end)[0]
    restarted = trainer.phases[2].begin(state).tables.words
    np.testing.assert_array_equal(restarted, trainer.at(workdir, end).vectors())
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


def test_a_corpus_trains_given_vectors_further(text, tmp_path):
    (tmp_path / "v.txt").write_text("roast 0.1 0.2 0.3\nnew_york 0.5 0.25 1\n")
    model = cddgen.words.train(text[:500], vectors=tmp_path / "v.txt", preset="skipgram")
    assert model.vectors("New York").tolist() == [[0.5, 0.25, 1]]
    assert not np.allclose(model.vectors("roast"), [0.1, 0.2, 0.3])
    assert model.vectors("sail").any()


def test_pretokenized_text_keeps_its_codes():
    lines = ["SKU-204 E11.9 new_york", "E11.65 E11.9 SKU-204", "new_york E11.65"] * 5
    model = train(lines, "skipgram", pretokenized=True)
    assert sorted(model.words) == ["E11.65", "E11.9", "SKU-204", "new_york"]
    np.testing.assert_array_equal(model.vectors(model.words), model.vectors())


def test_given_vectors_are_mimicked_with_or_without_a_corpus(text, word_model, rated, tmp_path):
    word_model.write(tmp_path / "v.txt")
    for corpus, rounds in ((None, 1), (text, 2)):
        model = cddgen.words.train(
            corpus, vectors=tmp_path / "v.txt", settings={"epochs": 2, "rounds": 1}
        )
        assert model.rounds == rounds
        assert word_scores.correlations(model.vectors, rated)[0] > 0.7


@pytest.mark.parametrize("preset", ["skipgram", "default"])
def test_a_tiny_vocabulary_does_not_diverge(preset):
    model = train(["a b " * 100_000], preset, {"subsample": 0.0, "epochs": 1})
    assert np.abs(model.vectors()).max() < 10


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "has no words"), ("... !!!\n", "has no words"), ("one two three", "min_count=1")],
)
def test_a_corpus_with_too_little_text_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(UserError, match=message):
        cddgen.words.train(tmp_path / "a.txt", out=tmp_path / "m")
    assert not (tmp_path / "m").exists()
