import json
import re
from pathlib import Path

import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.profiles.extraction import Extractor
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.settings import CleaningSettings, PaperSettings, ReadingSettings
from experiments.made_up import jobs as made_up_jobs
from experiments.made_up import skills as made_up
from tests.helpers import item_sets

COMMON = ["jQuery, C, Java, SQL, MySQL, Excel, Go, R, TCP/IP, HTML, machine learning"] * 30
RAW = made_up_jobs.raw_profiles(600)
COLUMNS = {"title": "job title", "skills": "key skills"}


def cleaned(cells, **options):
    table = pd.DataFrame({"t": "Developer", "s": [*cells, *COMMON]})
    return cddgen.profiles.clean(table, title="t", skills="s", **options)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("JQuery; j query | jquerry", "jquery"),
        ("C, C++, C#, JavaScript, NoSQL, MSSQL, HTML5", "c;c++;c#;javascript;nosql;mssql;html"),
        ("• Java (SQL)\n• Machine-Learning.", "java;sql;machine learning"),
        ("Java/SQL, tcp / ip", "java;sql;tcp/ip"),
        ("<ul><li><b>R&amp;D</b></li><li>M&A;scan&copy</li></ul>", "r&d;m&a;scan&copy"),
        ("SEE BELOW", ""),
        ("Please refer to the job description, n/a, 5+ years", ""),
        ("Basic knowledge of Java, HTML and MySQL (Less than 1 year)", "java;html;mysql"),
    ],
)
def test_a_skills_field(cell, expected):
    assert cleaned([cell]).table.skills[0] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I go the extra mile and excel at teamwork.", []),
        ("Go above and beyond in R&D, as the go-to person.", []),
        ("I excel in Java and go to SQL meetups.", ["java", "sql"]),
        ("Thanks to John R. Smith", []),
        ("Built services in Go and models in R.", ["go", "r"]),
        ("experience with excel, r and sql", ["excel", "r", "sql"]),
        ("Excel and SQL are required", ["excel", "sql"]),
        ("Used JavaScript, C++ and SQL Server daily", ["c++", "sql server"]),
    ],
)
def test_ordinary_words_are_not_skills(sentence, expected):
    names = ["go", "r", "excel", "java", "sql", "sql server", "c", "c++"]
    extractor = Extractor({name: name for name in names}, Lexicon(), ReadingSettings())
    assert extractor.find(sentence) == expected


def test_made_up_profiles_come_back_as_they_were_made(title_model):
    result = cddgen.profiles.clean(RAW, **COLUMNS, text="about", titles=title_model)
    truth, table = made_up.profiles(600), result.table
    assert table[list(RAW)].equals(RAW)
    assert (table.profession == truth.label).mean() > 0.85
    same = [a == b for a, b in zip(item_sets(table, "skills"), item_sets(truth), strict=True)]
    assert sum(same) > 0.85 * 600
    assert sum(result.summary.values()) == 600
    assert result.summary["without skills: the field is empty"] == (RAW["Key skills"] == "").sum()
    is_elsewhere = RAW["Key skills"] == "SEE BELOW"
    assert set(result.outcomes[is_elsewhere]) == {"rescued from prose"}
    coded = title_model.normalize(table, "job title", context="skills", min_confidence=0.05)
    assert table.profession_confidence.tolist() == pytest.approx(
        coded.confidence_1.tolist(), abs=1e-3, nan_ok=True
    )


def test_plain_variants_of_a_title_are_merged():
    titles = ["Sr. Java Developer", "java developer", "Java Developers - Paris", "Java Developr"]
    table = pd.DataFrame({"t": [*titles, "JavaScript Developer", "N/A"], "s": "x"})
    got = cddgen.profiles.clean(table, title="t", skills="s").table.profession.tolist()
    assert got == ["java developer"] * 4 + ["JavaScript Developer", ""]


def test_a_dictionary_adds_to_the_files_own_lists():
    cell = ["I have worked with Kubernetes for some time"]
    assert cleaned(cell).table.skills[0] == ""
    assert cleaned(cell, dictionary=["Kubernetes"]).table.skills[0] == "kubernetes"


