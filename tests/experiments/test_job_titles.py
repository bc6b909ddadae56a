import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import label_ranking_average_precision_score, top_k_accuracy_score

import cddgen
from cddgen.titles.ranking import NO_CODE, Ranking
from cddgen.top_k import top_k
from experiments import judging
from experiments.made_up import jobs as made_up_jobs
from experiments.support import launch, title_scores
from experiments.support.workdir import saved_config
from tests.experiments.running import scored, start


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    workdir = tmp_path_factory.mktemp("job_titles")
    return workdir, start("job_titles", workdir)


def test_the_methods_are_scored(experiment, capsys):
    workdir, results = experiment
    assert results["default on made_up"]["top1"] > 0.8
    assert results["default on made_up"]["changed_by_salary"] < 0.1
    assert results["tfidf on made_up"]["mrr"] > 0.7
    assert (workdir / "tsne_default_made_up.png").exists()
    again = scored(capsys, workdir, "--run=default")["default"]["made_up"]
    assert "mrr" in again
    assert again.items() <= results["default on made_up"].items()


@pytest.mark.parametrize("method", ["default", "mimick", "mimick_im"])
def test_each_method_leaves_a_model_that_gives_its_answers(experiment, method):
    answers = pd.read_csv(experiment[0] / "answers.csv", keep_default_na=False)
    model = cddgen.titles.load(experiment[0] / "models" / f"{method}-made_up")
    assert model.normalize(answers.title).occupation_1.tolist() == answers[method].tolist()
    names = list(made_up_jobs.NAMES)
    assert model.normalize(names).occupation_1.tolist() == names


def test_the_first_round_is_what_plain_mimicking_trains(experiment):
    workdir, _ = experiment
    assert not (workdir / "mimick").exists()
    alone = cddgen.titles.train(
        made_up_jobs.taxonomy(),
        postings=workdir / "data/postings/0/postings.csv",
        preset="mimick",
        settings=launch.method_config(saved_config(workdir), "mimick").to_dict(),
    ).arrays["categories"]
    first, last = (
        cddgen.titles.load(workdir / "models" / f"{method}-made_up").arrays["categories"]
        for method in ("mimick", "mimick_im")
    )
    np.testing.assert_allclose(first, alone, atol=1e-5)
    assert not np.allclose(last, alone, atol=1e-3)


def test_a_judges_marks_become_points(tmp_path):
    titles = [f"title {n}" for n in range(40)]
    answers = pd.DataFrame({"title": titles, "postings": range(1, 41), "a": "Cook"})
    answers["b"] = ["Cook", "Baker"] * 20
    answers.to_csv(tmp_path / "answers.csv", index=False)
    answers[["title"]].assign(occupation="Astronaut").to_csv(tmp_path / "theirs.csv", index=False)
    flags = [f"--out={tmp_path}", f"--outside={tmp_path / 'theirs.csv'}", "--per-band=40"]
    judging.main(["sheet", str(tmp_path / "answers.csv"), *flags])
    sheet = pd.read_csv(tmp_path / "sheet.csv")
    assert (list(sheet), len(sheet)) == (["item", "title", "occupation", "best"], 20 * 2 + 20 * 3)
    assert 0 < (sheet.groupby("item").occupation.first() == "Astronaut").mean() < 1

    marks = np.where(sheet.occupation == "Cook", "x", "")
    sheet.assign(best=marks).to_csv(tmp_path / "judge.csv", index=False)
    by_band, by_judge = judging.score_sheets(tmp_path / "key.csv", [tmp_path / "judge.csv"])
    assert by_judge.average.to_dict() == {"a": 1, "b": 0.5, "outside": 0}
    assert by_band.loc["a"].tolist() == [1] * judging.BANDS
    assert judging.bands_of(np.arange(1, 256))[[0, 1, 3, 7, 254]].tolist() == [1, 2, 3, 4, 8]


def test_ranks_count_a_six_digit_code_once():
    ranking = Ranking(np.array([[0, 1, 2]] * 3 + [[NO_CODE] * 3]), np.ones((4, 3)))
    codes = ["11-1011.00", "11-1011.03", "11-1021.00"]
    truth = ["11-1021", "11-1021.00", "11-9999", "11-1021"]
    assert title_scores.true_ranks(ranking, codes, truth).tolist() == [2, 3, np.inf, np.inf]


def test_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    scores, truth = rng.random((100, 8)), rng.integers(8, size=100)
    ranking = Ranking(*top_k(scores, 8))
    ranks = title_scores.true_ranks(ranking, [*"01234567"], [str(code) for code in truth])
    ours = title_scores.summary(ranks, ranking.confidences[:, 0])
    theirs = {
        "mrr": label_ranking_average_precision_score(np.eye(8)[truth], scores),
        "top1": top_k_accuracy_score(truth, scores, k=1),
        "top5": top_k_accuracy_score(truth, scores, k=5),
    }
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=1e-4)


def test_calibration_is_measured_within_bins_of_like_confidence():
    """Half of the titles are 90% sure and all right. The rest are 20% sure, and half are right."""
    ranks, confidences = np.array([1.0, 1, 1, 2] * 5), np.array([0.9, 0.2] * 10)
    summary = title_scores.summary(ranks, confidences)
    assert summary["top1_of_confident_half"] == 1
    assert summary["calibration_error"] == pytest.approx((0.1 + 0.3) / 2)
