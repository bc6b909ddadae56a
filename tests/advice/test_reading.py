import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cddgen
from cddgen import UserError
from cddgen.advice.counsellor import Counsellor
from cddgen.advice.items import LONGEST_TEXT
from experiments.benchmarks import advice_reading
from tests.helpers import coins


@pytest.fixture(scope="module")
def vocabulary():
    return advice_reading.model_of_labelled_skills()


@pytest.fixture(scope="module")
def read(vocabulary):
    counsellor = Counsellor(vocabulary)
    return lambda text: counsellor.read([[text]])[0]


@pytest.mark.parametrize(
    ("text", "held", "denied", "wished"),
    [
        ("I am an ICU nurse with 8 years of patient care", "intensive care;patient care", "", ""),
        (
            "no experience with Java or Hadoop. I would like to learn Kubernetes",
            "",
            "java;hadoop",
            "kubernetes",
        ),
        ("JS, React, TS", "javascript;react;typescript", "", ""),
        ("I write JS and TS every day", "javascript;typescript", "", ""),
        ("Java 17, Spring Boot", "java;spring boot", "", ""),
        ("I know Python but not Java", "python", "java", ""),
        ("Python, no Java, SQL", "python;sql", "java", ""),
        ("Python, no Java, Go or C", "python", "java;go;c", ""),
        ("No degree, Python and SQL", "python;sql", "", ""),
        ("I am new to Python, experienced in Java", "java", "python", ""),
        ("I don’t want to do Java", "", "java", ""),
        ("Docker (no), Python (5 years), Java (want to learn)", "python", "docker", "java"),
        ("Rust is something I'd like to learn", "", "", "rust"),
        ("I can't do plumbing, but I want to", "", "", "plumbing"),
        ("Python developer, eager to learn", "python", "", ""),
        ("No coding, apart from a little CSS", "css", "", ""),
        ("To learn: Java; Hadoop. Skills: Python", "python", "", "java;hadoop"),
        ("Not only do I do tiling, I also hang drywall", "tiling;drywall", "", ""),
        ("I do baking. My wife does the payroll.", "baking", "", ""),
        ("I worked at IBM and Oracle, and am good at Python", "python", "", ""),
        ("Since spring 2018 I go to the gym and excel at sport", "", "", ""),
        ("In a word, I am a Pastry Chef at an Oracle site", "", "", ""),
        ("Git, Java (learning), SQL", "git;sql", "", "java"),
        ("I have used my SQL daily", "sql", "", ""),
        ("I took minutes and did the risk assessments", "minute taking;risk assessment", "", ""),
        ("I want to learn machine learning, and know Pyhton", "python", "", "machine learning"),
    ],
)
def test_skills_held_denied_and_wished_for(read, text, held, denied, wished):
    reading = read(text)
    assert [";".join(own) for own in (reading.held, reading.denied, reading.wished)] == [
        held,
        denied,
        wished,
    ]


def test_a_cv_names_people_employers_and_hobbies_too(read):
    reading = read(
        "Ruby Swift\nBookkeeper\nruby@outlook.com\n\nExperience\nOracle | Clerk | 2019 - present\n"
        "- Did the payroll for Sage House, and have never needed to work with\nSAP\n\n"
        "Hobbies\nBaking\n\nWould like to learn\nXero\n\nSkills\nExcel"
    )
    assert (reading.held, reading.denied, reading.wished) == (
        ["payroll", "excel"],
        ["sap"],
        ["xero"],
    )
    assert reading.jobs == ["Bookkeeper"]


def test_the_tuning_profiles_stay_well_read(vocabulary):
    profiles = advice_reading.labelled_profiles("tuning")
    found = advice_reading.read(vocabulary, profiles)
    pairs = zip(found, profiles, strict=True)
    scores = advice_reading.scores((own["held"], set(labels["held"])) for own, labels in pairs)
    assert scores["precision"] >= 0.98
    assert scores["recall"] >= 0.95


def test_a_text_is_read_alike_by_flag_file_and_list(model, model_path, cli, tmp_path):
    texts = [own["text"] for own in advice_reading.labelled_profiles("tuning")]
    among = cddgen.suggest(model, [[text] for text in texts]).drop(columns="items")
    path = tmp_path / "queries.csv"
    for rows in (range(50), [9], [40], [46]):
        pd.DataFrame({"items": [texts[row] for row in rows]}).to_csv(path, index=False)
        from_file = cddgen.suggest(model, path).drop(columns="items")
        assert from_file.to_csv(index=False) == among.iloc[rows].to_csv(index=False)
    assert cli("suggest", model_path, "--given", texts[46], "--out", path)[0] == 0
    assert pd.read_csv(path).suggested_items[0] == among.suggested_items[46]


def test_the_words_within_a_name_are_no_cues():
    names = ["diabetes without complication", "no fixed abode", "dx: 250, type 2", "insulin"]
    advice = cddgen.suggest(coins([names]), given=[";".join([*names, "gout"])]).iloc[0]
    assert (advice.recognized_items.split(";"), advice.unrecognized_items) == (names, "gout")


def test_word_lists_add_cues(vocabulary, tmp_path):
    (tmp_path / "advice_cues.extra.txt").write_text("allergic to = denied")
    advice = cddgen.suggest(vocabulary, given=["I am allergic to Java"], word_lists=tmp_path)
    assert advice.denied_items[0] == "java"
    (tmp_path / "advice_cues.extra.txt").write_text("allergic to = deny")
    with pytest.raises(UserError, match="'denied'"):
        cddgen.suggest(vocabulary, given=["git"], word_lists=tmp_path)


PIECES = "no|I|want to|except|Java|Go|at|Ltd|Skills|2019-2020|İ|ß| |,|;|:|.|(|)|/|\n|my wife|and"


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=30))
def test_no_skill_has_two_stances(read, pieces):
    reading = read(" ".join(pieces))
    skills = [*reading.held, *reading.denied, *reading.wished]
    assert len(set(skills)) == len(skills)


def test_a_text_past_the_limit_is_refused(read):
    with pytest.raises(UserError, match="limit is 50,000"):
        read("x" * (LONGEST_TEXT + 1))