def test_a_word_model_vetoes_a_merge_of_two_real_words(tmp_path):
    (tmp_path / "v.txt").write_text("cleaning 1 0\nclearing 0 1\n")
    words = cddgen.words.train(vectors=tmp_path / "v.txt", preset="skipgram")
    cells = ["cleaning, clearring", *["clearing"] * 30]
    assert cleaned(cells).table.skills[0] == "clearing"
    assert cleaned(cells, words=words).table.skills[0] == "cleaning;clearing"


def test_edits_win_and_are_never_lost(cli, tmp_path):
    source, out, mapping = (tmp_path / name for name in ("a.csv", "b.csv", "b.mapping.csv"))
    cells = ["jquerry, j query, Excel, =cmd", *COMMON]
    pd.DataFrame({"title": "Sr Coder", "skills": cells}).to_csv(source, index=False)
    command = ["profiles", "clean", source, "--title", "title", "--skills", "skills", "--out", out]
    assert "31 parsed as a list" in cli(*command)[2]
    assert list(pd.read_csv(out)) == [
        "title",
        "skills_raw",
        "profession",
        "skills",
        "profession_confidence",
    ]
    edited = mapping.read_text().replace("jquerry,jquery", "jquerry,jquerry")
    edited += "skill,jQuery,JQ\nskill,excel,\ntitle,sr coder,Coder\n"
    mapping.write_text(edited)
    cli(*command, "--mapping", mapping)
    assert pd.read_csv(out).iloc[0, 2:4].tolist() == ["Coder", "jquerry;JQ;cmd"]
    assert mapping.read_text() == edited
    cli(*command)
    assert (tmp_path / "b.mapping.1.csv").read_text() == edited
    assert "is an input" in cli(*command[:-1], source)[2]


def test_json_resumes_in_a_file_or_a_folder(tmp_path):
    resume = {
        "basics": {"label": "Coder", "location": {"region": "Porto"}},
        "work": [
            {"position": "Tester", "summary": "I wrote Python there."},
            {"position": "Intern"},
        ],
        "skills": [{"name": "Web", "level": "Master", "keywords": ["HTML", "Python"]}],
    }
    (tmp_path / "one.json").write_text(json.dumps(resume))
    (tmp_path / "two.jsonl").write_text(f"{json.dumps(resume)}\n{{}}\n")
    for source in (tmp_path / "one.json", tmp_path / "two.jsonl", tmp_path):
        options = {
            "title": "work.0.position",
            "skills": "skills[].keywords",
            "text": "work.summary",
        }
        cddgen.profiles.clean(source, **options, out=tmp_path / "out.csv")
        row = pd.read_csv(tmp_path / "out.csv").iloc[0]
        assert (row.profession, row.skills) == ("Tester", "html;python")
        assert (row["basics.location.region"], json.loads(row.work)) == ("Porto", resume["work"])
    whole = cddgen.profiles.clean([resume], title="basics.label", skills="skills").table
    assert whole.skills[0] == "web;html;python"
    with pytest.raises(UserError, match=r"No profile has anything at 'skills\.keyword'"):
        cddgen.profiles.clean([resume], title="basics.label", skills="skills.keyword")


def test_the_papers_rule_drops_rows_and_says_so():
    result = cleaned(["", "Java, J Query", "Java, sixteen letters!"], preset="paper")
    assert result.table.skills.tolist() == ["java;j query"]
    assert result.summary == {
        "dropped: a skill over 15 characters": 31,
        "dropped: no skills": 1,
        "parsed as a list": 1,
    }


