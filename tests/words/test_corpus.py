import collections
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cddgen import UserError
from cddgen.files import text as text_module
from cddgen.text.tokens import tokenize
from cddgen.words import corpus as corpus_module
from cddgen.words.corpus import read_corpus

TEXT = "Crème brûlée, s’il vous plaît.\nLe café est très bon à côté de l’église.\n"


def words_of(corpus):
    return [corpus.words[n] for n in corpus.read([0], corpus.length)[0]]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Don’t STOP-me now!!", ["don't", "stop", "me", "now"]),
        ("C++ and C#, not c+x", ["c++", "and", "c#", "not", "c", "x"]),
        ("#Tag @user new_york", ["tag", "user", "new", "york"]),
        ("cafe\u0301 ＡＢ hy\u00adphen", ["café", "ab", "hyphen"]),
        ("東京タワー हिन्दी", ["東", "京", "タワー", "हिन्दी"]),
        ("ok❤\ufe0f👍🏽🇫🇷", ["ok", "❤", "👍", "🇫🇷"]),
        (" ...\n", []),
    ],
)
def test_tokenizing(raw, expected):
    assert tokenize(raw) == expected


@pytest.mark.parametrize(("pretokenized", "split"), [(False, tokenize), (True, str.split)])
@given(st.lists(st.text(st.sampled_from("ab C'+#é\t\x1f\0,東\u2028"), max_size=20), max_size=8))
def test_the_fast_reader_agrees_with_splitting_each_line(pretokenized, split, lines):
    expected = [word for line in map(split, lines) if line for word in [*line, "\n"]]
    corpus = read_corpus(lines, pretokenized=pretokenized)
    assert words_of(corpus) == expected
    counts = dict(zip(corpus.words, corpus.counts, strict=True))
    assert +collections.Counter(counts) == collections.Counter(expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n"])
def test_a_file_as_people_save_it(tmp_path, encoding, end):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(TEXT.replace("\n", end).encode(encoding)))
    assert words_of(read_corpus(tmp_path / "a.txt.gz")) == words_of(read_corpus(TEXT.splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_long_line_is_read_whole_across_pieces(tmp_path, monkeypatch, encoding):
    for module in (text_module, corpus_module):
        monkeypatch.setattr(module, "PIECE", 203)
    line = "plain words first " * 50 + TEXT.replace("\n", " ") * 50
    (tmp_path / "a.txt").write_text(line, encoding)
    assert words_of(read_corpus(tmp_path / "a.txt")) == [*tokenize(line), "\n"]


def test_what_is_not_text_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(np.random.default_rng(0).bytes(5000))
    with pytest.raises(UserError, match="is not text"):
        read_corpus(tmp_path / "a.txt")
