"""Lists as other programs write them, and what becomes of the names in them."""

import json

import numpy as np
import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from tests.helpers import coins
from tests.records.shop import GOODS, baskets, sets_of

NAMES = [*GOODS, "it's", 'a "b", c', "C# (basic)", "né", "a\\b", "NA", "007"]
BASKETS = [NAMES, [], *baskets(goods=NAMES)]


def postgres(names):
    def quoted(name):
        return name if name.replace("'", "").isalnum() else json.dumps(name, ensure_ascii=False)

    return "{" + ",".join(map(quoted, names)) + "}"


SPELLINGS = {
    "python": repr,
    "json": json.dumps,
    "numpy": lambda names: str(np.array(names, str)),
    "numpy's repr": lambda names: repr(np.array(names, object)),
    "numpy's strings": lambda names: repr(list(np.array(names, str))),
    "set": lambda names: repr(set(names)),
    "frozenset": lambda names: repr(frozenset(names)),
    "tuple": lambda names: repr(tuple(names)),
    "postgres": postgres,
    "r": lambda names: f"c({json.dumps(names)[1:-1]})" if names else "character(0)",
    "counts": lambda names: repr(dict.fromkeys(names, 2) | {"never": 0}),
}


def read_cells(cells, **options):
    return read_sets(pd.DataFrame({"items": cells}), ReadOptions(**options))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_lists_as_programs_write_them_beside_odd_cells(spelling):
    cells = [*map(SPELLINGS[spelling], BASKETS), "none", "see notes", None, "['tea', 'jam'", "tea"]
    assert sets_of(read_cells(cells)) == [
        *map(set, BASKETS),
        set(),
        set(),
        set(),
        {"tea", "jam"},
        {"tea"},
    ]


@pytest.mark.parametrize("spelling", ["python", "json", "numpy", "postgres"])
def test_a_sample_spells_lists_as_the_data_did(spelling):
    spell = SPELLINGS[spelling]
    model = coins(pd.DataFrame({"items": [spell(["it's", "olive oil", "tea"])] * 2}))
    assert model.sample(1)["items"][0] == spell(["it's", "olive oil", "tea"])


@pytest.mark.parametrize(
    "cells", [["[1 2]", "[ 2 10]"], ["[1, 2]", "[2.0, 10, nan]"], ["{1,2}", "{2,10,NULL}"]]
)
def test_lists_of_numbers(cells):
    assert sets_of(read_cells(cells)) == [{"1", "2"}, {"2", "10"}]


def test_brackets_in_names_and_one_list_among_separated_cells():
    assert sets_of(read_cells(["[a];[b]", "[b];[c]"])) == [{"[a]", "[b]"}, {"[b]", "[c]"}]
    assert sets_of(read_cells(["a;b", "b;c", "['a', 'c']"])) == [{"a", "b"}, {"b", "c"}, {"a", "c"}]


@pytest.mark.parametrize("cell", ['[{"name": "a"}]', "[['a'], ['b']]", "['a' 'b' ... 'z']"])
def test_a_list_that_is_not_of_names_is_refused(cell):
    with pytest.raises(UserError, match="list"):
        read_cells([cell] * 2)


@pytest.mark.parametrize("joint", [" / ", "、", " + "])
def test_a_rare_separator_counts_where_it_plainly_separates(joint):
    assert sets_of(read_cells([joint.join(own) for own in baskets()])) == list(map(set, baskets()))


def test_spaces_separate_words_only_when_asked_to():
    cells = [" ".join(own) for own in baskets(goods=list("abcdefgh"))]
    with pytest.raises(UserError, match="--separator ' '"):
        read_cells(cells)
    assert read_cells(cells, separator=" ").names == list("abcdefgh")


def test_a_lone_marker_is_no_answer_unless_it_stands_beside_an_item():
    cells = ["EU;NA", "NA", "N/A", "null", "NULL", "EU"]
    assert sets_of(read_cells(cells)) == [{"EU", "NA"}, {"NA"}, set(), set(), set(), {"EU"}]
    model = coins(pd.DataFrame({"items": cells}), settings={"min_count": 1, "missing": ""})
    assert set(model.schema.items) == {"EU", "NA", "N/A", "NULL"}


def test_items_that_differ_in_case_are_one_in_the_commonest_spelling(tmp_path):
    rows = [["SQL", "excel"]] * 3 + [["sql", "Excel", "EXCEL"]] * 2 + [["Sql"]]
    cddgen.fit(rows, preset="independent", progress=False).save(tmp_path / "model")
    schema = cddgen.load(tmp_path / "model").schema
    assert list(schema.items) == ["SQL", "excel"]
    assert schema.item_ids(["EXCEL", "sQl"]).tolist() == [1, 0]

    apart = coins(rows, keep_case=True)
    assert set(apart.schema.items) == {"SQL", "sql", "Sql", "excel", "Excel", "EXCEL"}
    assert apart.config.keep_case
    assert apart.schema.item_ids(["sQl"]).tolist() == [-1]


def test_fit_shows_the_first_records():
    notes = coins(
        pd.DataFrame({"y": list("pqrs"), "items": ["a;b", "", "c", "d"]}), labels="y"
    ).notes
    assert notes[2:5] == ["  y='p' ['a', 'b']", "  y='q' []", "  y='r' ['c']"]
    assert not any("'d'" in note for note in notes)
