import csv

import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.advice.counsellor import Counsellor
from cddgen.advice.queries import read_queries
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import SkillSpellings
from cddgen.advice.terminal import as_lines
from cddgen.advice.titles import TitleReader
from cddgen.profiles.lexicon import Lexicon
from tests.helpers import coins, item_sets

ADVICE = ["suggested_items", "suggested_probabilities", "suggested_label"]
RULES = {"lexicon": Lexicon(), "settings": AdviceSettings()}


def shown(model, given, top):
    (answer,) = Counsellor(model).answers(read_queries(model, None, given), top=top)
    return as_lines(answer)


def test_a_query_with_typos_gets_the_clean_querys_advice(model):
    clean = ["javascript", "react", "sql server", "scikit-learn"]
    typed = ["JavaScirpt", "Reactt", "SQL-Server", "scikit learn", "juggling"]
    advice = cddgen.suggest(
        model, [clean, typed, ["I use JavaScript, React, SQL Server and scikit-learn"]]
    )
    assert len(advice[ADVICE].drop_duplicates()) == 1
    assert advice.unrecognized_items.tolist() == ["", "juggling", ""]
    assert advice.read_as[0] == ""
    assert "JavaScirpt=javascript" in advice.read_as[1].split(";")


@pytest.mark.parametrize("text", ["mssql", "c++", "dx 250.2", "dx 25.01", "sap", "item 13"])
def test_another_name_is_not_a_near_spelling(text):
    names = ["mysql", "c#", "c", "dx 250.1", "soap", "item 12"]
    assert SkillSpellings(names, **RULES).find(text) is None


def test_free_text_titles(model, title_model):
    def advice(title, **options):
        return cddgen.suggest(model, given=["git"], labels={"label": title}, **options)

    expected = advice("data engineer")[ADVICE]
    assert advice("Sr. Data Enginer (remote)")[ADVICE].equals(expected)
    assert advice("ETL developer", titles=title_model)[ADVICE].equals(expected)
    mapping = pd.DataFrame({"kind": ["title"], "from": ["Plumber"], "to": ["data engineer"]})
    assert advice("plumber", mapping=mapping).read_as[0] == "plumber=data engineer"
    with pytest.raises(UserError, match="Choose from"):
        advice("plumber")
    own = cddgen.suggest(
        model, pd.DataFrame({"label": ["Data Engineers", "pilot"], "items": "git"})
    )
    assert own[ADVICE][:1].equals(expected)
    assert own.read_as.tolist() == ["Data Engineers=data engineer", "pilot=?"]


def test_the_terminal_shows_professions_and_skills(model):
    lines = shown(model, ["Figmaa", "yoga"], top=2)
    assert lines[:5] == [
        "Read Figmaa as figma.",
        "Held: figma.",
        "Not recognized: yoga.",
        "Little was recognized, so the advice is only a rough guide.",
        "Likeliest label:",
    ]
    assert lines[5].endswith("%  designer")
    assert {line.split("%  ")[1] for line in lines[9:]} == {"prototyping", "user research"}


def test_what_cannot_be_read_of_a_list_is_listed(model):
    advice = cddgen.suggest(model, given=["Python, juggling"]).iloc[0]
    assert (advice.read_as, advice.unrecognized_items) == ("Python=python", "juggling")


def test_a_numbered_label_is_not_guessed():
    reader = TitleReader(["grade 1", "grade 2"], {}, None, **RULES)
    assert reader.read(["grade 7"])["grade 7"].value is None


def test_initials_in_a_title_are_spelt_out():
    reader = TitleReader(["Mechanical Engineer", "Machine Learning Engineer"], {}, None, **RULES)
    assert reader.read(["ML Engineer"])["ML Engineer"].value == "Machine Learning Engineer"


def test_a_goal_or_a_job_in_the_text_stands_for_the_label(model):
    def advice(text, **labels):
        return cddgen.suggest(model, given=[text], labels=labels).iloc[0]

    wanted = advice("git", label="designer").suggested_items
    assert (
        advice("I am a web developer and know git. I want to be a designer.").suggested_items
        == wanted
    )
    assert advice("I am a designer who knows git").suggested_items == wanted
    assert advice("git. I want to be a web developer", label="designer").suggested_items == wanted
    unknown = advice("I am a designer and know git. I want to be a pilot.")
    assert (unknown.suggested_items, unknown.read_as) == (advice("git").suggested_items, "pilot=?")


def test_nothing_understood_gives_no_advice(model):
    queries = [
        ["wiring", "conduit bending"],
        ["no Java"],
        [],
        ["git", "welding"],
        ["git", "sql", "r"],
    ]
    advice = cddgen.suggest(model, queries)
    assert advice.understood.tolist() == ["nothing", "nothing", "nothing", "little", "enough"]
    assert (advice.filter(like="suggested_").astype(object).fillna("") == "").all(
        axis=1
    ).tolist() == [
        True,
        True,
        False,
        False,
        False,
    ]
    assert shown(model, ["wiring"], top=3)[-1].endswith("so there is no advice.")
    aimed = cddgen.suggest(model, given=["wiring"], labels={"label": "designer"}).iloc[0]
    assert "figma" in aimed.suggested_items
    assert aimed.suggested_label == ""


def test_no_other_name_of_a_held_skill_or_of_a_job_is_suggested():
    held = ["js", "javascript", "ts", "typescript", "java", "core java", "html", "html5", "spring"]
    others = [
        "aws",
        "amazon web services",
        "data scientist",
        "senior analyst",
        "data science",
        "go",
    ]
    table = pd.DataFrame({"items": [[*held, "spring boot", *others]] * 9, "job": "data scientist"})
    model = coins(table, items="items", labels="job")
    given = ["JS, TS, Java 17, HTML5, Spring Boot"]
    advice = cddgen.suggest(model, given=given, labels={"job": "data scientist"})
    assert item_sets(advice, "suggested_items") == [{"amazon web services", "go"}]


def test_an_item_may_hold_a_semicolon():
    model = coins([["a;b", "c", "d"], ["a;b", "c"], ["a;b"], ["a;b"]] * 50)
    lines = [line.split("%  ") for line in shown(model, ["d"], top=2)[-2:]]
    assert [name for _, name in lines] == ["a;b", "c"]
    assert [float(share) for share, _ in lines] == pytest.approx([100, 50], abs=3)
    cell = cddgen.suggest(model, given=["d"]).suggested_items[0]
    assert next(csv.reader([cell], delimiter=";")) == ["a;b", "c"]


def test_synonyms_levels_and_versions_are_read_as_the_models_items():
    names = ["javascript", "java", "ms excel", "apache flink", "accounts payable", "typescript"]
    typed = ["JS", "Java 17", "Advanced Excel", "Flink", "A/P", "TS"]
    assert list(map(SkillSpellings(names, **RULES).find, typed)) == names
    assert SkillSpellings(["accounts receivable", "augmented reality"], **RULES).find("AR") is None
    model = coins([["kubernetes", "docker"]])
    advice = cddgen.suggest(model, given=["I have run all of our services on K8s"])
    assert advice.suggested_items[0] == "docker"


def test_a_model_of_several_lists_reads_names_without_their_lists():
    table = pd.DataFrame({"uses": ["javascript;sql"] * 9, "wants": ["javascript;rust"] * 9})
    model = coins(table, items=["uses", "wants"])
    advice = cddgen.suggest(model, given=["I write JS", "wants=rust"]).iloc[0]
    assert advice.recognized_items == "uses=javascript;wants=rust"
    assert set(advice.suggested_items.split(";")) == {"uses=sql", "wants=javascript"}
