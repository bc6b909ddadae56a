import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen.text.word_lists import shipped_lines
from cddgen.titles.classifier import confidence
from cddgen.titles.presets import PRESETS
from experiments.made_up import jobs as made_up_jobs
from tests.titles.tiny import TINY_TITLES

TRADES = ["baker", "plumber", "welder", "tailor", "butcher", "florist", "barber", "potter", "smith"]


@pytest.fixture(scope="module")
def trades():
    rows = [(f"{n}", trade, f"Serves the patron of a {trade}.") for n, trade in enumerate(TRADES)]
    rows += [("20", "urologist", ""), ("20", "patron", ""), ("20", "owner", "")]
    rows += [("21", "turkey farmer", ""), ("22", "farmer", ""), ("23", "manager", "")]
    rows += [("99", "not working", ""), ("99", "student", "")]
    taxonomy = pd.DataFrame(rows, columns=["code", "title", "description"])
    corrections = pd.DataFrame({"title": ["master baker", "zorb fan"], "code": ["No code", ""]})
    return cddgen.titles.train(taxonomy, corrections=corrections, settings=TINY_TITLES)


def test_what_is_no_job_gets_no_code_though_no_list_has_it(title_model):
    unlisted = ["Retired since 2019", "would prefer not to", "unemployd", "biology student"]
    assert not any(title.lower() in "".join(shipped_lines("title_non_jobs")) for title in unlisted)
    coded = title_model.normalize([*unlisted, "Unknown", "-99", "sdfsdf", "Leeds"], top=2)
    assert set(coded.code_1) == set(coded.occupation_2) == {""}
    assert coded.confidence_1.isna().all()


def test_a_job_keeps_its_code_beside_such_words(title_model):
    jobs = ["Student Designer", "designer (maternity leave)", "I work as a designer"]
    assert title_model.normalize(jobs).code_1.tolist() == ["006"] * 3


def test_a_taxonomy_may_have_a_code_for_students(trades):
    assert trades.normalize(["Student", "not working", "Refused"]).code_1.tolist() == [
        "99",
        "99",
        "",
    ]


def test_a_generic_title_is_a_guess_unless_it_names_an_occupation(trades):
    coded = trades.normalize(["Owner", "Co-Owner", "Patron", "Manager", "urologist"])
    assert coded.confidence_1[:3].max() < 0.3 < 0.5 < coded.confidence_1[3:].min()


def test_a_place_that_the_taxonomy_uses_is_kept(trades):
    assert trades.normalize(["Turkey Farmer", "Norway Farmer"]).code_1.tolist() == ["21", "22"]


def test_a_correction_can_say_no_code_and_teaches_that(trades, title_model, tmp_path):
    trades.save(tmp_path / "model")
    coded = cddgen.titles.load(tmp_path / "model").normalize(["Master Baker", "zorb", "baker"])
    assert coded.code_1.tolist() == ["", "", "0"]
    fixes = pd.DataFrame({"title": ["designer", "Retired", "?"], "code": [None, "001", ""]})
    coded = title_model.normalize(["Designer", "retired"], corrections=fixes, level="group")
    assert coded.code_1.tolist() == ["", "product"]


@pytest.mark.parametrize("level", [None, "group"])
def test_min_confidence_blanks_only_the_doubtful_rows(title_model, level):
    titles = made_up_jobs.postings(40, seed=1).title
    full = title_model.normalize(titles, top=2, level=level)
    least = full.confidence_1.sort_values().iloc[20]
    cut = title_model.normalize(titles, top=2, level=level, min_confidence=least)
    is_sure = full.confidence_1 >= least
    pd.testing.assert_frame_equal(cut[is_sure], full[is_sure])
    assert set(cut.code_1[~is_sure]) == set(cut.code_2[~is_sure]) == {""}
    with pytest.raises(cddgen.UserError, match="from 0 to 1"):
        title_model.normalize(titles, min_confidence=60.0)


@given(st.lists(st.floats(-1, 2), min_size=2, max_size=16), st.floats(-8, 8), st.floats(0.1, 1))
def test_confidences_fall_with_the_rank_and_sum_to_at_most_one(scores, log_odds, ceiling):
    shares = confidence.shares_of(PRESETS.config(), np.array([sorted(scores, reverse=True)]))
    evidence = {"bias": np.ones(1)}
    (chances,) = confidence.confidences({"bias": log_odds}, evidence, shares, np.array([ceiling]))
    assert chances[0] == pytest.approx(min(1 / (1 + np.exp(-log_odds)), ceiling))
    assert (np.diff(chances) <= 1e-12).all()
    assert chances.sum() <= 1 + 1e-9


def test_context_settles_only_a_doubtful_title(title_model, cli, tmp_path):
    data, design = map(made_up_jobs.skills_of, ["data engineer", "designer"])
    rows = [("specialist", data), ("specialist", design), ("designer", data), ("Retired", data)]
    table = pd.DataFrame([*rows, ("java engineer", None)], columns=["title", "skills"])
    coded = title_model.normalize(table.assign(sector=""), context=["sector", "skills"])
    assert coded.code_1.tolist() == ["005", "006", "006", "", "002"]
    assert coded.confidence_1[4] == title_model.normalize(["java engineer"]).confidence_1[0]

    title_model.save(tmp_path / "model")
    table.to_csv(tmp_path / "a.csv", index=False)
    normalize = "titles", "normalize", tmp_path / "model", tmp_path / "a.csv"
    assert ",005," in cli(*normalize, "--context", "Skills")[1].splitlines()[1]
    assert "sector" in cli(*normalize, "--context", "sector")[2]


def test_a_profile_gets_its_profession_by_its_skills(title_model):
    skills = ["spark, hadoop, hive, scala", "figma, photoshop, illustrator", "figma", "figma"]
    table = pd.DataFrame({"title": ["Specialist"] * 2 + ["Student", "Designer"], "skills": skills})
    settings = {"least_profession_confidence": 0}
    options = {"title": "title", "skills": "skills", "titles": title_model, "settings": settings}
    cleaned = cddgen.profiles.clean(table, **options)
    assert cleaned.table.profession.tolist() == ["data engineer", "designer", "", "designer"]
    again = cddgen.profiles.clean(table, mapping=cleaned.mapping, **options)
    pd.testing.assert_frame_equal(again.table, cleaned.table)


def test_each_piece_of_evidence_has_a_weight(title_model):
    ranker = title_model.ranker
    query = ranker.query(["designer"])
    assert set(ranker.evidence(query, ranker.scorer.best(query.vectors, 1))) == set(
        confidence.WEIGHTS
    )
