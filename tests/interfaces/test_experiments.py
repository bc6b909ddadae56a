import json
import os
import shutil
import stat
import sys

import numpy as np
import pandas as pd
import pytest

from cddgen.training.run import Run
from experiments import evaluate, judging, launch, sweep

SWEEP = """
from configs.skills_corrgan import get_config

def sweep(add):
    for seed in (0, 1):
        add({"seed": seed, "methods": ("independent",)})
"""
# Runs a job array as Slurm would, after sbatch has returned, but on this machine.
SBATCH = """#!/bin/sh
here=$(dirname "$0")
cp "$1" "$here/submitted.sh"
for n in 0 1; do
  SLURM_JOB_ID=7$n SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$n sh "$here/submitted.sh"
  touch "$here/ended$n"
done >"$here/jobs.log" 2>&1 &
echo "Submitted batch job 7"
"""
SACCT = """#!/bin/sh
state=$(test -e "$(dirname "$0")/ended1" && echo COMPLETED || echo RUNNING)
printf 'JobID|State|NodeList\\n7_0|%s|here\\n7_1|%s|here\\n' $state $state
"""
SRUN = """#!/bin/sh
shift 5
exec "$@"
"""


def start(name, workdir, *flags):
    launch.main(name, "", ["--config", f"configs/{name}.py:smoke", f"--workdir={workdir}", *flags])
    return json.loads((workdir / "results.json").read_bytes())


def scored(capsys, workdir, *flags):
    capsys.readouterr()
    evaluate.main([f"--workdir={workdir}", *flags])
    return json.loads(capsys.readouterr().out)


def test_mnist(tmp_path, capsys):
    results = start("mnist_corrgan", tmp_path, "--config.methods=paper,warmed_completion,corrnet")
    assert {path.stem for path in tmp_path.glob("*.png")} == {"digits", "figure3", "figure4"}
    assert results["real"]["svm_accuracy"] > results["real"]["svm_accuracy_top_noise"]
    assert results["corrnet"]["summed_correlation"] < 50
    assert scored(capsys, tmp_path, "--run=warmed_completion") == {
        "warmed_completion": results["warmed_completion"]
    }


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


def test_a_misspelt_field_names_the_choices(tmp_path, capsys):
    with pytest.raises(SystemExit):
        start("mnist_corrgan", tmp_path, "--config.paper.epoch=3")
    assert "Choose from: 'paper.epochs'" in capsys.readouterr().err


@pytest.fixture
def sweep_flags(tmp_path):
    (tmp_path / "config.py").write_text(SWEEP)
    return [f"--config={tmp_path / 'config.py'}:smoke", f"--workdir={tmp_path / 'runs'}"]


def test_a_local_sweep_keeps_to_its_slots_and_skips_finished_runs(tmp_path, sweep_flags):
    sweep.main([*sweep_flags, "--jobs=1"])
    first, second = sorted((tmp_path / "runs").glob("*seed=*"))
    finished = (first / "results.json").stat().st_mtime_ns
    assert finished < (second / "config.json").stat().st_mtime_ns
    table = pd.read_csv(tmp_path / "runs" / "results.csv")
    assert table.query("method == 'independent'").seed.tolist() == [0, 1]
    shutil.rmtree(second)
    sweep.main(sweep_flags)
    assert (first / "results.json").stat().st_mtime_ns == finished
    assert pd.read_csv(tmp_path / "runs" / "results.csv").equals(table)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_a_slurm_sweep_against_stand_in_commands(tmp_path, sweep_flags, monkeypatch):
    for name, text in {"sbatch": SBATCH, "srun": SRUN, "sacct": SACCT}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(stat.S_IRWXU)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    sweep.main([*sweep_flags, "--slurm", "--partition=long", "--jobs=1"])
    script = (tmp_path / "submitted.sh").read_text()
    assert "--array=0-1%1" in script
    assert "--partition=long" in script
    assert len(pd.read_csv(tmp_path / "runs" / "results.csv")) == 4


def test_word_similarity(tmp_path, capsys):
    results = start("word_similarity", tmp_path)
    own = results["default"]
    assert own["mean_low"] < own["mean"] < own["mean_high"]
    gain = results["mimick_im"]["mean"] - results["mimick"]["mean"]
    assert results["mimick_im minus mimick"]["mean"] == pytest.approx(gain, abs=2e-4)
    assert "| mimick_control |" in (tmp_path / "table2.md").read_text("utf-8")
    assert (tmp_path / "neighbours.md").read_text().count("| roasting |") == 2
    assert (tmp_path / "rounds.png").exists()
    assert scored(capsys, tmp_path, "--run=default") == {"default": own}


def test_job_titles_and_the_judging_sheet(tmp_path, capsys):
    results = start("job_titles", tmp_path)
    assert results["default on made_up"]["top1"] > 0.8
    assert results["default on made_up"]["changed_by_salary"] < 0.1
    assert results["tfidf on made_up"]["mrr"] > 0.7
    assert (tmp_path / "tsne_default_made_up.png").exists()
    again = scored(capsys, tmp_path, "--run=default")["default"]["made_up"]
    assert again.items() <= results["default on made_up"].items()

    answers = pd.read_csv(tmp_path / "answers.csv")
    answers[["title"]].assign(occupation="Astronaut").to_csv(tmp_path / "theirs.csv", index=False)
    flags = [f"--out={tmp_path}", f"--outside={tmp_path / 'theirs.csv'}", "--per-band=3"]
    judging.main(["sheet", str(tmp_path / "answers.csv"), *flags])
    sheet = pd.read_csv(tmp_path / "sheet.csv")
    assert list(sheet) == ["item", "title", "occupation", "best"]
    assert 0 < (sheet.groupby("item").occupation.first() == "Astronaut").mean() < 1
    best = sheet.occupation == sheet.title.map(answers.set_index("title")["default"])
    sheet.assign(best=best.map({True: "x", False: ""})).to_csv(tmp_path / "a.csv", index=False)
    by_band, by_judge = judging.score_sheets(tmp_path / "key.csv", [tmp_path / "a.csv"])
    assert by_judge.average[["default", "outside"]].tolist() == [1, 0]
    assert (by_band.loc["default"] == 1).all()
    assert judging.bands_of(np.arange(1, 256))[[0, 1, 3, 7, 254]].tolist() == [1, 2, 3, 4, 8]
