import re
import shlex
from pathlib import Path

import pytest

from cddgen.cli.main import main
from cddgen.sets.methods import registry
from cddgen.titles import presets as titles
from cddgen.words import presets as words

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
WRITTEN = {
    "README.md": "synthetic.csv",
    "docs/tutorial.md": "report.html",
    "docs/evaluation.md": "report.html",
    "docs/usage.md": "advice.csv",
    "docs/advice.md": "advice.csv",
    "docs/tables.md": "stays/model.json",
    "docs/words.md": "vectors.txt",
    "docs/titles.md": "coded.csv",
    "docs/profiles.md": "clean.mapping.csv",
}


@pytest.mark.parametrize("page", WRITTEN)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    text = (ROOT / page).read_text(encoding="utf-8").replace("\\\n", "")
    shell, python = (re.findall(rf"```{kind}\n(.*?)```", text, re.S) for kind in ("sh", "python"))
    for command in re.findall(r"^(?:cddgen|python -c) .*", "".join(shell), re.M):
        program, *rest = shlex.split(command, comments=True)
        main(rest) if program == "cddgen" else exec(rest[1], {})
    assert (tmp_path / WRITTEN[page]).stat().st_size
    exec("".join(python), {})


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_map_of_the_papers_names_real_code():
    named = re.findall(r"`([\w/]+\.py)(?::(\w+))?`", (ROOT / "docs/papers.md").read_text("utf-8"))
    assert named
    for file, name in named:
        path = ROOT / file if file.startswith("experiments") else ROOT / "cddgen" / file
        assert re.search(rf"(def|class) {name}", path.read_text("utf-8")), (file, name)


@pytest.mark.parametrize(
    ("page", "presets"),
    [
        ("configuration", registry.presets().named.values()),
        ("words", words.NAMED.values()),
        ("titles", [titles.DEFAULT]),
    ],
)
def test_every_setting_is_explained(page, presets):
    text = "".join(path.read_text("utf-8") for path in ROOT.glob(f"docs/{page}*.md"))
    explained = set(re.findall(r"`(\w+)`", text))
    assert {name for preset in presets for name in preset} - explained <= {"method"}
