import csv
import random

import openpyxl
import pandas as pd
import pytest

from cddgen.files.cells import tidy
from cddgen.files.table_writer import write_tables
from cddgen.records.reader import read_like
from tests.helpers import coins, named

AWKWARD = [
    "NA",
    "007",
    "C#",
    "null",
    "=1+1",
    "'=x",
    "@a",
    "-5",
    'say "hi"',
    "né",
    "<b>",
    "1e3",
    "{=A1}",
]
TYPES = ["csv", "tsv", "csv.gz", "parquet", "json", "jsonl.xz", "xlsx"]


def fitted(kind, sets, folder):
    labels = ["=p", "NA", ""] * len(sets)
    table = pd.DataFrame({"n": range(len(sets)), "y": labels[: len(sets)], "x": map(sorted, sets)})
    if kind == "baskets":
        with (folder / "in.csv").open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([name.replace("'", "''") for name in row] for row in sets)
        return coins(folder / "in.csv", layout="baskets", separator=",")
    if kind == "wide":
        flags = {name: [int(name in own) for own in sets] for name in set().union(*sets)}
        return coins(table[["n", "y"]].assign(**flags), id="n", labels="y", layout="wide")
    if kind == "spread":
        cells = pd.DataFrame([dict(enumerate(row)) for row in table.x]).add_prefix("x")
        settings = {"min_count": 1, "missing": ""}
        return coins(table[["y"]].join(cells), items="x*", labels="y", settings=settings)
    if kind == "text":
        return coins(table.assign(x=table.x.str.join("|")), items="x", labels="y", separator="|")
    return coins(
        table.explode("x") if kind == "long" else table, items="x", id="n", labels="y", layout=kind
    )


@pytest.mark.parametrize("kind", ["list", "text", "long", "wide", "baskets", "spread"])
@pytest.mark.parametrize("seed", range(2))
def test_each_layout_survives_writing_and_reading(tmp_path, kind, seed):
    rng = random.Random(seed)
    sets = [set(AWKWARD), *(set(rng.sample(AWKWARD, rng.randint(1, 4))) for _ in range(5))]
    model = fitted(kind, sets, tmp_path)
    assert set(model.schema.items) == set(AWKWARD)
    for suffix in TYPES:
        model.write(path := tmp_path / f"out.{suffix}", 12)
        back = read_like(path, model.schema.layout)
        assert filled_rows(back) == filled_rows(model.records(12)), suffix


def filled_rows(records):
    """A sheet has no way to tell an empty record from an empty row."""
    labels = map(tidy, records.table.get("y", [""] * len(records.sets)))
    return [pair for pair in zip(named(records), labels, strict=True) if any(pair)]


def test_sample_keeps_the_columns_their_order_and_the_separator(tmp_path):
    (tmp_path / "in.csv").write_text('Skills,note,Job,Id\n"a, b",x,p,70\n"a, b",y,p,80\n')
    model = coins(tmp_path / "in.csv", items="skills", id="id", labels="job")
    model.write(tmp_path / "out.csv", 2)
    assert (tmp_path / "out.csv").read_text() == 'Skills,Job,Id\n"a, b",p,1\n"a, b",p,2\n'


def test_a_wide_table_keeps_its_order_and_its_words(tmp_path):
    (tmp_path / "in.csv").write_text("z,a,y\nyes,yes,p\nno,yes,q\n")
    coins(tmp_path / "in.csv", labels="y").write(tmp_path / "out.csv", 1, labels={"y": "q"})
    assert (tmp_path / "out.csv").read_text() == "z,a,y\nno,yes,q\n"


def test_no_cell_is_a_formula(tmp_path):
    table = pd.DataFrame({"=head": ["=SUM(A1)", "+x", "@x", "-x", "{=A1}", "-5"]})
    write_tables([table], tmp_path / "a.csv")
    expected = ["'=head", "'=SUM(A1)", "'+x", "'@x", "'-x", "{=A1}", "-5"]
    assert (tmp_path / "a.csv").read_text().split() == expected
    write_tables([table], tmp_path / "a.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active]
    assert [cell.value for cell in cells] == ["=head", *table["=head"]]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_failure_while_writing_keeps_the_earlier_file(tmp_path):
    def failing():
        yield pd.DataFrame({"a": ["new"]})
        raise OSError("No space left on device")

    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(OSError, match="No space"):
        write_tables(failing(), tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("rows", [3, 3000])
def test_a_failed_workbook_raises_the_plain_error_and_leaves_nothing(tmp_path, monkeypatch, rows):
    """With few rows it fails as the workbook is packed, and with many as they are written."""
    resource = pytest.importorskip("resource")
    table = pd.DataFrame({"a": ["text"] * rows})
    write_tables([table.head(1)], tmp_path / "a.xlsx")
    earlier = (tmp_path / "a.xlsx").read_bytes()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_tables([table], tmp_path / "a.xlsx")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]
