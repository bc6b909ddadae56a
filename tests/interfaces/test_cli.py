import argparse
import io
import itertools
import json
import subprocess
import sys

import pandas as pd
import pytest

from cddgen.cli.main import make_parser
from cddgen.cli.options import StoreOnce
from cddgen.progress import progress_bar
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
        ("fit train.csv --out n --set width=3 --set width=4", "gives 'width' twice"),
        ("fit train.csv --out n --seed 1 --set seed=2", "seed is given twice"),
        ("sample m --rows 5 --out train.csv", "is the training data"),
        ("sample m --rows 5 --out m/model.json --overwrite", "part of a model"),
        ("sample m --rows 5 --out s.csv --given juggling", "Unknown item"),
        ("sample m --rows 5 --label label=designer --label label=x", "gives 'label' twice"),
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


def test_no_option_lets_its_last_value_win(cli):
    def options(parser):
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for command in action.choices.values():
                    yield from options(command)
            elif action.option_strings and action.nargs != 0:
                yield type(action)

    assert set(options(make_parser())) <= {
        StoreOnce,
        argparse._AppendAction,
        argparse._ExtendAction,
    }
    code, _, err = cli("titles", "normalize", "m", "f", "--column", "title", "--col=sector")
    assert (code, "--column is given twice" in err) == (2, True)


def test_a_training_file_that_has_changed_or_moved_is_still_kept(cli, folder):
    (folder / "copy.csv").write_bytes((folder / "train.csv").read_bytes())
    (folder / "train.csv").write_text("label,items\nnew,rows\n")
    for name in ("train.csv", "copy.csv"):
        assert "is the training data" in cli("sample", "m", "--rows", 5, "--out", name)[2]
        assert cli("sample", "m", "--rows", 5, "--out", name, "--overwrite")[0] == 0
    assert folder.name not in (folder / "m" / "model.json").read_text()


def test_a_read_only_file_is_never_replaced(cli, folder):
    (folder / "kept.csv").write_text("kept")
    (folder / "kept.csv").chmod(0o444)
    code, _, err = cli("sample", "m", "--rows", 5, "--out", "kept.csv", "--overwrite")
    assert (code, "read-only" in err, (folder / "kept.csv").read_text()) == (2, True, "kept")


def test_control_characters_reach_a_file_but_not_a_terminal(cli, tmp_path, monkeypatch):
    name, model = "tea\x1b]0;x\x07", tmp_path / "m"
    (tmp_path / "t.csv").write_text("items\n" + f"{name};milk\n" * 6)
    said = cli("fit", tmp_path / "t.csv", "--preset", "independent", "--out", model)[2]
    said += cli("fit", tmp_path / f"{name}.csv", "--out", tmp_path / "n")[2]
    assert name in cli("sample", model, "--rows", 1)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = cli("sample", model, "--rows", 1)[1]
    assert r"tea\x1b]0;x\x07" in shown
    assert not {"\x1b", "\x07"} & set(said + shown)


def test_a_log_gets_few_progress_lines(capsys, monkeypatch):
    seconds = itertools.count()
    monkeypatch.setattr("tqdm.std.time", lambda: next(seconds))
    assert sum(1 for _ in progress_bar(range(1000), shown=True)) == 1000
    assert 2 <= capsys.readouterr().err.count("/1000") <= 8
