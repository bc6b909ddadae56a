import collections

import pandas as pd
import pytest

import cddgen
from cddgen.profiles.lexicon import Lexicon
from cddgen.text.word_lists import read_word_lists

SAME = """
    js = JavaScript | ML = machine learning | Excel = MS Excel | AWS = Amazon Web Services
    BLS = Basic Life Support | EKG = ECG | MIG welding = GMAW | payables = accounts payable
    Apache Flink = Flink | Adobe InDesign = InDesign | AWS Glue = Amazon Glue
    Java 17 = Java | HTML5 = html | Oracle 11g = Oracle | SQL Server 2008/2012 = SQL Server
    Kronos 6.x = Kronos | Python programming = Python3 | HR operations = human resources operations
    paediatric nursing = pediatric nursing | requirement analysis = requirements analysis
    fluent in Welsh = Welsh | advanced plastering = plastering | 5+ years of payroll = payroll
    CPR certified = CPR | excellent triage = triage | negotiation skills = negotiation
"""
APART = """
    Java = JavaScript | React = React Native | C = C# | SQL = MySQL | Angular = AngularJS
    tier 1 = tier 2 | ISO 9001 = ISO 14001 | OSHA 10 = OSHA 30 | DB2 = DB | R3 = R | ACLS = ACL
    basic life support = life support | Visual Basic = visual | Microsoft Project = project
    AWS security = security | Google Analytics = analytics | AWS Docker = Docker | Mac OS = macros
    user experience = user | CNC programming = CNC | MIG welding = TIG welding
    AP = accounts payable
"""


def pairs(text):
    return [pair.split(" = ") for line in text.strip().splitlines() for pair in line.split("|")]


def cleaned(cells, **options):
    table = pd.DataFrame({"t": "", "s": cells})
    return cddgen.profiles.clean(table, title="t", skills="s", **options)


def skills(cells, **options):
    return cleaned(cells, **options).table.skills.tolist()


@pytest.mark.parametrize(
    ("text", "are_same"), [(SAME, True), (APART, False)], ids=["same", "apart"]
)
def test_synonyms_are_joined_and_related_skills_are_not(text, are_same):
    cells = [name.strip() for pair in pairs(text) for name in pair]
    result = cleaned(cells)
    found = dict(zip(cells, result.table.skills, strict=True))
    assert all(found.values())
    assert [
        (a, b) for a, b in pairs(text) if (found[a.strip()] == found[b.strip()]) != are_same
    ] == []
    mapping = dict(zip(result.mapping["from"], result.mapping.to, strict=True))
    assert {cell: mapping.get(cell.lower(), cell.lower()) for cell in cells} == found


def test_levels_and_glosses_are_not_skills():
    expected = {
        "R (Programming Language), Excel (Advanced), Spanish (Native)": "r;excel;spanish",
        "Git (Version Control System), Java (5 years), Ruby (1.9 - 2.x)": "git;java;ruby",
        "Java (Spring Framework), AWS (EC2, S3)": "java;spring framework;aws;ec2;s3",
        "Languages: German - B2, Polish: mother tongue; IT Skills": "german;polish",
        "Tiling - expert, Grouting [less than 1 year], 3D printing": "tiling;grouting;3d printing",
        "Good Manufacturing Practice, java and pl/sql": "good manufacturing practice;java;pl/sql",
    }
    assert dict(zip(expected, skills(list(expected)), strict=True)) == expected


def test_brackets_define_a_name_either_way_round():
    cells = ["Manual Muscle Testing (MMT)", "MMT", "ROM (Range of Motion)", "range of motion"]
    assert skills(cells) == ["mmt", "mmt", "range of motion", "range of motion"]


def test_a_row_that_defines_initials_otherwise_keeps_its_own_meaning():
    cells = ["American Welding Society (AWS)", "AWS", "Amazon Web Services"]
    assert skills(cells) == ["american welding society", "aws", "aws"]


@pytest.mark.parametrize(
    ("initials", "beside", "expected"),
    [
        ("AR", "ledgers, invoices", "accounts receivable"),
        ("AR", "shaders, meshes", "augmented reality"),
        ("AR", "ledgers, meshes", "ar"),
        ("AR", "baking, icing", "ar"),
        ("NOC", "alarms, tickets", "network operations center"),
        ("NOC", "baking, icing", "noc"),
    ],
)
def test_the_skills_beside_an_abbreviation_settle_its_meaning(initials, beside, expected):
    others = [
        "accounts receivable, ledgers, invoices",
        "augmented reality, shaders, meshes",
        "network operations center, alarms, tickets",
    ]
    assert skills(3 * [f"{initials}, {beside}"] + 4 * others)[0].split(";")[0] == expected


def test_an_alias_met_in_prose_stands_in_the_mapping():
    result = cleaned(["Kubernetes", "For years we have run all of it on K8s"])
    assert result.table.skills[1] == "kubernetes"
    assert result.mapping.to_numpy().tolist() == [
        ["skill", "k8s", "kubernetes", 1, "alias, in prose"]
    ]


def test_the_users_dictionary_wins_over_our_lists():
    words = ["research", "training", "compliance", "management", "Python"]
    sentence = "I have done research, training, compliance, management and Python for years"
    table = pd.DataFrame(
        {"t": "", "s": ["", "IT skills, advanced Excel, Excel"], "about": [sentence, ""]}
    )
    dictionary = [*words, "IT skills", "Advanced Excel"]
    result = cddgen.profiles.clean(
        table, title="t", skills="s", text="about", dictionary=dictionary
    )
    assert result.table.skills.tolist() == [
        ";".join(words).lower(),
        "it skills;advanced excel;excel",
    ]


def test_a_user_adds_aliases_and_undoes_merges(tmp_path):
    (tmp_path / "skill_aliases.extra.txt").write_text("CPR, Reanimation\nLöten, soldering", "utf-8")
    cells = [
        "cardiopulmonary resuscitation",
        "reanimation",
        "löten",
        "soldering",
        "js",
        "javascript",
    ]
    undo = pd.DataFrame({"from": ["javascript"], "to": ["javascript"]})
    expected = ["reanimation", "reanimation", "löten", "löten", "js", "javascript"]
    assert skills(cells, word_lists=tmp_path, mapping=undo) == expected


def test_no_shipped_alias_is_sure_of_two_meanings():
    lexicon, lines = Lexicon(), collections.defaultdict(set)
    for names in read_word_lists(["skill_aliases"]).groups("skill_aliases"):
        for name in names:
            if not name.endswith("?"):
                lines[lexicon.loose_key(name)].add(names[0])
    assert {key: own for key, own in lines.items() if len(own) > 1} == {}


def test_an_entry_is_split_into_names_of_the_users_dictionary():
    cells = ["research and training"]
    assert skills(cells) == cells
    assert skills(cells, dictionary=["Research", "Training"]) == ["research;training"]
