"""A layout is chosen on clear evidence, or the refusal's own flags read the file right."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cddgen import UserError
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from tests.helpers import coins
from tests.records.shop import GOODS, advice, baskets, lines, read, sets_of

BASKETS = baskets()
SETS = list(map(set, BASKETS))
LONG = [(f"P{n:03}", item) for n, basket in enumerate(BASKETS) for item in basket]
PADDED = [basket + [""] * (5 - len(basket)) for basket in BASKETS]
COUNTS = [
    [(1 + (n + k) % 4) * (good in own) for k, good in enumerate(GOODS)]
    for n, own in enumerate(SETS)
]
FLAGS = np.minimum(COUNTS, 1).tolist()
NUMBERED = ["DX1", "DX2", "DX3", "DX4", "DX5"]

WITH_OTHER_CELLS = {
    "row numbers": lambda n, own: [n + 1, *own],
    "repeated text ids": lambda n, own: [f"C{n // 6:03}", *own],
    "e-mail addresses": lambda n, own: [f"user{n % 3}@example.org", *own],
    "an address anywhere": lambda n, own: [*own[:1], *["ann@example.org"] * (n % 2), *own[1:]],
    "an id and a date": lambda n, own: [f"T-{n}", f"2024-03-0{n % 3 + 1}", *own],
    "a count": lambda n, own: [len(own), *own],
    "an id and a count": lambda n, own: [900 + n, len(own), *own],
    "an id at the end": lambda n, own: [*own, f"C{n // 6}"],
    "a price at the end": lambda n, own: [*own, f"{n % 4}.99"],
    "a count after each item": lambda n, own: [cell for item in own for cell in (item, n % 3 + 1)],
    "padding with NA": lambda n, own: own + ["NA"] * (5 - len(own)),
}


@pytest.mark.parametrize("count", [6, 19, 20, 120])
@pytest.mark.parametrize("case", WITH_OTHER_CELLS)
def test_only_items_are_items_in_baskets_of_any_number(tmp_path, case, count):
    made = baskets(count)
    text = lines(WITH_OTHER_CELLS[case](n, own) for n, own in enumerate(made))
    records = read(tmp_path, text, layout="baskets")
    assert sets_of(records) == list(map(set, made))
    assert sets_of(read_like(tmp_path / "data.csv", records.layout)) == list(map(set, made))


@pytest.mark.parametrize("count", [19, 20, 200])
def test_numbered_lines_of_numbered_items(tmp_path, count):
    made = baskets(count, goods=[str(n) for n in range(1, 9)])
    text = lines(([n + 1, *own] for n, own in enumerate(made)), " ")
    assert sets_of(read(tmp_path, text)) == list(map(set, made))


def test_sorted_baskets_and_codes_lose_no_item(tmp_path):
    for goods in (GOODS, [f"E{n}" for n in range(10, 20)], [str(n) for n in range(3, 13)]):
        made = [sorted(own) for own in baskets(goods=goods)]
        assert sets_of(read(tmp_path, lines(made))) == list(map(set, made))


def test_a_numbered_item_is_no_count_by_chance(tmp_path):
    assert sets_of(read(tmp_path, "0,1,2\n" * 3, layout="baskets")) == [{"0", "1", "2"}] * 3


CLEAR = {
    "a title right above baskets": "Baskets of March\n" + lines(BASKETS),
    "a header above ragged lines": "customer,products\n"
    + lines([f"C{n}", *own] for n, own in enumerate(BASKETS)),
    "numbered columns alone": lines([["Item 1", "Item 2", "Item 3", "Item 4", "Item 5"], *PADDED]),
    "pandas' own numbers": pd.DataFrame(PADDED).to_csv(),
    "a list on each line": "".join(f"{own}\n" for own in BASKETS),
    "quoted lines": "".join(f'"{",".join(own)}"\n' for own in BASKETS),
    "quoted items under one name": "items\n"
    + lines([f'"{item}"' for item in own] for own in BASKETS),
    "flags under a title": "Shop,March\n" + lines([GOODS, *FLAGS]),
    "flags with NA": lines([GOODS, *FLAGS]).replace("0", "NA"),
    "flags and a total": lines(
        [
            ["id", *GOODS],
            *([f"a{n}", *own] for n, own in enumerate(FLAGS)),
            ["Total", *np.sum(FLAGS, axis=0)],
        ]
    ),
    "two files end to end": lines(
        [
            ["n", "items"],
            [0, ";".join(BASKETS[0])],
            ["n", "items"],
            *([1, ";".join(own)] for own in BASKETS[1:]),
        ]
    ),
    "spmf": "@CONVERTED_FROM_TEXT\n"
    + "".join(f"@ITEM={n}={good}\n" for n, good in enumerate(GOODS))
    + lines((map(GOODS.index, own) for own in BASKETS), " "),
    "arff": "% Weka\n@RELATION shop\n"
    + "".join(f"@attribute '{good}' {{t}}\n" for good in GOODS)
    + "@data\n"
    + lines(FLAGS).replace("0", "?").replace("1", "t"),
}


@pytest.mark.parametrize("case", CLEAR)
def test_a_clear_file_needs_no_option(tmp_path, case):
    assert sets_of(read(tmp_path, CLEAR[case])) == SETS


def test_flags_without_a_header_are_named_by_place(tmp_path):
    expected = [{str(GOODS.index(item) + 1) for item in own} for own in SETS]
    assert sets_of(read(tmp_path, lines(FLAGS))) == expected
    assert sets_of(read(tmp_path, lines(FLAGS), header=False)) == expected


VISITS = [
    (100 + n % 7, f"2024-03-{n // 7 + 1:02}", item) for n, own in enumerate(BASKETS) for item in own
]
CLAIMS = lines(
    [["claim", "sex", *NUMBERED], *([f"C{n}", "MF"[n % 2], *own] for n, own in enumerate(PADDED))]
)
PIVOT = lines(
    [["invoice", *GOODS, "Total"], *([n, *own, sum(own)] for n, own in enumerate(COUNTS))]
)
UNCLEAR = {
    "a long table": (lines([("patient", "code"), *LONG]), {}, "--items code --id patient"),
    "one under titles": (
        "Export of March\nby Ann\n" + lines([("patient", "code"), *LONG]),
        {},
        "--items code --id patient",
    ),
    "one without a header": (lines(LONG), {}, "--no-header --items 2 --id 1"),
    "one with items first": (
        lines([("code", "patient"), *(row[::-1] for row in LONG)]),
        {},
        "--items code --id patient",
    ),
    "one without its id": (lines([("patient", "items"), *LONG]), {}, "--items items --id patient"),
    "a key of two columns": (
        lines([("member", "date", "item"), *VISITS]),
        {},
        "--items item --id member --id date",
    ),
    "numbered columns": (CLAIMS, {}, "--items 'DX*'"),
    "those as baskets": (CLAIMS, {"layout": "baskets"}, "--items 'DX*'"),
    "those with a label": (CLAIMS, {"labels": "sex"}, "--items 'DX*' --label sex"),
    "counts": (PIVOT, {}, "--layout wide"),
    "counts as baskets": (PIVOT, {"layout": "baskets"}, "--layout wide"),
    "names before baskets": (
        lines([["Ann", "Bo", "Cy"][n % 3], *own] for n, own in enumerate(BASKETS)),
        {},
        "--layout baskets --id 1",
    ),
    "a list column": (
        lines([("n", "goods"), *enumerate(map(";".join, BASKETS))]),
        {},
        "--items goods",
    ),
    "one without its header": (
        lines(enumerate(map(";".join, BASKETS))),
        {},
        "--no-header --items 2",
    ),
}


@pytest.mark.parametrize("case", UNCLEAR)
def test_the_first_advice_of_a_refusal_reads_the_file_right(tmp_path, case):
    text, options, flags = UNCLEAR[case]
    assert next(iter(advice(tmp_path, text, **options).items())) == (flags, SETS)


def test_baskets_of_one_size_are_not_guessed(tmp_path):
    made = baskets(sizes=(3, 3))
    assert advice(tmp_path, lines(made))["--layout baskets"] == list(map(set, made))


def test_what_a_refusal_cannot_rule_out_can_be_asked_for(tmp_path):
    rows = [["red" if n % 2 else "blue", *own] for n, own in enumerate(BASKETS)]
    assert advice(tmp_path, lines(rows))["--layout baskets --items '*'"] == list(map(set, rows))


@pytest.mark.parametrize("joint", [", ", ";", "|"])
def test_lists_stay_lists_where_ids_repeat(tmp_path, joint):
    rows = [(n // 2, f'"{joint.join(own)}"') for n, own in enumerate(BASKETS)]
    assert sets_of(read(tmp_path, lines([("who", "x"), *rows]), items="x", id="who")) == SETS


def test_commas_in_the_names_of_a_long_table_separate_nothing(tmp_path):
    rows = [(key, f'"{item}, type {len(item) % 2}"') for key, item in LONG]
    records = read(tmp_path, lines([("who", "x"), *rows]), items="x", id="who")
    assert sets_of(records) == [{f"{item}, type {len(item) % 2}" for item in own} for own in SETS]


@pytest.mark.parametrize("options", [{"quantity": "Qty"}, {}])
def test_a_zero_quantity_is_absent_and_a_return_is_not(tmp_path, options):
    text = "order,item,qty\n1,tea,2\n1,jam,0\n2,jam,0.0\n3,jam,-1\n3,tea,\n"
    records = read(tmp_path, text, items="item", id="order", **options)
    assert sets_of(records) == [{"tea"}, set(), {"jam", "tea"}]


def test_a_part_of_the_key_can_be_a_label_too(tmp_path):
    text = lines([("member", "date", "item"), *VISITS])
    (tmp_path / "in.csv").write_text(text)
    model = coins(tmp_path / "in.csv", items="item", id=["member", "date"], labels="date")
    sample = model.sample(30)
    assert list(sample) == ["member", "date", "item"]
    assert set(sample.member) == set(range(1, 31))
    assert set(sample.date) <= {date for _, date, _ in VISITS}


@pytest.mark.parametrize("items", ["DX*", "dx1, dx2,DX3,DX4,DX5"])
def test_a_spread_list_is_written_back_under_its_header(tmp_path, items):
    table = pd.DataFrame(PADDED, columns=NUMBERED).replace("", "?")
    table.insert(2, "sex", "F")
    table["DX_count"] = list(map(len, BASKETS))
    table.to_csv(tmp_path / "in.csv", index=False)
    model = coins(tmp_path / "in.csv", items=items, labels="sex")
    assert sets_of(read_like(tmp_path / "in.csv", model.schema.layout)) == SETS
    sample = model.sample(500, given=["soap"])
    assert list(sample) == ["DX1", "DX2", "sex", "DX3", "DX4", "DX5"]
    assert set(sample[NUMBERED].to_numpy().ravel()) == {"", *GOODS}
    assert (sample[NUMBERED] == "soap").sum(axis=1).tolist() == [1] * 500


def test_a_column_with_exactly_that_name_wins(tmp_path):
    records = read(tmp_path, 'a,b,"a,b"\nx,y,p;q\n', items="a,b")
    assert sets_of(records) == [{"p", "q"}]


def test_two_list_columns_are_not_one_spread_list(tmp_path):
    text = lines([("a", "b"), *((";".join(own), ";".join(own[::-1])) for own in BASKETS)])
    assert list(advice(tmp_path, text, items="a,b")) == ["--items a --items b"]


def test_parquet_types_beside_a_long_table(tmp_path):
    table = pd.DataFrame(VISITS, columns=["member", "day", "item"])
    table = table.assign(day=pd.to_datetime(table.day).dt.date, tags=[["x", "y"]] * len(table))
    table = table.assign(item=table["item"].astype("category"), more=[{"a": 1}] * len(table))
    table.to_parquet(tmp_path / "a.parquet")
    options = ReadOptions(items="item", id=["member", "day"], labels="day")
    records = read_sets(tmp_path / "a.parquet", options)
    assert (sets_of(records), records.table.day[0]) == (SETS, "2024-03-01")
    with pytest.raises(UserError, match="With --items tags"):
        read_sets(tmp_path / "a.parquet", ReadOptions())


def test_sparse_columns_of_flags():
    table = pd.DataFrame(FLAGS, columns=GOODS).astype(pd.SparseDtype(bool, False))
    assert sets_of(read_sets(table, ReadOptions())) == SETS


def test_a_pattern_can_choose_columns_of_flags(tmp_path):
    text = "has_a,has_b,smoker\n1,0,1\n1,1,0\n"
    records = read(tmp_path, text, items="has_*")
    assert sets_of(records) == [{"has_a"}, {"has_a", "has_b"}]
    assert sets_of(read_like(tmp_path / "data.csv", records.layout)) == sets_of(records)


def test_an_age_beside_flags_is_no_item(tmp_path):
    rows = [[*own[:3], 20 + n if n % 5 else "", *own[3:]] for n, own in enumerate(FLAGS)]
    text = lines([[*GOODS[:3], "age", *GOODS[3:]], *rows])
    assert sets_of(read(tmp_path, text)) == sets_of(read(tmp_path, text, layout="wide")) == SETS


@pytest.mark.parametrize(
    "make", [np.array, sparse.csr_matrix, sparse.coo_array, lambda counts: np.array(counts) > 0]
)
def test_a_matrix_is_data(make):
    assert sets_of(read_sets(make(COUNTS), ReadOptions(names=np.array(GOODS)))) == SETS
    sample = coins(make(COUNTS)).sample(50)
    assert list(sample) == [str(n) for n in range(10)]
    assert set(sample.to_numpy().ravel()) == set(sparse.coo_array(make(COUNTS)).toarray().ravel())


def test_a_withheld_column_without_a_name_shifts_no_other(tmp_path):
    (tmp_path / "in.csv").write_text("1,1,1\n" + "0,1,1\n" * 5)
    coins(tmp_path / "in.csv", settings={}).write(tmp_path / "out.csv", 1)
    assert (tmp_path / "out.csv").read_text() == "0,1,1\n"


def test_a_matrix_is_not_compared_with_items_by_name():
    layout = read_sets(np.array(FLAGS), ReadOptions(names=GOODS)).layout
    assert sets_of(read_like(np.array(FLAGS), layout, names=GOODS)) == SETS
    with pytest.raises(UserError, match="a matrix has none"):
        read_like(np.array(FLAGS), layout)


def test_a_lone_list_column_without_a_header_survives_sampling(tmp_path):
    (tmp_path / "in.csv").write_text(lines(enumerate(map(";".join, BASKETS))))
    model = coins(tmp_path / "in.csv", items="2", header=False)
    model.write(tmp_path / "out.csv", 30)
    back = read_like(tmp_path / "out.csv", model.schema.layout)
    assert sets_of(back) == sets_of(model.records(30))


def test_an_array_of_item_numbers_is_not_taken_for_counts():
    array = np.array([[3, 7], [0, 3]])
    with pytest.raises(UserError, match="layout='baskets'"):
        read_sets(array, ReadOptions())
    assert sets_of(read_sets(array, ReadOptions(layout="baskets"))) == [{"3", "7"}, {"0", "3"}]


@pytest.mark.parametrize("orient", ["split", "index", "table", "by id"])
def test_json_objects(tmp_path, orient):
    table = pd.DataFrame({"items": BASKETS})
    text = (
        json.dumps(dict(enumerate(BASKETS))) if orient == "by id" else table.to_json(orient=orient)
    )
    assert sets_of(read(tmp_path, text, "a.json")) == SETS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@relation r\n@attribute a {0,1}\n@data\n{0 1}\n", "Sparse ARFF is not read"),
        ("1 2 -1 3 -1 -2\n", "sequences and utilities are not read"),
        ("3 5:12:2 10\n", "sequences and utilities are not read"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)
