import collections
import io
import itertools
import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen import UserError
from cddgen.text.tokens import tokenize
from cddgen.titles import nearest_category as poster
from cddgen.titles import scores
from cddgen.titles.ranking import Ranking
from cddgen.titles.wording import read_title
from cddgen.words.tables import rows_of
from experiments.made_up import jobs as made_up_jobs
from experiments.support.title_robustness import gibberish
from tests.titles.tiny import TINY_TITLES
from tests.words.tiny import TINY_WORDS

POSTINGS = made_up_jobs.postings(300, seed=1)
FIXES = pd.DataFrame({"title": ["Pixel Wrangler", "java programmer"], "code": ["006", "001"]})


def test_messy_titles_get_their_codes(title_model):
    coded = title_model.normalize(POSTINGS)
    assert (coded.code_1 == coded.code).mean() > 0.85
    noise = title_model.normalize(gibberish(100, np.random.default_rng(0)))
    assert noise.confidence_1.median() < 0.2 < 0.5 < coded.confidence_1.median()


@pytest.mark.parametrize(
    "title",
    [
        "SENIOR Sales Mgr.",
        "sales managers",
        "Sales Manager II (m/f/d)",
        "Sales Manager, $70,000 per year",
    ],
)
def test_what_does_not_matter_is_not_read(title):
    assert read_title(title) == read_title("sales manager") == (["sale", "manager"], [])


def test_slips_and_words_run_together_are_mended(title_model):
    read = title_model.ranker.features.read
    assert read("Lead Grpahicartist") != read("graphicartist") == read("Lead Grpahic Artsit")
    assert read("graphicartist").main == ["graphic", "artist"]


def test_scores_are_the_documented_sum(title_model):
    titles, arrays, config = POSTINGS.title[:20].tolist(), title_model.arrays, title_model.config
    vectors, names = title_model.ranker.embed(titles), rows_of(arrays["names"], slice(None))
    nearest = np.maximum.reduceat(vectors @ names.T, arrays["name_offsets"][:-1], axis=1)
    expected = vectors @ (arrays["classes"] + config.main_weight * arrays["mains"]).T
    expected += config.nearest_weight * nearest
    expected += sum(config[f"{name}_weight"] * prior for name, prior in arrays["priors"].items())
    places, got = title_model.ranker.scores(list(map(title_model.ranker.features.read, titles)), 6)
    np.testing.assert_allclose(got, np.take_along_axis(expected, places, axis=1), atol=0.02)
    assert (np.diff(got) <= 0).all()


@given(
    st.lists(
        st.text(max_size=20) | st.sampled_from(POSTINGS.title.tolist()), min_size=1, max_size=5
    )
)
def test_the_answer_is_the_same_in_any_batch(title_model, titles):
    together = title_model.normalize([*titles, *POSTINGS.title], top=3)
    pd.testing.assert_frame_equal(together[: len(titles)], title_model.normalize(titles, top=3))


def test_every_row_and_column_comes_back(cli, title_model, tmp_path, monkeypatch):
    monkeypatch.setattr("cddgen.files.passthrough.PART_ROWS", 2)
    title_model.save(tmp_path / "m")
    rows = ["007, padded ,NA,x", "008,,null,y", '009,"ux designer, remote",,', "010,???,1.50,z"]
    (tmp_path / "a.csv").write_text("\n".join(["id,Job,code_1,id", *rows]))
    out = cli(
        "titles", "normalize", tmp_path / "m", tmp_path / "a.csv", "--column", "job", "--top", 2
    )[1]
    header, *lines = out.splitlines()
    assert header.startswith("id,Job,code_1_raw,id,code_1,occupation_1,confidence_1,code_2")
    assert all(line.startswith(row) for line, row in zip(lines, rows, strict=True))
    codes = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False).code_1
    assert codes[1:].tolist() == ["", "006", ""]
    (tmp_path / "b.csv").write_text("title\ndesigner\n\nstatistician\n\n")
    assert title_model.normalize(tmp_path / "b.csv").code_1.tolist() == ["006", "", "004"]
    (tmp_path / "b.csv").write_text("title\n")
    assert title_model.normalize(tmp_path / "b.csv").shape == (0, 4)


def test_a_frame_keeps_its_index_and_types(title_model):
    frame = pd.DataFrame({"n": [1.5, 2.0], "title": ["designer", None]}, index=["b", "a"])
    pd.testing.assert_frame_equal(title_model.normalize(frame)[["n", "title"]], frame)


