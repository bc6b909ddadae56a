import functools
import http.server
import shutil
import threading

import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.profiles.dictionary import read_dictionary
from cddgen.titles.groups import groups_at
from cddgen.titles.taxonomy import Occupations, read_taxonomy

FILES = {
    "Occupation Data.txt": "Title\tDescription\n15-1252.00\tCoders\tWrite code. Excludes testers.\n"
    "29-1229.03\tUrologists\tTreat people.",
    "Alternate Titles.txt": 'Alternate Title\tShort Title\n15-1252.00\t"Dev" Person (DP)\tn/a',
    "Technology Skills.txt": "Example\n15-1252.00\tApache Spark",
}


@pytest.fixture
def database(tmp_path):
    folder = tmp_path / "db" / "db_text"
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(f"O*NET-SOC Code\t{text}\n")
    shutil.make_archive(tmp_path / "db", "zip", tmp_path / "db")
    return folder


def test_onet_as_a_folder_or_a_zip(database, tmp_path):
    taxonomy = read_taxonomy(database)
    assert taxonomy == read_taxonomy(tmp_path / "db.zip")
    own = [entry.text for entry in taxonomy.entries if entry.code == "15-1252.00"]
    assert own == ["Coders", '"Dev" Person', "DP", "Write code."]
    assert "CC BY 4.0" in taxonomy.occupations.credit
    for source in (database, database / "Technology Skills.txt"):
        assert read_dictionary(source) == ["apache spark"]


def test_onet_is_downloaded_once(database, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    monkeypatch.setenv("CDDGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("CDDGEN_ONET_URL", f"{root}/db/")
        with pytest.raises(UserError, match="other than a zip"):
            read_taxonomy("onet")
        monkeypatch.setenv("CDDGEN_ONET_URL", f"{root}/db.zip")
        first = read_taxonomy("onet")
        server.shutdown()
    assert read_taxonomy("onet") == first == read_taxonomy(database)
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(UserError, match=r"Cannot download .* zip file or folder"):
        read_taxonomy("onet")


def test_esco(tmp_path):
    text = "conceptUri;iscoGroup;preferredLabel;altLabels\n"
    text += 'u:1;110;general;"admiral\nmarshal"\nu:2;2512;coder;\n'
    (tmp_path / "esco.csv").write_text(text, "utf-16")
    occupations, entries = read_taxonomy(tmp_path / "esco.csv")
    assert [entry.text for entry in entries] == ["general", "coder", "admiral", "marshal"]
    assert groups_at(occupations, "submajor") == ["01", "25"]


def test_soc_levels():
    groups = ["15-1252", "29-1229", "47-2061"]
    occupations = Occupations(groups, groups, groups, "soc", "")
    assert groups_at(occupations, "broad") == ["15-1250", "29-1210", "47-2060"]
    assert groups_at(occupations, "minor") == ["15-1200", "29-1000", "47-2000"]
    assert groups_at(occupations, "major") == ["15-0000", "29-0000", "47-0000"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"code": ["1", ""], "title": ["a", "b"]}, "no code for 'b'"),
        ({"code": ["1", "1"], "title": ["a", "b"]}, "needs 2 to"),
        ({"id": ["1"], "title": ["a"]}, "Unknown column 'code'"),
    ],
)
def test_a_bad_taxonomy(table, message):
    with pytest.raises(UserError, match=message):
        read_taxonomy(pd.DataFrame(table))


def test_a_crosswalk_shows_where_one_code_becomes_several():
    old, new = (
        ["15-1132.00", "15-1132.00", "15-1199.01"],
        ["15-1252.00", "15-1253.00", "15-1253.00"],
    )
    walk = pd.DataFrame({"Old code": old, "Old title": "x", "New code": new})
    data = pd.DataFrame({"soc": ["15-1132.00", "15-1199", "", "99"]})
    got = cddgen.titles.convert(data, "soc", walk)
    assert got.converted_codes.tolist() == ["15-1252.00;15-1253.00", "15-1253.00", "", ""]
    assert got.converted_count.tolist() == [2, 1, 0, 0]
    back = cddgen.titles.convert(walk, "new code", walk, source="new code")
    assert back.converted_count.tolist() == [1, 2, 2]
