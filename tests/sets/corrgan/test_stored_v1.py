import json
import shutil
from pathlib import Path

import chex
import pytest

import cddgen
from cddgen import UserError
from experiments.support import launch
from experiments.support.workdir import saved_config
from tests.sets.corrgan.v1_cases import CASES

FOLDER = Path(__file__).with_name("v1")
RECORDED = json.loads((FOLDER / "recorded.json").read_bytes())


def answers(model):
    return model.sample(12, seed=3).to_dict("list")


@pytest.mark.parametrize("case", CASES)
def test_a_model_answers_as_it_did_and_the_same_call_finishes_its_run(case, tmp_path):
    stored = cddgen.load(FOLDER / case)
    assert answers(stored) == RECORDED[case]

    shutil.copytree(FOLDER / f"{case}.run", tmp_path / "model.run")
    cddgen.fit(FOLDER / "sets.csv", items="items", out=tmp_path / "model", **CASES[case])
    resumed = cddgen.load(tmp_path / "model")
    chex.assert_trees_all_close(resumed.arrays, stored.arrays, atol=1e-4)
    assert answers(resumed) == RECORDED[case]


def test_it_says_how_to_get_a_model_that_takes_items():
    with pytest.raises(UserError, match="fit it again"):
        cddgen.load(FOLDER / "paper").sample(1, given=["css"])


def test_an_mnist_experiment_scores_as_it_did(tmp_path):
    """Resuming it checks its settings and its data, and scoring reads its checkpoints."""
    workdir = shutil.copytree(FOLDER / "mnist", tmp_path / "mnist")
    recorded = json.loads((workdir / "results.json").read_bytes())
    results = launch.run_experiment(saved_config(workdir), workdir)
    for method, score in [
        ("paper_completion", "svm_accuracy"),
        ("warmed_by_class", "svm_accuracy"),
        ("warmed_by_class", "frequency_mse"),
        ("warmed_by_class", "cooccurrence_mae"),
    ]:
        assert results[method][score] == pytest.approx(recorded[method][score], rel=1e-3)
