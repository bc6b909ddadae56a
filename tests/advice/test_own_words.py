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
from tests.helpers import coins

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
    assert lines[:3] == ["Read Figmaa as figma.", "Not recognized: yoga.", "Likeliest label:"]
    assert lines[3].endswith("%  designer")
    assert {line.split("%  ")[1] for line in lines[7:]} == {"prototyping", "user research"}


def test_what_cannot_be_read_of_a_list_is_listed(model):
    advice = cddgen.suggest(model, given=["Python, juggling"]).iloc[0]
    assert (advice.read_as, advice.unrecognized_items) == ("Python, juggling=python", "juggling")


def test_a_numbered_label_is_not_guessed():
    reader = TitleReader(["grade 1", "grade 2"], {}, None, **RULES)
    assert reader.read(["grade 7"]) == {"grade 7": None}


def test_a_list_with_semicolons_is_one_reading(model):
    assert shown(model, ["Python; SQL"], top=1)[0] == "Read Python; SQL as python, sql."
    assert cddgen.suggest(model, given=["Python; SQL"]).read_as[0] == '"Python; SQL=python, sql"'


def test_an_item_may_hold_a_semicolon():
    model = coins([["a;b", "c", "d"], ["a;b", "c"], ["a;b"], ["a;b"]] * 50)
    lines = [line.split("%  ") for line in shown(model, ["d"], top=2)[1:]]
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