def test_several_titles_and_skills(cli, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,x,y\nNurse,Cook,triage,cpr\n,Baker,,icing\n")
    flags = ["--title", "a", "--title", "b", "--skills", "x", "--skills", "y"]
    cli("profiles", "clean", tmp_path / "a.csv", *flags, "--out", tmp_path / "b.csv")
    table = pd.read_csv(tmp_path / "b.csv")
    assert table.profession.tolist() == ["Nurse", "Baker"]
    assert table.skills.tolist() == ["triage;cpr", "icing"]


def test_settings_and_word_lists_change_the_rules(tmp_path):
    cell = ["jquerry, siehe unten"]
    assert cleaned(cell).table.skills[0] == "jquery;siehe unten"
    assert cleaned(cell, settings={"typo_ratio": "31"}).table.skills[0] == "jquerry;siehe unten"
    (tmp_path / "skill_filler.extra.txt").write_text("siehe *")
    assert cleaned(cell, word_lists=tmp_path).table.skills[0] == "jquery"
    with pytest.raises(UserError, match="Unknown config field 'typo_ratio'"):
        cleaned(cell, preset="paper", settings={"typo_ratio": 5})


def test_a_mapping_passed_back_unchanged_changes_nothing():
    cells = ["Advanced Excel, JS", "JavaScript, Java 8", "I have long used ECMAScript, and Java 8"]
    first = cleaned(cells)
    again = cleaned(cells, mapping=first.mapping)
    assert first.table.skills[:3].tolist() == ["excel;js", "js;java", "js;java"]
    assert again.table.equals(first.table)


def test_rows_with_too_few_skills_can_be_left_out():
    result = cleaned(["", "SEE BELOW", "Java"], min_skills=2)
    assert result.table.index[0] == 3
    assert result.outcomes[:3].tolist() == [
        "dropped without skills: the field is empty",
        "dropped without skills: only filler or dropped entries",
        "dropped with fewer than 2 skills",
    ]


@pytest.mark.parametrize("run", [" ", ".", "-.", "-", "1"])
def test_a_long_run_of_one_thing_is_read_through(run):
    """If any rule went back over the run, this would take minutes."""
    filler = run * (200_000 // len(run))
    table = pd.DataFrame({"t": [f"Cook{filler}x"], "s": f"SQL, x{filler}x, 1{filler}1, Java"})
    about = f"I use SQL{filler}, and also Kubernetes."
    result = cddgen.profiles.clean(
        table.assign(about=about),
        title="t",
        skills="s",
        text="about",
        dictionary=["Kubernetes", "Go"],
    )
    assert "kubernetes" in result.table.skills[0].split(";")


def profile_of(resume, **paths):
    row = cddgen.profiles.clean([resume], **{"title": "t", "skills": "s"} | paths).table.iloc[0]
    return row.profession, row.skills


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        ([{"name": "Languages", "keywords": ["Python (advanced)", "C/C++"]}], "python;c;c++"),
        (
            [{"keywords": [{"skill": "HTML", "level": "4/5"}, {"skill": "CSS", "id": 7}]}],
            "html;css",
        ),
        ({"Triage": "Expert", "CPR": 4, "Suturing": False}, "triage;cpr"),
        ({"Clinical": ["Triage"], "Other": "CPR"}, "triage;cpr"),
        ('[{"name": "Welding", "level": "Ninja"}]', "welding"),
        ("['Welding' 'Rigging']", "welding;rigging"),
        ("[{'name': 'Welding', 'level': 'Ninja'}]", "welding"),
        ("[[Welding], Rigging, ...]", "welding;rigging"),
    ],
)
def test_skills_in_objects(skills, expected):
    assert profile_of({"t": "", "s": skills})[1] == expected


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ([{"startDate": "2015-01", "endDate": "2017-01"}, {"startDate": "2020-01"}], "Cook"),
        ([{"start": "May 2019", "end": "Present"}, {"start": "2020", "end": "2021"}], "Porter"),
        ([{"end_date": "02/2020"}, {"end_date": "2020-11-30"}], "Cook"),
        ([{}, {"startDate": "2020"}], "Porter"),
    ],
)
def test_the_latest_job_gives_the_title(dates, expected):
    work = [own | {"position": job} for own, job in zip(dates, ["Porter", "Cook"], strict=True)]
    resume = {"t": "N/A", "work": work, "s": ""}
    assert profile_of(resume, title=["t", "work.position"])[0] == expected
    assert profile_of(resume, title="work.0.position")[0] == "Porter"


def test_the_manual_gives_every_settings_default():
    page = (Path(__file__).parents[2] / "docs/profiles.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", page, re.MULTILINE)
    defaults = vars(CleaningSettings()) | vars(PaperSettings())
    assert {name: float(value) for name, value in documented} == defaults
