import pandas as pd
import pytest
from scipy import stats

import cddgen
from cddgen.training.run import Run
from experiments.benchmarks import corrnn_lead
from tests.experiments.running import scored, start
from tests.helpers import item_sets


def test_skills_scores_any_step_from_a_moved_work_directory(tmp_path, capsys, profiles, unseen):
    files = {"train": tmp_path / "a.csv", "test": tmp_path / "b.csv"}
    profiles[:300].to_csv(files["train"], index=False)
    unseen[:200].to_csv(files["test"], index=False)
    flags = [f"--config.{part}={path}" for part, path in files.items()]
    flags.append("--config.methods=independent,paper")
    results = start("skills_corrgan", tmp_path / "run", *flags)
    assert list(results) == ["real", "independent", "paper", "paper at epoch 1"]
    assert "| candidates | 300 |" in (tmp_path / "run" / "table1.md").read_text()
    assert (tmp_path / "run" / "table2.md").read_text().count("| paper | designer |") == 2
    assert {path.stem for path in tmp_path.glob("run/*.png")} == {"figure5", "figure6"}
    models = {path.name: cddgen.load(path) for path in tmp_path.glob("run/models/*")}
    assert set(models) == {"independent", "paper"}
    assert set(models["paper"].schema.items) == set().union(*item_sets(profiles[:300]))
    with pytest.raises(SystemExit):
        start("skills_corrgan", tmp_path / "run", *flags, "--config.paper.epochs=3")
    assert "differs in paper.epochs" in capsys.readouterr().err

    moved = (tmp_path / "run").rename(tmp_path / "moved")
    files["train"].unlink()
    assert Run(moved / "paper").steps() == [3, 6, 9]
    assert scored(capsys, moved, "--run=paper", "--step=6")["paper"] == results["paper at epoch 1"]
    with pytest.raises(SystemExit):
        scored(capsys, moved, "--run=paper", "--step=7")
    assert "Choose from: '3', '6', '9'" in capsys.readouterr().err


def test_the_interval_of_the_corrnns_lead_is_that_of_a_paired_t_test():
    paper, medgan = [0.2, 0.3, 0.22], [0.25, 0.31, 0.3]
    methods = ["paper"] * 3 + ["medgan"] * 3
    results = pd.DataFrame({"seed": [0, 1, 2] * 2, "method": methods, "gap": paper + medgan})
    mean, margin = corrnn_lead.comparison(results, "gap")["difference"].values()
    expected = stats.ttest_rel(paper, medgan).confidence_interval()
    assert (mean - margin, mean + margin) == pytest.approx(tuple(expected))
