import shutil

import pandas as pd
import pytest

from cddgen import UserError
from cddgen.titles.postings import read_postings
from cddgen.titles.taxonomy.columns import Columns
from cddgen.titles.taxonomy.groups import groups_at
from cddgen.titles.taxonomy.reading import read_taxonomy

ESCO_OCCUPATIONS = """conceptType,conceptUri,iscoGroup,preferredLabel,altLabels,description,code
Occupation,u:1,110,general,"admiral
marshal",Leads.,0110.1
Occupation,u:2,2512,coder,hacker | dev,,2512.4
"""
ESCO_GROUPS = """conceptType,conceptUri,code,preferredLabel,altLabels,description
ISCOGroup,http://example.com/isco/C011,11,Officers,,
ISCOGroup,http://example.com/isco/C0110,110,Officers,,
ISCOGroup,http://example.com/isco/C7,7,Craft workers,,Craft workers make things.
ISCOGroup,http://example.com/isco/C7512,7512,Bakers,,"Bakers not classified elsewhere.
Examples of the occupations classified here:
-  Pastry-cook
Some related occupations classified elsewhere:
-  Chef - 3434"
"""


@pytest.fixture
def esco(tmp_path):
    folder = tmp_path / "ESCO dataset - v1.2.0 - classification - en - csv"
    folder.mkdir()
    (folder / "occupations_en.csv").write_text(ESCO_OCCUPATIONS)
    (folder / "ISCOGroups_en.csv").write_text(ESCO_GROUPS)
    for other in ("researchOccupationsCollection_en.csv", "._occupations_en.csv", "skills_en.csv"):
        (folder / other).write_text("conceptUri,preferredLabel\n")
    return folder


def test_esco_as_it_is_downloaded(esco, tmp_path):
    archive = shutil.make_archive(tmp_path / "esco", "zip", esco)
    for source in (esco, archive, esco / "occupations_en.csv"):
        occupations, entries, _ = read_taxonomy(source)
        texts = [entry.text for entry in entries]
        assert texts == ["general", "coder", "admiral", "marshal", "hacker", "dev", "Leads."]
        assert occupations.codes == ["u:1", "u:2"]
        assert groups_at(occupations, "submajor") == ["01", "25"]
        assert "ESCO" in occupations.credit
    numbered = read_taxonomy(archive, columns=Columns(code="code")).occupations
    assert (numbered.codes, numbered.groups) == (["0110.1", "2512.4"], ["0110", "2512"])
    shutil.copy(esco / "occupations_en.csv", esco / "occupations_de.csv")
    with pytest.raises(UserError, match=r"occupations_de.csv, occupations_en.csv"):
        read_taxonomy(esco)


def test_isco_groups_are_known_by_their_narrowest_codes(esco):
    occupations, entries, _ = read_taxonomy(esco / "ISCOGroups_en.csv")
    assert entries == [
        ("0110", "main", "Officers"),
        ("7512", "main", "Bakers"),
        ("7512", "common", "Pastry-cook"),
        ("7512", "description", "Bakers not classified elsewhere."),
    ]
    assert groups_at(occupations, "major") == ["0", "7"]
    ilo = {"Level": [1, 4, 4], "ISCO 08 Code": ["7.0", "7512.0", "7126.0"], "Title EN": [*"abc"]}
    assert groups_at(read_taxonomy(pd.DataFrame(ilo)).occupations, "minor") == ["751", "712"]


def test_esco_after_pandas_and_a_spreadsheet(caplog):
    header = ["Concept Uri", "Isco Group", "Preferred Label", "alt_labels"]
    rows = [["u:1", "110.0", "general", "admiral"], ["u:2", "n/a", "coder", ""]]
    occupations, entries, _ = read_taxonomy(pd.DataFrame(rows, columns=header))
    assert (occupations.groups, entries[-1]) == (["0110", ""], ("u:1", "other", "admiral"))
    assert "not ISCO's: 1, such as 'n/a'" in caplog.text


def test_a_structure_of_soc_gives_its_detailed_codes():
    codes = ["15-0000", "15-1200", "15-1250", "15-1252", "15-1253", "29-1140"]
    table = pd.DataFrame({"SOC Group": "x", "SOC Code": codes, "SOC Title": [*"abcdef"]})
    occupations = read_taxonomy(table).occupations
    assert occupations.codes == ["15-1252", "15-1253", "29-1140"]
    assert groups_at(occupations, "major") == ["15-0000", "15-0000", "29-0000"]


def numbered_table(header):
    """Each cell names its column's number and its row."""
    rows = [[f"{column}{row}" for column in range(len(header))] for row in "ab"]
    return pd.DataFrame(rows, columns=header)


@pytest.mark.parametrize(
    ("header", "given", "code", "title"),
    [
        (["Title", "Code", "group title", "old code"], {}, 1, 0),
        (["SOC 2019 Code", "SOC 2019 Title"], {}, 0, 1),
        (["OCC_TITLE", "OCC_CODE", "wage"], {}, 1, 0),
        (["code", "occupation"], {}, 0, 1),
        (["code", "group title", "name"], {}, 0, 2),
        (["id", "Occupation Code", "Family Name", "Occupation Name"], {}, 1, 3),
        (["kldb", "Beruf"], {"code": "KldB", "title": "beruf"}, 0, 1),
        (["id", "title"], {"code": "id"}, 0, 1),
        (["2010 code", "2010 title", "2019 code", "2019 title"], {"code": "2019 code"}, 2, 3),
    ],
)
def test_the_columns_are_found_or_named(header, given, code, title):
    occupations = read_taxonomy(numbered_table(header), columns=Columns(**given)).occupations
    assert occupations.codes == [f"{code}a", f"{code}b"]
    assert occupations.names == [f"{title}a", f"{title}b"]


@pytest.mark.parametrize(
    "header",
    [
        ["kldb", "Beruf"],
        ["id", "soc", "title"],
        ["job id", "job title", "department code"],
        ["code", "short name", "long name"],
        ["2010 code", "2010 title", "2019 code", "2019 title"],
    ],
)
def test_columns_in_doubt_are_refused(header):
    with pytest.raises(UserError, match="--code-column and --title-column"):
        read_taxonomy(numbered_table(header))


def test_descriptions_and_groups_under_other_names():
    table = numbered_table(["code", "title", "SOC Definition", "family", "Job description"])
    with pytest.raises(UserError, match="--description-column"):
        read_taxonomy(table)
    named = read_taxonomy(table, columns=Columns(description="job description", group="family"))
    assert (named.entries[-1], named.occupations.groups) == (
        ("0b", "description", "4b"),
        ["3a", "3b"],
    )
    assert read_taxonomy(table.iloc[:, :4]).entries[-1] == ("0b", "description", "2b")
    postings = read_postings(numbered_table(["Job Description", "Job Title"]))
    assert postings == (["1a", "1b"], ["0a", "0b"])


@pytest.mark.parametrize(
    ("codes", "message"), [(["1", ""], "no code for 'b'"), (["1", "1"], "needs 2 to")]
)
def test_a_bad_taxonomy(codes, message):
    with pytest.raises(UserError, match=message):
        read_taxonomy(pd.DataFrame({"code": codes, "title": ["a", "b"]}))


def test_codes_without_a_title_are_counted(caplog):
    table = pd.DataFrame({"code": ["1", "2", "3", "1"], "title": ["a", "b", "", "c"]})
    assert read_taxonomy(table).entries == [
        ("1", "main", "a"),
        ("2", "main", "b"),
        ("1", "common", "c"),
    ]
    assert "no title: 1, such as '3'" in caplog.text