def test_groups_add_up_their_members(title_model):
    titles = POSTINGS.title[:30]
    fine, broad = (title_model.normalize(titles, top=9, level=level) for level in (None, "group"))
    data = sum(
        fine[f"confidence_{n}"] * fine[f"code_{n}"].isin(["004", "005"]) for n in range(1, 7)
    )
    got = np.where(broad.code_1 == "data", broad.confidence_1, broad.confidence_2)
    np.testing.assert_allclose(got, data, atol=1e-3)
    assert "code_3" not in broad


def test_corrections_win_and_teach(title_model):
    titles = ["PIXEL wrangler!", "Java Programmer", "chief pixel wranglers"]
    passed = title_model.normalize(titles, corrections=FIXES, top=2)
    assert passed.code_1[:2].tolist() == ["006", "001"]
    assert (passed.confidence_1[1], passed.code_2[1]) == (1, "002")
    taught = cddgen.titles.train(made_up_jobs.taxonomy(), corrections=FIXES, settings=TINY_TITLES)
    coded = taught.normalize(titles)
    assert coded.code_1.tolist() == ["006", "001", "006"]
    assert coded.confidence_1[2] > 0.5 > passed.confidence_1[2]
    with pytest.raises(UserError, match="which the taxonomy lacks"):
        title_model.normalize(titles, corrections=FIXES.assign(code="6"))


def test_word_vectors_place_a_term_that_the_taxonomy_lacks(word_model):
    names = {"cook": "roast grill season simmer", "sailor": "sail anchor moor steer"}
    pairs = {code: itertools.combinations(own.split(), 2) for code, own in names.items()}
    rows = [(code, " ".join(pair)) for code, own in pairs.items() for pair in own]
    taxonomy = pd.DataFrame(rows, columns=["code", "title"])
    settings = TINY_TITLES | {"noise_share": 0.0}  # Among so few words, each would be noise often.
    model = cddgen.titles.train(taxonomy, words=word_model, settings=settings)
    coded = model.normalize(["whisk", "knead", "garnish", "drift", "launch", "dock"])
    assert coded.code_1.tolist() == ["cook"] * 3 + ["sailor"] * 3


def test_each_title_is_one_word_somewhere_in_its_description():
    postings = poster.Postings(["Web Developer"] * 200 + [""], ["one two\nthree"] * 200 + ["four"])
    corpus = poster.with_titles_inserted(postings, 0)
    words = np.array(corpus.words)[corpus.read([0], 1000)[0]].reshape(200, 5)
    places = collections.Counter(np.argwhere(words == "web developer")[:, 1].tolist())
    assert (sorted(places), places.total()) == ([0, 1, 2, 3], 200)
    assert (
        words[words != "web developer"].reshape(200, 4) == [*tokenize("one two three"), "\n"]
    ).all()


def test_the_posters_method_takes_the_nearest_category(tmp_path):
    settings = TINY_WORDS["gwr_im"] | {"rounds": 1}
    options = {"postings": made_up_jobs.postings(2000), "settings": settings, "out": tmp_path / "m"}
    cddgen.titles.train(made_up_jobs.taxonomy(), preset="gwr_im", **options)
    coded = cddgen.titles.load(tmp_path / "m").normalize(list(made_up_jobs.NAMES))
    assert coded.occupation_1.tolist() == coded.title.tolist()
    titles, categories = np.random.default_rng(0).normal(size=(2, 40, 5))
    expected = np.linalg.norm(titles[:, None] - categories, axis=-1).argsort(axis=1)[:, :3]
    assert (poster.nearest(titles, categories, 3).places == expected).all()


def test_ranks_count_a_six_digit_code_once():
    ranking = Ranking(np.array([[0, 1, 2]] * 3), np.ones((3, 3)))
    codes = ["11-1011.00", "11-1011.03", "11-1021.00"]
    ranks = scores.true_ranks(ranking, codes, ["11-1021", "11-1021.00", "11-9999"])
    assert ranks.tolist() == [2, 3, np.inf]


def test_scores_agree_with_the_independent_judge(shared, title_model):
    report = runpy.run_path(str(shared / "judge/titles.py"))["report"]
    truth = POSTINGS.assign(code=np.where(POSTINGS.index % 3, POSTINGS.code, "001"))
    ranking = title_model.ranker.rank(truth.title.tolist(), 6)
    ranks = scores.true_ranks(ranking, title_model.occupations.codes, truth.code.tolist())
    ours = scores.summary(ranks, ranking.confidences[:, 0].round(4))
    assert list(ours.values()) == list(
        report(truth, title_model.normalize(truth.title, top=6)).values()
    )
