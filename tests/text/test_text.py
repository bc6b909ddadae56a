import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen import UserError
from cddgen.text.plurals import singular
from cddgen.text.tokens import plain
from cddgen.text.typos import TypoIndex, single_edit
from cddgen.text.word_lists import WordLists, read_word_lists

LETTERS = "abé"
KNOWN = ["".join(word) for size in range(6) for word in itertools.product(LETTERS, repeat=size)]
INDEX = TypoIndex(KNOWN)


def every_edit(word):
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    edited = {a + b[1:] for a, b in cuts} | {a + b[1::-1] + b[2:] for a, b in cuts}
    edited |= {a + letter + rest for a, b in cuts for rest in (b, b[1:]) for letter in LETTERS}
    return edited - {word}


@given(st.text(LETTERS, max_size=6))
def test_the_index_finds_what_trying_every_edit_finds_in_the_given_order(typed):
    expected = sorted(every_edit(typed).intersection(KNOWN), key=KNOWN.index)
    assert [meant for meant, _ in INDEX.one_edit_from(typed)] == expected


def test_two_edits():
    index = TypoIndex(["kubernetes", "kubernets", "cabernet"])
    assert index.two_edits_from("kubrenets") == ["kubernetes"]


@pytest.mark.parametrize(
    ("typed", "edit"),
    [
        ("lettre", ("swapped", 4, "")),
        ("latter", ("changed", 1, "e")),
        ("leter", ("doubled", 3, "t")),
        ("letterr", ("doubled", 6, "")),
        ("letters", ("added", 6, "")),
        ("etter", ("dropped", 0, "l")),
        ("letter", None),
        ("later", None),
    ],
)
def test_each_kind_of_edit(typed, edit):
    assert single_edit(typed, "letter") == edit


def test_plurals():
    plurals = "nurses salesmen secretaries coaches bosses boxes"
    singulars = "nurse salesman secretary coach boss box"
    unchanged = "gas omen bus analysis boss"
    assert list(map(singular, plurals.split())) == singulars.split()
    assert list(map(singular, unchanged.split())) == unchanged.split()


def test_a_folder_replaces_one_list_and_adds_to_another(tmp_path):
    (tmp_path / "skill_roles.txt").write_text("# Roles\nKoch,  Bäcker\n\nC#\n", encoding="utf-8")
    (tmp_path / "title_abbreviations.extra.txt").write_text("GF, Gf. = Chef\nmgr = magister")
    names = ["skill_roles", "title_abbreviations", "skill_vague"]
    lists = read_word_lists(names, tmp_path)
    assert lists.entries("skill_roles") == {"koch", "bäcker", "c#"}
    assert lists.groups("skill_roles") == [["koch", "bäcker"], ["c#"]]
    meanings = lists.replacements("title_abbreviations")
    assert [meanings[word] for word in ("gf", "mgr", "asst")] == ["chef", "magister", "assistant"]
    assert lists.lines["skill_vague"] == read_word_lists(names).lines["skill_vague"]
    assert WordLists(json.loads(json.dumps(lists.lines))) == lists


def test_a_folder_that_would_be_ignored_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no word list"):
        read_word_lists(["skill_roles"], tmp_path)
    (tmp_path / "skill_role.txt").write_text("koch")
    with pytest.raises(UserError, match=r"'skill_role'\. Choose from: 'skill_roles'"):
        read_word_lists(["skill_roles"], tmp_path)


def test_a_run_of_accents_is_cut_short():
    assert plain("Q" + "\u0301" * 1000 + "É") == "q" + "\u0301" * 30 + "é"
