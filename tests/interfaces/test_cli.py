import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.helpers import item_sets


@pytest.fixture
def folder(tmp_path, monkeypatch, profiles, cli):
    monkeypatch.chdir(tmp_path)
    profiles.to_csv("train.csv", index=False)
    fit = "fit train.csv --items items --label label --preset independent --set min_count=3 --out m"
    code, out, err = cli(*fit.split())
    assert (code, out) == (0, "")
    assert "fewer than 3 rows" in err
    return tmp_path


def test_sample_suggest_and_evaluate(cli, model_path, folder):
    sample = ["sample", model_path, "--rows", 300, "--label", "label=designer", "--given", "git"]
    assert cli(*sample, "--out", "s.csv")[:2] == (0, "")
    assert cli(*sample)[1] == (folder / "s.csv").read_text()
    rows = pd.read_csv("s.csv")
    assert (len(rows), set(rows.label)) == (300, {"designer"})

    advice = pd.read_csv(io.StringIO(cli("suggest", model_path, "s.csv", "--top", 3)[1]))
    assert advice[list(rows)].equals(rows)
    assert {len(own) for own in item_sets(advice, "suggested_items")} == {3}

    out = cli("evaluate", "--train", "train.csv", "--test", "train.csv", "--synthetic", "s.csv")[1]
    assert json.loads(out)["synthetic"]["label_accuracy"] < 0.3


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit train.csv --out m", "already holds a model"),
        ("fit train.csv --out train.csv --overwrite", "is not a model"),
        ("fit train.csv --out n --workdir n/run", "keep it out of the model"),
        ("fit missing.csv --out n", "No such file"),
        ("fit train.csv --out n --set epoch=3", "Unknown config field"),
        ("sample m --rows 5 --out train.csv", "is the training data"),
        ("sample m --rows 5 --out m/model.json --overwrite", "part of a model"),
        ("sample m --rows 5 --out s.csv --given juggling", "Unknown item"),
        ("sample m --rows 5 --label label=designer --label label=x", "asks for two"),
        ("sample train.csv --rows 5", "not a saved model"),
        ("suggest m train.csv --out train.csv", "is an input"),
        ("evaluate --train train.csv --test train.csv --model m --out train.csv", "is an input"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(cli, folder, command, message):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    code, out, err = cli(*command.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert files() == before


def test_overwrite_replaces_a_model(cli, folder):
    assert cli("fit", "train.csv", "--out", "m", "--preset", "independent", "--overwrite")[0] == 0
    assert cli("sample", "m", "--rows", 1)[1].startswith("items\n")


def test_help_imports_no_heavy_library():
    code = "import sys, cddgen.cli.main; print({'jax', 'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_closed_pipe_is_quiet(folder):
    command = [sys.executable, "-m", "cddgen", "sample", "m", "--rows", "10000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"label,items\n"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141
