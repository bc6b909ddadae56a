import json
import shutil
from pathlib import Path

import pytest

from cddgen.training import loop
from tests.stored import cases

MODELS = sorted(path.parent for path in Path(__file__).parent.glob("v*/*/model.json"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_model_and_its_run_give_the_recorded_answers(path, tmp_path, monkeypatch):
    case, run = path.name, path.with_suffix(".run")
    texts, numbers = json.loads((path.parent / "recorded.json").read_bytes())[case]
    models = [cases.LOAD[case.split("-")[0]](path)]
    if run.exists():
        monkeypatch.setattr(loop, "run_chunk", None)  # The run is finished: no step may be taken.
        workdir = shutil.copytree(run, tmp_path / "run")
        models.append(cases.train(path.parent, case, models[0].config.to_dict(), workdir=workdir))
    for model in models:
        assert cases.answers(case, model) == (texts, pytest.approx(numbers, abs=2e-3))


def test_every_kind_is_stored():
    assert {path.name for path in MODELS} >= set(cases.CASES)
