import logging

import numpy as np
import pandas as pd
import pytest

import cddgen
from tests.helpers import item_sets

# Common items that no profession combines.
UNIQUE_ROW = {"figma", "hadoop", "laravel", "kotlin", "xaml", "tidyverse", "cuda"}
SECRETS = ["one-off-item", "four-row-item", "rare-job", "person-"]


@pytest.fixture(scope="module")
def planted(profiles):
    rows = [("designer", "figma;one-off-item"), ("designer", ";".join(UNIQUE_ROW))]
    rows += [("rare-job", "git;four-row-item")] * 4 + [("designer", "git;five-row-item")] * 5
    table = pd.concat([profiles[:1000], pd.DataFrame(rows, columns=["label", "items"])])
    return table.assign(who=[f"person-{n}" for n in range(len(table))])


@pytest.mark.parametrize("preset", ["default", "independent"])
def test_what_few_rows_hold_appears_nowhere(planted, unseen, tmp_path, caplog, preset):
    with caplog.at_level(logging.INFO, "cddgen"):
        model = cddgen.fit(planted, id="who", labels="label", preset=preset, out=tmp_path / "m")
    assert "Withheld 2 items held by fewer than 5 rows: 0.1% of all entries" in caplog.text
    assert "Withheld 1 values of 'label' held by fewer than 5 rows: 0.4% of the rows" in caplog.text

    sample = model.sample(20_000)
    advice = cddgen.suggest(model, given=["git"], top=1000)
    cddgen.evaluate(planted, unseen, model=model, rows=2000, out=tmp_path / "report.html")
    files = [*(tmp_path / "m").iterdir(), tmp_path / "report.html"]
    shared = (
        b"".join(path.read_bytes() for path in files) + (sample.to_csv() + advice.to_csv()).encode()
    )
    assert [secret for secret in SECRETS if secret.encode() in shared] == []
    assert "five-row-item" in sample.to_csv()

    assert not any(len(own & UNIQUE_ROW) >= 5 for own in item_sets(sample))
    prompted = model.sample(2000, given=sorted(UNIQUE_ROW)[:3], labels={"label": "designer"})
    assert not any(own >= UNIQUE_ROW for own in item_sets(prompted))
    for array in np.load(tmp_path / "m" / "arrays.npz").values():
        assert len(planted) not in array.shape


def test_coin_rates_do_not_tell_counts_below_the_floor(planted):
    model = cddgen.fit(planted, labels="label", preset="independent")
    designer = model.arrays["rates"][model.schema.labels[0].find("designer")]
    once, never = model.schema.item_ids(["hadoop", "spark"])
    assert designer[once] == designer[never]
