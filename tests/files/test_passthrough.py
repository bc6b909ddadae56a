"""What passes through comes back the same, between any two formats."""

import csv
import datetime as dt
import decimal
import io
import json
import math
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from cddgen import UserError
from cddgen.files import passthrough
from cddgen.files.cells import values_of
from cddgen.files.passthrough import table_parts, texts, whole_table, with_columns
from cddgen.files.table_writer import write_tables

ZONE = dt.timezone(dt.timedelta(hours=5, minutes=30))
TRICKY = ["007", "NA", "=1+1", "'=x", "'-5", "-5", " a ", 'a "b", c', "x\r\ny", "x\ry", "1e3", "名"]
TEXTS = st.sampled_from(TRICKY)
INTEGERS = st.sampled_from([0, -7, 2**53 + 1, 1234567890123456789])
FLOATS = st.sampled_from([0.1 + 0.2, 1e-300, -2.5, math.inf, -math.inf])
MOMENTS = st.datetimes(dt.datetime(1850, 1, 1), dt.datetime(2100, 1, 1))
IN_JSON = {
    "text": TEXTS,
    "integer": INTEGERS,
    "float": FLOATS,
    "flag": st.booleans(),
    "list": st.lists(TEXTS, max_size=2),
}
IN_PARQUET = IN_JSON | {
    "date": MOMENTS.map(dt.datetime.date),
    "moment": MOMENTS,
    "second": MOMENTS.map(lambda moment: moment.replace(microsecond=0, second=1)),
    "zoned": MOMENTS.map(lambda moment: moment.replace(tzinfo=ZONE)),
    "decimal": st.sampled_from(["12.30", "1234567890123456789.01"]).map(decimal.Decimal),
}
OBJECTS = st.dictionaries(st.sampled_from("ab"), INTEGERS | TEXTS)
ONLY_JSON = {"mixed": st.one_of(*IN_JSON.values(), st.just(10**30)), "object": OBJECTS}


def rows_of(columns):
    cells = {name: values | st.none() for name, values in columns.items()}
    return st.lists(
        st.fixed_dictionaries({"title": st.just("cook")} | cells), min_size=1, max_size=4
    )


def passed_through(source, target):
    parts = (
        with_columns(part, pd.DataFrame({"n": range(len(part))}))
        for part in table_parts(source, ["title"])
    )
    write_tables(parts, target)
    return target


def strict_json(text):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    def number(digits):
        return float(digits) if len(digits) < 21 else decimal.Decimal(digits)

    return json.loads(text, parse_constant=refuse, parse_float=number)


