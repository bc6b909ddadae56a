import hashlib
import json

import pytest

import cddgen
from cddgen.titles.classifier.spelling import Speller
from cddgen.titles.model import lists_of_version_1
from cddgen.titles.parsing import TitleParser
from cddgen.titles.presets import PRESETS
from experiments.made_up import jobs as made_up_jobs
from tests.titles.tiny import TINY_TITLES

PARSER = TitleParser()


@pytest.mark.parametrize(
    ("title", "main", "qualifiers"),
    [
        ("SENIOR Sales Mgr.", "sale manager", ""),
        ("sales managers", "sale manager", ""),
        ("Sales Manager II (m/f/d)", "sale manager", ""),
        ("Sales Manager, $70,000 per year", "sale manager", ""),
        ("Full-time Café R&amp;D Chef", "cafe r d chef", ""),
        ("Lead Nurse - Theatres (Leeds)", "nurse", "theatre leed"),
        ("HR Asst in Dublin", "human resource assistant", "dublin"),
        ("Principal", "principal", ""),
        ("Senior", "senior", ""),
        (" ?! ", "", ""),
    ],
)
def test_a_title_is_parsed_to_what_matters(title, main, qualifiers):
    assert PARSER.parse(title) == (main.split(), qualifiers.split())


@pytest.mark.parametrize(
    ("title", "terms"),
    [
        ("Grpahic Artsit", "graphic artist"),
        ("graphicartist", "graphic artist"),
        ("grpahicartist", "grpahicartist"),  # Two mistakes in one word.
        ("graphicxartist", "graphic artist"),
        ("gra phic artist", "graphic artist"),
        ("graphi cartist", "graphic artist"),
        ("gra hic artist", "graphic artist"),
        ("senoir designers", "designer"),  # What is dropped is mended first.
        ("Kuala Lumpur designer - Chicago, IL", "designer"),
    ],
)
def test_typos_are_mended_and_places_dropped(title_model, title, terms):
    assert title_model.ranker.read([title])[0].parsed.terms == terms.split()


def test_a_neighbour_settles_a_doubtful_typo():
    counts = {"cook": 5, "cool": 500, "fry": 5, "molder": 10, "mover": 50}
    speller = Speller(
        PRESETS.config(), counts, counts.__contains__, lambda a, b: b == "cook" and a == "fry"
    )
    assert speller.corrected(["fry", "coo"]) == ["fry", "cook"]
    assert speller.corrected(["coo"]) == ["coo"]
    assert speller.corrected(["moler"]) == ["molder"]  # Letters are oftener dropped than changed.


def test_a_model_keeps_the_users_word_lists(tmp_path):
    lists = tmp_path / "lists" / "title_abbreviations.extra.txt"
    lists.parent.mkdir()
    lists.write_text("qx = Graphic Artists\n")
    settings = TINY_TITLES | {"min_steps": 1}
    options = {"word_lists": lists.parent, "settings": settings, "workdir": tmp_path / "run"}
    cddgen.titles.train(made_up_jobs.taxonomy(), out=tmp_path / "model", **options)
    lists.write_text("qx = statistician\n")
    parsed = cddgen.titles.load(tmp_path / "model").ranker.read(["QX mgr"])
    assert parsed[0].parsed.main == ["graphic", "artist", "manager"]
    with pytest.raises(cddgen.UserError, match="differs in data"):
        cddgen.titles.train(made_up_jobs.taxonomy(), **options)


def test_models_of_version_1_keep_their_word_lists():
    """Before changing a shipped list, give `lists_of_version_1` a copy of it as it is."""
    lists = lists_of_version_1()
    content = [
        sorted(lists.replacements("title_abbreviations").items()),
        sorted(lists.entries("title_filler")),
        sorted(lists.entries("title_ranks")),
    ]
    assert hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16] == "785fd4623478544a"
