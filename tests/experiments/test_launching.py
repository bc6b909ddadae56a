import argparse
import json
import os
import shutil
import stat
import subprocess
import sys

import pandas as pd
import pytest
from ml_collections import ConfigDict

from experiments import sweep
from experiments.support import executors, flags
from tests.experiments.running import start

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
SQUEUE = """#!/bin/sh
for n in 0 1; do test -e "$(dirname "$0")/ended$n" || echo 7_$n; done
"""
SRUN = """#!/bin/sh
shift 5
exec "$@"
"""


def test_a_misspelt_field_names_the_choices(tmp_path, capsys):
    with pytest.raises(SystemExit):
        start("mnist_corrgan", tmp_path, "--config.paper.epoch=3")
    assert "Choose from: 'paper.epochs'" in capsys.readouterr().err


def test_a_field_given_twice_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        start("mnist_corrgan", tmp_path, "--config.seed=1", "--config.seed", "2")
    assert "gives 'seed' twice" in capsys.readouterr().err


def test_help_lists_the_presets_and_fields(tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        start("skills_corrgan", tmp_path, "--help", "--config.default.width=77")
    shown = capsys.readouterr().out
    assert (stop.value.code, list(tmp_path.iterdir())) == (0, [])
    assert {"full", "smoke"} <= set(
        shown.split("--config FILE:PRESET:")[1].split("\n\n")[0].split()
    )
    assert "width=77" in shown.split("--config.default.FIELD=VALUE:")[1].split("--config")[0]


def test_a_work_directorys_own_config_gets_the_fields_that_it_lacks(tmp_path):
    whole = flags.load("configs/skills_corrgan.py:smoke").config.to_dict()
    older = json.loads(json.dumps(whole))
    del older["default"]["head_weight"], older["label_column"]
    (tmp_path / "config.json").write_text(json.dumps(older))
    assert flags.load(str(tmp_path / "config.json")).config.to_dict() == whole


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
    summary = pd.read_csv(tmp_path / "runs" / "summary.csv").set_index(["method", "score"])
    errors = table.query("method == 'independent'").figure6_error
    assert summary.loc[("independent", "figure6_error"), ["mean", "std", "seeds"]].tolist() == (
        pytest.approx([errors.sum() / 2, abs(errors.diff().iloc[1]) / 2**0.5, 2])
    )
    shutil.rmtree(second)
    sweep.main(sweep_flags)
    assert (first / "results.json").stat().st_mtime_ns == finished
    assert pd.read_csv(tmp_path / "runs" / "results.csv").equals(table)


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    def stand_in(**scripts):
        for name, text in ({"sbatch": SBATCH, "srun": SRUN, "squeue": SQUEUE} | scripts).items():
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(stat.S_IRWXU)

    if sys.platform == "win32":
        pytest.skip("the stand-ins are shell scripts")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(executors, "QUEUE_POLL_SECONDS", 0.2)
    return stand_in


def test_a_slurm_sweep_against_stand_in_commands(tmp_path, sweep_flags, slurm):
    slurm()
    sweep.main([*sweep_flags, "--slurm", "--partition=long", "--jobs=1"])
    script = (tmp_path / "submitted.sh").read_text()
    assert "--array=0-1%1" in script
    assert "--partition=long" in script
    assert "wckey" not in script
    assert len(pd.read_csv(tmp_path / "runs" / "results.csv")) == 4


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"sbatch": "#!/bin/sh\necho 'no partition' >&2; exit 1"}, "the sweep: no partition"),
        ({"srun": "#!/bin/sh\nexit 137"}, "These runs failed"),
    ],
)
def test_a_refused_or_killed_job_is_a_message(sweep_flags, slurm, capsys, script, message):
    slurm(**script)
    with pytest.raises(SystemExit):
        sweep.main([*sweep_flags, "--slurm"])
    assert message in capsys.readouterr().err


def test_each_local_job_gets_its_gpu_where_the_shell_is_bash(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-8f2c,GPU-41d0")
    monkeypatch.setattr(executors, "run_job", lambda *_: os.environ["CUDA_VISIBLE_DEVICES"])
    start_process = subprocess.Popen.__init__

    def with_bash(self, *args, **options):
        shell = {"executable": "bash"} if options.get("shell") else {}
        start_process(self, *args, **options | shell)

    monkeypatch.setattr(subprocess.Popen, "__init__", with_bash)
    options = argparse.Namespace(workdir=tmp_path, jobs=2, hours=1)
    jobs = executors.run_locally({tmp_path / name: ConfigDict() for name in "ab"}, options)
    assert [job.result() for job in jobs] == ["GPU-8f2c", "GPU-41d0"]
