import gzip
import logging
import re
from pathlib import Path

import numpy as np
import pytest

import cddgen
from cddgen import UserError
from cddgen.words.word2vec import read_rows, write_header, write_rows

NAMES = ["US", "us", ".NET", "net", "#rust", "Rust", "-5", "5", "New_York", "...", "e-mail"]
VECTORS = np.arange(4 * len(NAMES), dtype=np.float32).reshape(-1, 4) / np.float32(7) - 3
VECTOR_OF = dict(zip(NAMES, VECTORS, strict=True))


def saved_by_gensim(path, binary=False):
    """gensim 4.4 wrote these files. It has no build for this Python, so they are stored."""
    stored = Path(__file__).with_name("gensim") / ("vectors.bin" if binary else "vectors.txt")
    content = stored.read_bytes()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def table_of(path, **options):
    return cddgen.words.train(vectors=path, preset="skipgram", progress=False, **options)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.vec.gz"])
def test_the_content_of_a_file_decides_its_format(tmp_path, name, binary):
    rows = dict(read_rows(saved_by_gensim(tmp_path / name, binary), wanted=lambda _: True))
    assert list(rows) == NAMES
    np.testing.assert_array_equal(list(rows.values()), VECTORS)


def test_vectors_are_written_as_gensim_writes_them(tmp_path):
    with (tmp_path / "ours.txt").open("w") as stream:
        write_header(stream, *VECTORS.shape)
        write_rows(stream, NAMES, VECTORS)
    expected = saved_by_gensim(tmp_path / "v.txt").read_text()
    # A whole number needs no point.
    assert (tmp_path / "ours.txt").read_text() == re.sub(r"\.0\b", "", expected)


def test_glove_has_no_header_and_spaces_in_names(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 2\nwindows 7 3 4\n\u00a0 0 0\nb\t5\t6 \n", "utf-8")
    model = table_of(tmp_path / "v.txt")
    assert model.words == ["a", "windows 7", "b"]
    assert model.vectors().tolist() == [[1, 2], [3, 4], [5, 6]]


def test_a_plain_word_keeps_its_own_vector_and_lost_rows_are_counted(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "cddgen"):
        model = table_of(saved_by_gensim(tmp_path / "v.txt"))
    kept = ["us", "net", "Rust", "5", "New_York", "e-mail"]
    np.testing.assert_array_equal(model.vectors(kept), [VECTOR_OF[name] for name in kept])
    assert "Read the vectors of 6 words." in caplog.text
    assert "4 rows read as the same word as another, such as 'US'" in caplog.text
    assert "1 row whose name holds no word" in caplog.text


def test_a_plain_word_is_found_past_max_words(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "cddgen"):
        model = table_of(saved_by_gensim(tmp_path / "v.txt"), settings={"max_words": 2})
    assert model.words == ["us", "net"]
    np.testing.assert_array_equal(model.vectors(), [VECTOR_OF["us"], VECTOR_OF["net"]])
    assert "6 rows past max_words" in caplog.text


def test_pretokenized_names_are_all_kept_and_survive_saving(cli, tmp_path):
    path, folder = saved_by_gensim(tmp_path / "v.txt"), tmp_path / "model"
    flags = "--preset", "skipgram", "--pretokenized", "--out", folder
    assert cli("words", "train", "--vectors", path, *flags)[0] == 0
    model = cddgen.words.load(folder)
    np.testing.assert_array_equal(model.vectors(NAMES), VECTORS)
    assert set(model.similar(".NET", top=20)["word"]) == set(NAMES) - {".NET"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"3 2\na 1 2\n", "ends after 1 of its 3"),
        (b"2 2\na " + np.ones(2, "<f4").tobytes() + b"b \0\0", "ends after 1 of its 2"),
        (b"a 1 2\nb 1 nan\n", "not finite"),
        (b"2 2\na 1\nb 1 2\n", "row 1 has 1 numbers, not 2"),
        (b"a 0.1 0.2\nb 0.1 0.2 0.3\n", "row 2 has more than 2 numbers"),
        (b"just some prose\n", "as word2vec vectors"),
        (b"... 1 2\n", "holds no words"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "is a fastText binary model"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (tmp_path / "v.gz").write_bytes(gzip.compress(content))
    with pytest.raises(UserError, match=message):
        table_of(tmp_path / "v.gz", out=tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_dimensions_cannot_contradict_the_file(tmp_path):
    with pytest.raises(UserError, match="have 4 dimensions"):
        table_of(saved_by_gensim(tmp_path / "v.txt"), settings={"dimensions": 8})
