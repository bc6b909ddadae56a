import json
import os
import shutil
import subprocess

import pandas as pd
import pytest

import cddgen
from cddgen.sets.reports.page import GUIDE
from tests.helpers import coins

MARKUP = "<img src=x onerror=document.title='ran'>"


def test_the_page_opens_in_a_browser_and_shows_markup_as_text(profiles, unseen, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    train = profiles.assign(items=profiles["items"] + ";" + MARKUP)
    page = tmp_path / "report.html"
    scores = cddgen.evaluate(train, unseen, synthetic=unseen.assign(items="Git;new"), out=page)
    assert scores["synthetic"]["invented_items"] == 1

    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run([browser, *flags], capture_output=True, text=True, timeout=120).stdout
    assert "<title>Synthetic data report</title>" in dom
    assert f'<td class="name">&lt;{MARKUP[1:-1]}&gt;</td>' in dom
    assert f'<th scope="col" title="&lt;{MARKUP[1:-1]}&gt;">' in dom  # A heatmap names it.
    assert dom.count("<svg") == 5
    assert "<img" not in dom
    assert "http" not in dom.replace("http-equiv", "")
    assert "<b>These rows pass the checks" in dom[: dom.index("detection gap")]
    assert GUIDE.keys() - {"quantity_distance"} == scores["synthetic"].keys()
    assert all(GUIDE[name][0] in dom for name in scores["synthetic"])


def test_the_floors_score_zero_and_about_one(profiles, unseen):
    assert set(cddgen.evaluate(profiles, unseen, synthetic=profiles)["gap"].values()) == {0}
    flipped = cddgen.evaluate(profiles, unseen, model=coins(profiles, labels="label"), rows=5000)
    assert list(flipped["gap"].values()) == pytest.approx([1, 1], abs=0.1)


def test_too_few_rows_give_no_gap_rather_than_a_wrong_one(profiles, unseen):
    report = cddgen.evaluate(profiles, unseen[:2], synthetic=unseen[2:4])
    assert report["gap"]["detection_auc"] is None
    json.dumps(report, allow_nan=False)


def test_the_page_names_no_rare_value_and_shows_no_count_of_a_few_rows(tmp_path):
    rows = [("north", "tea")] * 40 + [("south", "coffee")] * 38 + [("south", "tea")] * 2
    table = pd.DataFrame([*rows, ("Atlantis", "absinthe")], columns=["region", "drink"])
    cddgen.evaluate(table, table, synthetic=table[:78], all_columns=True, out=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "Atlantis" not in page
    assert "absinthe" not in page
    assert 'title="north and tea: 100%"' in page
    assert 'title="south and tea: not shown"' in page
