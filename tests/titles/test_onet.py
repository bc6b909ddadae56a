import functools
import http.server
import logging
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest

from cddgen import UserError
from cddgen.titles.corrections import read_corrections
from cddgen.titles.taxonomy.columns import Columns
from cddgen.titles.taxonomy.groups import groups_at
from cddgen.titles.taxonomy.onet import software_skills
from cddgen.titles.taxonomy.reading import read_taxonomy
from cddgen.titles.taxonomy.taxonomy import Occupations

CODER, DOCTOR = "15-1252.00", "29-1229.03"
OLD = {
    "Occupation Data": [
        ["Title", "Description"],
        [CODER, "Coders, All Other", "Write code. Excludes testers."],
        [DOCTOR, "Urologists", "Treat people."],
    ],
    "Alternate Titles": [
        ["Alternate Title", "Short Title"],
        [CODER, '"Dev" Person (DP)', "n/a"],
        [DOCTOR, "Medical Doctor", "MD"],
    ],
    "Sample of Reported Titles": [["Reported Job Title"], [CODER, "Programmer"]],
    "Task Statements": [["Task ID", "Task"], [DOCTOR, "7", "Examine patients."]],
    "Technology Skills": [["Example"], [CODER, "Apache Spark"]],
}
RENAMED = {
    "Alternate Titles": "Job Titles",
    "Alternate Title": "Job Title",
    "Technology Skills": "Software Skills",
    "Example": "Workplace Example",
}
ENTRIES = [
    (CODER, "main", "Coders, All Other"),
    (DOCTOR, "main", "Urologists"),
    (CODER, "common", "Programmer"),
    (CODER, "other", '"Dev" Person'),
    (CODER, "other", "DP"),
    (DOCTOR, "other", "Medical Doctor"),
    (DOCTOR, "other", "MD"),
    (CODER, "description", "Write code."),
    (DOCTOR, "description", "Treat people."),
    (DOCTOR, "task", "Examine patients."),
]


def write_database(folder, renamed=None, file_type="txt"):
    renamed = renamed or {}
    folder.mkdir(parents=True)
    for name, (header, *rows) in OLD.items():
        name = renamed.get(name, name)
        header = ["O*NET-SOC Code", *(renamed.get(column, column) for column in header)]
        if file_type == "txt":  # These have tabs, and no quoting.
            lines = ("\t".join(row) + "\r\n" for row in [header, *rows])
            (folder / f"{name}.txt").write_bytes("".join(lines).encode())
        elif file_type == "csv":
            path = folder / f"{name.lower().replace(' ', '_')}.csv"
            pd.DataFrame(rows, columns=header).to_csv(path, index=False)
        else:
            pd.DataFrame(rows, columns=header).to_excel(folder / f"{name}.xlsx", index=False)
    return folder


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name))


@pytest.mark.parametrize(
    ("renamed", "file_type"), [({}, "txt"), (RENAMED, "txt"), (RENAMED, "csv"), ({}, "xlsx")]
)
def test_every_release_and_format_gives_the_same(tmp_path, renamed, file_type):
    folder = write_database(tmp_path / "db", renamed, file_type)
    for source in (folder, tmp_path, zipped(folder)):
        occupations, entries, _ = read_taxonomy(source)
        assert entries == ENTRIES
        assert occupations.groups == ["15-1252", "29-1229"]
        assert "CC BY 4.0" in occupations.credit
        assert software_skills(source) == ["Apache Spark"]
    assert software_skills(next(folder.glob("*kills.*"))) == ["Apache Spark"]
    assert software_skills(tmp_path / "my_skills.txt") is None


def test_a_database_that_lacks_a_file(tmp_path, caplog):
    folder = write_database(tmp_path / "db")
    (folder / "Task Statements.txt").unlink()
    with caplog.at_level(logging.WARNING):
        assert read_taxonomy(folder).summary() == "2 occupations, with 7 names and 2 sentences"
    assert "no file 'Task Statements'" in caplog.text

    (folder / "Alternate Titles.txt").write_text(f"O*NET-SOC Code\tLay Title\n{CODER}\tDev\n")
    with pytest.raises(UserError, match="no column 'Job Title' or 'Alternate Title'"):
        read_taxonomy(folder)
    (folder / "Alternate Titles.txt").unlink()
    with pytest.raises(UserError, match=r"no file 'Job Titles' .* give the file 'Occupation Data"):
        read_taxonomy(folder)
    alone = read_taxonomy(folder / "Occupation Data.txt")
    assert alone.entries == [entry for entry in ENTRIES if entry[1] in ("main", "description")]
    assert groups_at(alone.occupations, "major") == ["15-0000", "29-0000"]


def test_what_is_not_one_database_is_refused(tmp_path):
    with pytest.raises(UserError, match="has neither"):
        read_taxonomy(tmp_path)
    folder = write_database(tmp_path / "old")
    with pytest.raises(UserError, match="takes no option"):
        read_taxonomy(folder, columns=Columns(title="Title"))
    write_database(tmp_path / "new", RENAMED)
    with pytest.raises(UserError, match=r"several .* new/Occupation Data.txt, old/"):
        read_taxonomy(tmp_path)
    archive = zipped(folder)
    whole = archive.read_bytes()
    middle = whole.index(b"Occupation Data.txt") + 30
    for damaged in (whole[:100], whole[:middle] + bytes(20) + whole[middle + 20 :]):
        archive.write_bytes(damaged)
        with pytest.raises(UserError, match="Cannot read"):
            read_taxonomy(archive)


def test_onet_is_downloaded_once(tmp_path, monkeypatch):
    zipped(write_database(tmp_path / "db"))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    monkeypatch.setenv("CDDGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("CDDGEN_ONET_URL", f"{root}/db/")
        with pytest.raises(UserError, match="other than a zip"):
            read_taxonomy("onet")
        monkeypatch.setenv("CDDGEN_ONET_URL", f"{root}/db.zip")
        assert read_taxonomy("onet").entries == ENTRIES
        server.shutdown()
    assert read_taxonomy("onet").entries == ENTRIES
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(UserError, match=r"Cannot download .* zip file or folder"):
        read_taxonomy("onet")


def test_soc_levels():
    groups = ["15-1252", "29-1229", "47-2061"]
    occupations = Occupations(groups, groups, groups, "soc", "")
    assert groups_at(occupations, "broad") == ["15-1250", "29-1210", "47-2060"]
    assert groups_at(occupations, "minor") == ["15-1200", "29-1000", "47-2000"]
    assert groups_at(occupations, "major") == ["15-0000", "29-0000", "47-0000"]


def test_a_correction_may_write_a_soc_code_in_any_way():
    occupations = Occupations([CODER, DOCTOR], ["a", "b"], ["", ""], "soc", "")
    table = pd.DataFrame({"title": [*"xyz"], "code": ["15-1252", "151252", "29122903"]})
    assert read_corrections(table, occupations) == {"x": CODER, "y": CODER, "z": DOCTOR}
