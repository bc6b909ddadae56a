import bz2
import gzip
import json
import lzma

import openpyxl
import pandas as pd
import pytest

from cddgen import UserError
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from tests.helpers import named

CLEAN = 'job,skills\nchef,"crème brûlée;NA"\nspy,"007;null;C#"\nchef,NA\n'
SETS = [{"crème brûlée", "NA"}, {"007", "null", "C#"}, {"NA"}]
JOBS = ["chef", "spy", "chef"]
BY_NAME = ReadOptions(items="skills", labels=["job"])


def read(tmp_path, content, reading=BY_NAME, name="data.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sets(path, reading)


AS_SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("è", "e\u0300"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "excel hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Staff, 2026\n\n" + CLEAN,
    "title named like a column": "Skills\n" + CLEAN,
    "empty rows": CLEAN.replace("\nspy", "\n\n   \n,\nspy") + ",\n\n",
    "header case and padding": CLEAN.replace("job,skills", " JOB , Skills "),
    "spaces": CLEAN.replace(",", ", ").replace(";", "; "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "comma lists": CLEAN.replace(";", ","),
    "bar lists": CLEAN.replace(";", "|"),
    "python lists": pd.DataFrame({"job": JOBS, "skills": map(sorted, SETS)}).to_csv(),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, how):
    records = read(tmp_path, AS_SAVED[how])
    assert named(records) == SETS
    assert [cell.strip() for cell in records.table[records.layout.labels[0]]] == JOBS


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed_text(tmp_path, suffix, module):
    assert named(read(tmp_path, module.compress(CLEAN.encode()), name=f"a.CSV.{suffix}")) == SETS


def test_files_from_other_writers(tmp_path):
    table = pd.DataFrame({"job": JOBS, "skills": [sorted(own) for own in SETS]})
    table.to_parquet(tmp_path / "a.parquet")
    table.to_json(tmp_path / "columns.json")
    table.to_json(tmp_path / "records.json", orient="records")
    table.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    (tmp_path / "wrapped.json").write_text(json.dumps({"n": 3, "data": table.to_dict("records")}))
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Staff"], [], ["job", "skills"], *zip(JOBS, map(";".join, SETS), strict=True)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    for path in tmp_path.iterdir():
        assert named(read_sets(path, BY_NAME)) == SETS, path.name


ABC = [{"a", "b"}, {"b"}, {"a", "b", "c"}]
LAYOUTS = [
    ("list", "items\na;b\nb\na;b;c\n", ReadOptions()),
    ("list", "items\na,b\nb\na,b,c\n", ReadOptions()),
    ("list", "n,x\n1,a;b\n2,b\n3,a;b;c\n", ReadOptions(items="x", id="n")),
    ("list", "p,a b\nq,b\np,a b c\n", ReadOptions(items="2", header=False, separator=" ")),
    ("long", "n,x\n9,a\n2,b\n9,b\n5,c\n5,a\n5,b\n5,b\n", ReadOptions(items="x", id="n")),
    ("wide", "a,b,c\n1,1,0\n0,1,0\n1,1,1\n", ReadOptions()),
    (
        "wide",
        "Shop\n\n;a;b;c\n0;True;True;False\n1;False;True;False\n2;True;True;True\n",
        ReadOptions(),
    ),
    ("wide", "n,a,b,c\np,x,x,\nq,,x,\nr,x,x,x\n", ReadOptions(id="n")),
    ("baskets", "a,b\nb\na,b,c\n", ReadOptions()),
    ("baskets", "a,b,\nb,,\na,b,c\n", ReadOptions()),
    ("baskets", "a\tb\nb\n\na\tb\tc\n", ReadOptions()),
    ("baskets", "a b\nb\na b c\n", ReadOptions(layout="baskets", separator=" ")),
    ("baskets", "7,a,b\n8,b\n9,a,b,c\n", ReadOptions(id="1", header=False)),
    ("baskets", "Item 1,Item 2,Item 3\na,b,\nb,,\na,b,c\n", ReadOptions(layout="baskets")),
]


@pytest.mark.parametrize(("kind", "text", "reading"), LAYOUTS)
def test_layouts(tmp_path, kind, text, reading):
    records = read(tmp_path, text, reading)
    assert (records.layout.kind, named(records)) == (kind, ABC)
    assert named(read_like(tmp_path / "data.csv", records.layout)) == ABC


def test_a_comma_in_a_name_is_not_taken_for_the_separator(tmp_path):
    text = 'items\n"Li, A;Wu, B"\n"Wu, B;Oz, C"\n"Oz, C;Li, A"\n"Wu, B;Li, A"\n'
    assert read(tmp_path, text, ReadOptions()).names == ["Li, A", "Oz, C", "Wu, B"]


def test_a_label_on_one_row_of_a_long_table_serves_its_whole_set(tmp_path):
    records = read(
        tmp_path, "n,y,x\n1,p,a\n1,,b\n2,,a\n", ReadOptions(items="x", id="n", labels=["y"])
    )
    assert records.table["y"].tolist() == ["p", ""]


MISTAKES = [
    ("", BY_NAME, "is empty"),
    ("\n \n", BY_NAME, "is empty"),
    ("job,skills\n", BY_NAME, "no rows"),
    (CLEAN, ReadOptions(items="skils"), "Unknown column 'skils'. Choose from: 'skills', 'job'"),
    (CLEAN, ReadOptions(), "--items"),
    (CLEAN, ReadOptions(items="skills", labels=["skills"]), "only one of"),
    ("job,skills,skills\na,b,c\n", BY_NAME, "More than one column"),
    ("job,skills\nchef,a,b\n", BY_NAME, "Row 2 .* has 3 cells"),
    ('job,skills\nchef,"a;b\nspy,c\nspy,d\n', BY_NAME, "quotes on line 2"),
    ("a,b\n1,0\n0,1\n1,2\n1,1\n", ReadOptions(), "'b' holds '2' in data row 3"),
    ("n,y,x\n1,p,a\n1,q,b\n", ReadOptions(items="x", id="n", labels=["y"]), "two values of 'y'"),
    ("n,x\n1,a\n1,b\n,c\n", ReadOptions(items="x", id="n"), "row 3 has no 'n'"),
    ('items\n"a;b,c"\n"d;e,f"\n', ReadOptions(), "--separator"),
    (bytes(range(256)) * 8, BY_NAME, "--encoding"),
]


@pytest.mark.parametrize(("text", "reading", "message"), MISTAKES)
def test_a_mistake_names_its_cause(tmp_path, text, reading, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text, reading)


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.json", "a.csv.gz"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(UserError, match=f"Cannot read .*{name}"):
        read(tmp_path, "not that", name=name)


def test_another_encoding_can_be_named(tmp_path):
    text = "items\nхлеб;молоко\nхлеб\n".encode("cp1251")
    assert read(tmp_path, text, ReadOptions(encoding="cp1251")).names == ["молоко", "хлеб"]


@pytest.mark.parametrize("text", ["a,b\n1e0,0\n1.00,1.0E+00\n", "# Exported: today\na\na,b\n"])
def test_exponents_and_comment_lines(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert named(read_sets(tmp_path / "a.csv", ReadOptions())) == [{"a"}, {"a", "b"}]
