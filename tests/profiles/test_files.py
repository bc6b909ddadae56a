import datetime
import io
import json
import math

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

FLAGS = ["--title", "title", "--skills", "has"]
ROWS = [
    {
        "title": "Cook",
        "has": ["Baking", "HACCP"],
        "id": 1234567890123456789,
        "zip": "00501",
        "pay": math.inf,
        "home": {"town": "Porto", "floor": 3},
    },
    {"title": "Nurse", "has": [], "id": None, "zip": None, "pay": 0.1, "home": None},
]


def test_parquet_keeps_every_value_and_type(cli, tmp_path):
    seen = datetime.datetime(2020, 3, 1, 9, tzinfo=datetime.UTC)
    before = pa.Table.from_pylist([row | {"seen": seen, "born": seen.date()} for row in ROWS])
    pq.write_table(before, tmp_path / "a.parquet")
    cli("profiles", "clean", tmp_path / "a.parquet", *FLAGS, "--out", tmp_path / "b.parquet")
    after = pq.read_table(tmp_path / "b.parquet")
    assert after.select(before.column_names).equals(before)
    assert after["skills"].to_pylist() == ["baking;haccp", ""]
    assert after["home.floor"].to_pylist() == [3, None]


def test_json_on_standard_input_keeps_every_value(cli, tmp_path, monkeypatch):
    rows = [ROWS[0] | {"mixed": 1}, ROWS[1] | {"mixed": {"a": "1"}}]
    text = "\n".join(map(json.dumps, rows))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    cli("profiles", "clean", "-", *FLAGS, "--out", tmp_path / "b.json")
    after = json.loads((tmp_path / "b.json").read_text())
    assert [{name: row[name] for name in rows[0]} for row in after] == rows


@pytest.mark.parametrize("out", ["b.csv", "b.xlsx"])
def test_a_cleaned_table_can_be_cleaned_again_by_the_same_paths(cli, tmp_path, out):
    (tmp_path / "a.json").write_text(json.dumps([{"work": [{"role": "Cook"}], "has": ["Icing"]}]))
    flags = ["--title", "work.role", "--skills", "has"]
    cli("profiles", "clean", tmp_path / "a.json", *flags, "--out", tmp_path / out)
    cli("profiles", "clean", tmp_path / out, *flags, "--out", tmp_path / "c.csv")
    assert pd.read_csv(tmp_path / "c.csv").loc[0, ["profession", "skills"]].tolist() == [
        "Cook",
        "icing",
    ]


def test_one_of_several_sheets_must_be_named(cli, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for sheet, skill in (("North", "Icing"), ("South", "Tiling")):
            pd.DataFrame({"title": ["x"], "has": skill}).to_excel(
                book, sheet_name=sheet, index=False
            )
    command = ["profiles", "clean", tmp_path / "a.xlsx", *FLAGS, "--out", tmp_path / "b.csv"]
    assert "--sheet" in cli(*command)[2]
    cli(*command, "--sheet", "South")
    assert pd.read_csv(tmp_path / "b.csv").skills.tolist() == ["tiling"]