def read_independently(path):
    """With each format's usual library, and none of cddgen."""
    if path.suffix == ".parquet":
        table = parquet.read_table(path)
        as_json = [field.name for field in table.schema if field.type == pa.json_()]
        rows = table.to_pylist()
        return [row | {name: strict_json(row[name] or "null") for name in as_json} for row in rows]
    if path.suffix == ".jsonl":
        return [strict_json(line) for line in path.read_text("utf-8").split("\n") if line]
    if path.suffix == ".xlsx":
        names, *rows = openpyxl.load_workbook(path).active.values
        unescape = openpyxl.utils.escape.unescape
        rows = [[unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        return [dict(zip(names, row, strict=True)) for row in rows]
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def spells(found, value, suffix):
    """Whether a cell is `value`, or spells all of it in a format that lacks its type."""
    if value is None or (suffix == ".csv" and found == ""):
        return value is None and found in (None, "")
    if isinstance(value, str):
        protected = suffix == ".csv" and value in ("=1+1", "'=x")
        return found == "'" * protected + value
    if not isinstance(found, str):
        if type(value) is dt.date and suffix == ".xlsx":
            value = dt.datetime.combine(value, dt.time())
        if isinstance(value, decimal.Decimal):
            found = decimal.Decimal(str(found))
        same_zone = getattr(found, "tzinfo", None) is None or found.utcoffset() == value.utcoffset()
        return found == value and isinstance(found, bool) == isinstance(value, bool) and same_zone
    if suffix == ".parquet" or (suffix == ".jsonl" and not isinstance(value, dt.date)):
        return False
    if isinstance(value, dt.date):
        return found == value.isoformat()
    if isinstance(value, list | dict):
        return json.loads(found) == value
    fits_excel = isinstance(value, int | float) and abs(value) < 1e15
    return found == str(value) and not (suffix == ".xlsx" and fits_excel)


def assert_all_formats_keep(rows, source):
    for suffix in (".csv", ".jsonl", ".parquet", ".xlsx"):
        back = read_independently(passed_through(source, source.with_name("out" + suffix)))
        assert len(back) == len(rows)
        for found, row in zip(back, rows, strict=True):
            wrong = {
                name: found[name] for name in row if not spells(found[name], row[name], suffix)
            }
            assert not wrong, (suffix, {name: row[name] for name in wrong})


@pytest.fixture(autouse=True, scope="module")
def small_parts():
    """So that a column's first part does not show all its types."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passthrough, "PART_ROWS", 2)
        yield


@settings(max_examples=15)
@given(rows_of(IN_PARQUET))
def test_from_parquet(rows):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.parquet")
        parquet.write_table(pa.Table.from_pylist(rows), source)
        assert_all_formats_keep(rows, source)
        written = parquet.read_schema(source.with_name("out.parquet"))
        assert written.types[:-1] == parquet.read_schema(source).types


@settings(max_examples=15)
@given(rows_of(IN_JSON | ONLY_JSON))
def test_from_json_and_back_from_parquet(rows):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        source.write_text("\n".join(map(json.dumps, rows)))
        assert_all_formats_keep(rows, source)
        back = passed_through(source.with_name("out.parquet"), source.with_name("back.jsonl"))
        assert [{name: row[name] for name in rows[0]} for row in read_independently(back)] == rows


@settings(max_examples=10)
@given(rows_of({"a": TEXTS, "b": TEXTS}))
def test_from_csv(rows):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.csv")
        write_tables([pd.DataFrame(rows)], source)
        back = read_independently(passed_through(source, Path(folder, "out.jsonl")))
        assert [[row["a"], row["b"]] for row in back] == [
            [r["a"] or "", r["b"] or ""] for r in rows
        ]


def test_from_excel(tmp_path):
    rows = [
        {
            "title": "cook",
            "zip": "007",
            "n_": 5,
            "pay": 2.5,
            "ok": True,
            "day": dt.date(2024, 2, 29),
        },
        {"title": "spy", "zip": 8, "n_": None, "pay": 3, "ok": False, "day": None},
    ]
    book = openpyxl.Workbook()
    for row in [["Staff"], [], list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    assert_all_formats_keep(rows, tmp_path / "in.xlsx")


def test_dates_beside_times_keep_both(tmp_path):
    moments = [dt.date(2024, 1, 1), dt.datetime(2024, 1, 2, 8, 30)]
    write_tables([pd.DataFrame({"title": "cook", "at": moments})], tmp_path / "in.xlsx")
    back = read_independently(passed_through(tmp_path / "in.xlsx", tmp_path / "out.parquet"))
    assert [row["at"] for row in back] == [dt.datetime(2024, 1, 1), moments[1]]


def test_a_categorical_column_is_no_formula(tmp_path):
    parquet.write_table(
        pa.table({"title": pa.array(["=A1"]).dictionary_encode()}), tmp_path / "a.pq"
    )
    for source in (tmp_path / "a.pq", pd.DataFrame({"title": pd.Categorical(["=A1"])})):
        assert passed_through(source, tmp_path / "a.csv").read_text() == "title,n\n'=A1,0\n"


READ_AS = {
    "a quote that starts a cell": (b'title\tpay\n"Big" cook\t1\nspy\t2\n', ['"Big" cook', "spy"]),
    "a quote that is never closed": (b'title\tpay\n"Big\t1\n5" disk\t2\n', ['"Big', '5" disk']),
    "quoted words in a csv": (b'title,pay\n"Big" cook,1\n"a, b",2\n', ['"Big" cook', "a, b"]),
    "backslashes": (b'title,pay\n"a \\"b\\", c",1\n', ['a "b", c']),
    "padding after a quote": (b'title,pay\n"a, b"  ,1\n', ["a, b"]),
    "single quotes": (b"'title','pay'\n'a, b','1'\n'c','2'\n", ["a, b", "c"]),
    "a lone column": (
        b"title\nManager, Sales\n\ncook; chef\n\n",
        ["Manager, Sales", "", "cook; chef"],
    ),
    "one Chinese title": ("title\n软件\n".encode() + b"cook\n" * 99, ["软件", *["cook"] * 99]),
    "a stray byte": (
        "title\nBäcker\n".encode() + b"caf\xe9\n" + "厨师\n".encode(),
        ["Bäcker", "café", "厨师"],
    ),
    "windows-1252": ("title\n“Conceição” – €€€€\n".encode("cp1252"), ["“Conceição” – €€€€"]),
    "utf-16 without a mark": ("title\nBäcker\n".encode("utf-16-be"), ["Bäcker"]),
    "spaces that are data": (b"n,title\n1, cook\n", [" cook"]),
    "spaces that are style": (b'n, title\n1, "a, b"\n', ["a, b"]),
    "a NUL": (b'Title,x\n"a, b\0",1\n', ["a, b\0"]),
    "json": (b'{"title": "cook \\ud83d"}\n{"title": "\\ud83d\\ude00"}\n', ["cook \ufffd", "😀"]),
}


@pytest.mark.parametrize("case", READ_AS)
def test_text_from_standard_input(monkeypatch, case):
    data, expected = READ_AS[case]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert texts(whole_table("-", ["title"]), "title") == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("повар", "cp1251"), ("软件测试工程师", "gbk"), ("エンジニア、営業", "shift_jis")],
)
def test_another_alphabet_is_refused_until_its_encoding_is_named(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(f"title\n{text}\n".encode(encoding))
    with pytest.raises(UserError, match="--encoding"):
        whole_table(tmp_path / "a.csv", ["title"])
    assert texts(whole_table(tmp_path / "a.csv", ["title"], encoding), "title") == [text]


def test_a_header_is_found_under_titles_without_its_names(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(
            "a.csv", "Crosswalk,,\nAugust, 2012\n\nold,new,note\n0110,NA,\n2,3,x\n4,5,y\n"
        )
        table = whole_table(zipfile.Path(archive, "a.csv"), [])
    assert values_of(table["old"]) + values_of(table["new"]) == ["0110", "2", "4", "NA", "3", "5"]


def test_several_sheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        for month in ("Jan", "Feb"):
            pd.DataFrame({"title": [month]}).to_excel(book, sheet_name=month, index=False)
    with pytest.raises(UserError, match=r"'Jan', 'Feb'.*--sheet"):
        whole_table(tmp_path / "a.xlsx", ["title"])
    assert texts(whole_table(tmp_path / "a.xlsx", ["title"], sheet="feb"), "title") == ["Feb"]
