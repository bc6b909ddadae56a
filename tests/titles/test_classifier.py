import itertools

import jax
import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen.titles.classifier import steps
from cddgen.titles.classifier.training import with_postings_prior
from cddgen.titles.classifier.word_vectors import word_vector_trainer
from cddgen.titles.postings import read_postings
from cddgen.titles.presets import PRESETS
from cddgen.training.batches import PADDING, Packed
from cddgen.words.tables import rows_of
from experiments.made_up import jobs as made_up_jobs
from experiments.support.title_robustness import gibberish
from tests.helpers import softmax
from tests.titles.tiny import TINY_TITLES

POSTINGS = made_up_jobs.postings(300, seed=1)


def test_messy_titles_get_their_codes(title_model):
    coded = title_model.normalize(POSTINGS)
    assert (coded.code_1 == coded.code).mean() > 0.85
    noise = title_model.normalize(gibberish(100, np.random.default_rng(0)))
    assert (noise.code_1 == "").mean() > 0.9
    assert coded.confidence_1.median() > 0.5


def test_the_loss_is_a_softmax_over_scaled_cosines():
    rng = np.random.default_rng(0)
    sums, word_sums, classes = rng.normal(size=(4, 3)), rng.normal(size=(4, 2)), [0, 4, 2, 2]
    dense = {"classes": rng.normal(size=(5, 3)), "projection": rng.normal(size=(2, 3))}
    titles = sums + word_sums @ dense["projection"]
    lengths = np.outer(np.linalg.norm(titles, axis=1), np.linalg.norm(dense["classes"], axis=1))
    chances = softmax(7.0 * titles @ dense["classes"].T / lengths)
    loss = jax.jit(steps.cosine_softmax_loss, static_argnums=4)
    assert loss(sums, dense, word_sums, np.array(classes), 7.0) == pytest.approx(
        -np.log(chances[range(4), classes]).mean(), rel=1e-4
    )


def test_adagrad_moves_only_the_rows_in_the_batch():
    rng = np.random.default_rng(0)
    table, gradients, squares = rng.normal(size=(4, 3)), rng.normal(size=(2, 3)), np.ones(4)
    batch = Packed(rows=np.array([0, 0, 1, PADDING]), ids=np.array([1, 2, 2, 0]))
    moved, summed = jax.jit(steps.sparse_adagrad)(table, squares, batch, gradients, 0.1)
    first, second = (gradients**2).mean(axis=1)
    np.testing.assert_allclose(summed, [1, 1 + first, 1 + first + second, 1], rtol=1e-5)
    table[1] -= 0.1 * gradients[0] / np.sqrt(1 + first)
    table[2] -= 0.1 * gradients.sum(axis=0) / np.sqrt(1 + first + second)
    np.testing.assert_allclose(moved, table, rtol=1e-5)


def test_scores_are_as_documented(title_model):
    model = with_postings_prior(title_model, POSTINGS.title.tolist())
    config, arrays, ranker = model.config, model.arrays, model.ranker
    titles = ["java engineer", "graphic designer - data", "learning scientist zzz"]
    vectors, names = ranker.embed(titles), rows_of(arrays["names"], slice(None))
    nearest = np.maximum.reduceat(vectors @ names.T, arrays["name_offsets"][:-1], axis=1)
    expected = vectors @ (arrays["classes"] + config.main_weight * arrays["mains"]).T
    expected += config.nearest_weight * nearest
    expected += sum(config[f"{name}_weight"] * prior for name, prior in arrays["priors"].items())
    indices, scores, _ = ranker.scorer.best(vectors, 6)
    np.testing.assert_allclose(scores, np.take_along_axis(expected, indices, axis=1), atol=0.02)
    assert (np.diff(scores) <= 0).all()


def test_the_prior_favours_what_is_posted_often(title_model):
    posted = ["ux designer", "illustrator", "Designers", "statistician", "???"]
    prior = with_postings_prior(title_model, posted).arrays["priors"]["postings"]
    assert [title_model.occupations.names[n] for n in np.argsort(-prior)[:2]] == [
        "designer",
        "data scientist",
    ]


def test_corrections_teach(title_model):
    corrections = pd.DataFrame({"title": ["Pixel Wrangler"], "code": ["006"]})
    taught = cddgen.titles.train(
        made_up_jobs.taxonomy(), corrections=corrections, settings=TINY_TITLES
    )
    coded = taught.normalize(["pixel wrangler", "chief pixel wranglers"])
    assert (coded.code_1.tolist(), coded.confidence_1[0]) == (["006", "006"], 1)
    untaught = title_model.normalize(["chief pixel wranglers"], corrections=corrections)
    assert coded.confidence_1[1] > 0.5 > untaught.confidence_1[0]


def test_word_vectors_place_a_term_that_the_taxonomy_lacks(word_model):
    names = {"cook": "roast grill season simmer", "sailor": "sail anchor moor steer"}
    pairs = {code: itertools.combinations(own.split(), 2) for code, own in names.items()}
    rows = [(code, " ".join(pair)) for code, own in pairs.items() for pair in own]
    taxonomy = pd.DataFrame(rows, columns=["code", "title"])
    settings = TINY_TITLES | {"noise_share": 0.0}  # Among so few words, each would be noise often.
    model = cddgen.titles.train(taxonomy, words=word_model, settings=settings)
    coded = model.normalize(["whisk", "knead", "garnish", "drift", "launch", "dock"])
    assert coded.code_1.tolist() == ["cook"] * 3 + ["sailor"] * 3


def test_postings_with_enough_text_train_word_vectors():
    postings = read_postings(POSTINGS)
    assert word_vector_trainer(PRESETS.config(), postings) is None
    config = PRESETS.config(changes={"vector_min_characters": 100, "vector_dimensions": 8}, seed=3)
    own = word_vector_trainer(config, postings).config
    assert (own.method, own.rounds, own.dimensions, own.seed) == ("ngrams", 1, 8, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": "w", "settings": {"word_vectors": False}}, "--words has no effect"),
        ({"preset": "gwr"}, "needs --postings"),
        ({"preset": "gwr", "postings": POSTINGS, "word_lists": "w"}, "takes no"),
        ({"preset": "gwr", "postings": POSTINGS[["title"]]}, "postings have none"),
        ({"postings": POSTINGS.rename(columns={"title": "job"})}, "one column named 'title'"),
    ],
)
def test_an_input_that_cannot_be_used_is_refused(options, message):
    with pytest.raises(cddgen.UserError, match=message):
        cddgen.titles.train(made_up_jobs.taxonomy(), **options)
