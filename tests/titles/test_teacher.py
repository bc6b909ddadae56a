import shutil

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen.text.encoder.model import Encoder
from cddgen.titles.ranking import top_of_many
from cddgen.titles.teacher.answering import encoder_text
from cddgen.training import loop
from experiments.made_up import jobs as made_up_jobs
from tests.text.tiny_encoder import write_encoder
from tests.titles.tiny import TINY_TITLES

POSTINGS = made_up_jobs.postings(100, seed=1)
# Random weights cannot tell what is a job.
SETTINGS = TINY_TITLES | {"teacher_dimensions": 8, "encoder_non_job_log_odds": 1000.0}


def train(folder, **options):
    places = {"encoder": folder / "encoder", "workdir": folder / "run"}
    taxonomy = made_up_jobs.taxonomy()
    return cddgen.titles.train(taxonomy, postings=POSTINGS, settings=SETTINGS, **places | options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    write_encoder(folder / "encoder")
    train(folder, out=folder / "model")
    return folder


@pytest.fixture(scope="module")
def taught(folder):
    return cddgen.titles.load(folder / "model")


def test_the_table_mimics_the_encoder_and_stands_in_for_it(taught, monkeypatch):
    names = made_up_jobs.taxonomy().title.tolist()
    real = taught.ranker.teacher.read(names).vectors
    monkeypatch.setattr(Encoder, "embed", None)
    mimicked = taught.ranker.embed(names)[:, -8:] / taught.config.teacher_share
    assert (real * mimicked).sum(axis=1).mean() > 0.8
    coded = taught.normalize(names, top=2)
    assert (coded.code_1 == made_up_jobs.taxonomy().code).mean() > 0.9


def test_the_encoder_reads_what_the_table_cannot_in_any_batch(taught):
    titles = ["Дизайнер", "Gestalterin", "Retired", *POSTINGS.title]
    table = pd.DataFrame({"title": titles, "skills": ""})
    coded = taught.normalize(table, context="skills")
    assert coded.code_1[:3].tolist() == ["006", "006", ""]
    assert (coded.code_1[3:].to_numpy() == POSTINGS.code).mean() > 0.8
    assert taught.normalize(titles[1:2]).confidence_1[0] == coded.confidence_1[1]


def test_a_run_resumes_only_with_its_own_encoder(folder, taught, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "run_chunk", None)
    run = shutil.copytree(folder / "run", tmp_path / "run")
    resumed = train(folder, workdir=run).normalize(POSTINGS)
    pd.testing.assert_frame_equal(resumed, taught.normalize(POSTINGS))
    with pytest.raises(cddgen.UserError, match="differs in data"):
        train(folder, workdir=run, encoder=write_encoder(tmp_path / "other", seed=1))


@pytest.mark.parametrize(("least", "expected"), [(0.0, "web design"), (0.9999, "designing web")])
def test_its_encoder_confirms_reworded_skills_and_no_others(taught, least, expected):
    skills = ["web design", "web design", "designing web", "web artist"]
    cleaned = cddgen.profiles.clean(
        pd.DataFrame({"title": "designer", "skills": skills}),
        title="title",
        skills="skills",
        titles=taught,
        settings={"least_encoder_similarity": least},
    )
    assert cleaned.table.skills.tolist()[2:] == [expected, "web artist"]
    assert ("encoder" in set(cleaned.mapping.why)) == (expected == "web design")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Einsatzleiter/Einsatzleiterin (Rettung)", "einsatzleiter (rettung)"),
        ("Gérant / Gérante de camping", "gérant de camping"),
        ("COOK/Cleaner", "cook/cleaner"),
    ],
)
def test_the_encoder_gets_one_gender(title, text):
    assert encoder_text(title) == text


def test_the_best_of_many_scores_are_those_of_a_sort():
    scores = np.random.default_rng(0).normal(size=(50, 1003))
    scores[:9, -1] = 9  # Past the last whole group.
    np.testing.assert_array_equal(top_of_many(scores, 16)[0], np.argsort(-scores)[:, :16])
