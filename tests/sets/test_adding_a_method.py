import re
from pathlib import Path

import numpy as np
import pytest

import cddgen
from cddgen.sets.methods import registry
from tests.helpers import item_sets

GUIDE = Path(__file__).parents[2] / "docs" / "adding_a_method.md"


def test_the_guides_method_works_through_every_command(profiles, tmp_path, monkeypatch, cli):
    example = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)[1], example)
    monkeypatch.setattr(registry, "METHODS", [*registry.METHODS, example["METHOD"]])
    profiles[:200].to_csv(tmp_path / "train.csv", index=False)
    flags = ["--label=label", "--preset=popular", "--set=smoothing=100", "--out", tmp_path / "m"]
    assert cli("fit", tmp_path / "train.csv", *flags)[0] == 0

    model = cddgen.load(tmp_path / "m")
    sample = model.sample(4000, given=["css"], labels={"label": "designer"})
    assert set(sample["label"]) == {"designer"}
    assert all("css" in own for own in item_sets(sample))
    real = sum("git" in own for own in item_sets(profiles[:200]))
    drawn = np.mean(["git" in own for own in item_sets(sample)])
    assert drawn == pytest.approx((real + 100) / 400, abs=0.03)
    assert model.sample(9)[:3].equals(model.sample(3))
    assert cddgen.suggest(model, given=["css"], top=2).suggested_items[0].count(";") == 1
