import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from cddgen import UserError
from experiments.made_up import jobs as made_up_jobs

TITLES = made_up_jobs.postings(40, seed=1).title.tolist()


@pytest.fixture(scope="module")
def saved(title_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("titles") / "model"
    title_model.save(path)
    return path


@given(st.lists(st.text(max_size=20) | st.sampled_from(TITLES), min_size=1, max_size=5))
def test_the_answer_is_the_same_in_any_batch(title_model, titles):
    together, alone = (title_model.ranker.rank(batch, 3) for batch in ([*titles, *TITLES], titles))
    np.testing.assert_array_equal(together.indices[: len(titles)], alone.indices)
    np.testing.assert_array_equal(together.confidences[: len(titles)], alone.confidences)


def test_every_row_and_column_comes_back(cli, saved, tmp_path, monkeypatch):
    monkeypatch.setattr("cddgen.files.passthrough.PART_ROWS", 2)
    rows = ["007, padded ,NA,x", "008,,null,y", '009,"ux designer, remote",,', "010,???,1.50,z"]
    (tmp_path / "a.csv").write_text("\n".join(["id,Job,code_1,id", *rows]))
    _, out, _ = cli("titles", "normalize", saved, tmp_path / "a.csv", "--column", "job", "--top", 2)
    header, *lines = out.splitlines()
    assert header.startswith("id,Job,code_1_raw,id,code_1,occupation_1,confidence_1,code_2")
    assert all(line.startswith(row) for line, row in zip(lines, rows, strict=True))
    codes = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False).code_1
    assert codes[1:].tolist() == ["", "006", ""]


@pytest.mark.parametrize("file_type", ["jsonl", "parquet"])
def test_values_keep_their_types_from_standard_input(cli, saved, tmp_path, monkeypatch, file_type):
    rows = [
        {"id": 2**62 + 1, "zip": "01234", "tags": ["a", "b"], "title": "软件 designer"},
        {"id": None, "zip": None, "tags": [], "title": None},
    ]
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    out = tmp_path / f"out.{file_type}"
    assert cli("titles", "normalize", saved, "-", "--out", out)[0] == 0
    if file_type == "parquet":
        written = parquet.read_table(out).to_pylist()
    else:
        written = [json.loads(line) for line in out.read_text("utf-8").splitlines()]
    assert [{name: row[name] for name in rows[0]} for row in written] == rows
    assert (written[0]["code_1"], written[1]["confidence_1"]) == ("006", None)


def test_each_workbook_has_its_own_way_to_choose_a_sheet(cli, saved, tmp_path):
    book = tmp_path / "book.xlsx"
    with pd.ExcelWriter(book) as writer:
        for sheet, title, code in (("a", "designer", "001"), ("b", "statistician", "002")):
            table = pd.DataFrame({"title": [title], "code": [code]})
            table.to_excel(writer, sheet_name=sheet, index=False)
    normalize = "titles", "normalize", saved, book
    assert "Choose one with --sheet" in cli(*normalize)[2]
    assert "statistician,002,004" in cli(*normalize, "--sheet", "b")[1]
    assert "--sheet" not in cli(*normalize, "--sheet", "b", "--corrections", book)[2]
    convert = "titles", "convert", book, "--sheet", "b", "--column", "title", "--crosswalk", book
    assert "Choose one with --crosswalk-sheet" in cli(*convert)[2]
    assert "statistician,002,002,1" in cli(*convert, "--crosswalk-sheet", "b")[1]
    train = "titles", "train", "--taxonomy", book, "--out", tmp_path / "model"
    assert "codes with a title, not 1" in cli(*train, "--sheet", "b")[2]


def test_a_lone_column_keeps_its_gaps(title_model, tmp_path):
    (tmp_path / "a.csv").write_text("title\ndesigner\n\nstatistician\n\n")
    assert title_model.normalize(tmp_path / "a.csv").code_1.tolist() == ["006", "", "004"]
    (tmp_path / "a.csv").write_text("title\n")
    assert title_model.normalize(tmp_path / "a.csv", level="group").shape == (0, 4)


def test_a_frame_keeps_its_index_and_types(title_model):
    frame = pd.DataFrame({"n": [1.5, 2.0], "title": ["designer", None]}, index=["b", "a"])
    pd.testing.assert_frame_equal(title_model.normalize(frame)[["n", "title"]], frame)


def test_groups_add_up_their_members(title_model):
    fine = title_model.normalize(TITLES, top=9)
    broad = title_model.normalize([*TITLES, ""], top=9, level="group")
    assert broad.iloc[-1].dropna().tolist() == [""] * 5
    in_data = [
        fine[f"confidence_{n}"] * fine[f"code_{n}"].isin(["004", "005"]) for n in range(1, 7)
    ]
    of_data = np.where(broad.code_1 == "data", broad.confidence_1, broad.confidence_2)
    np.testing.assert_allclose(of_data[:-1], sum(in_data), atol=1e-3)


def test_corrections_win(title_model):
    corrections = pd.DataFrame({"title": ["Java Programmer"], "code": ["006"]})
    coded = title_model.normalize(["JAVA programmer!"], corrections=corrections, top=2)
    assert coded.iloc[0, 1:].tolist() == ["006", "designer", 1, "002", "java developer", 0]
    grouped = title_model.normalize(
        ["statistician"], corrections=corrections.assign(title="Statistician"), level="group"
    )
    assert grouped.iloc[0, 1:].tolist() == ["product", "designer", 1]


@pytest.mark.parametrize(
    ("titles", "codes", "message"),
    [
        (["coder"], ["6"], "which the taxonomy lacks"),
        (["?"], ["006"], "has no title"),
        (["coder", "Coder"], ["001", "002"], "both '001' and '002'"),
    ],
)
def test_a_bad_correction_is_refused(title_model, titles, codes, message):
    with pytest.raises(UserError, match=message):
        title_model.normalize(["a"], corrections=pd.DataFrame({"title": titles, "code": codes}))
