import hashlib
import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from cddgen import UserError
from cddgen.training import store


@pytest.fixture
def path(tmp_path):
    store.save(tmp_path / "m", "sets", {"note": "é"}, {"a": {"b": np.arange(3)}})
    return tmp_path / "m"


def load(path, kind):
    with store.opened(path, kind) as parts:
        return parts


def rewrite(path, **changes):
    description = json.loads((path / "model.json").read_bytes())
    (path / "model.json").write_text(json.dumps(description | changes))


def test_a_model_is_replaced_only_when_asked(path):
    with pytest.raises(UserError, match="--overwrite"):
        store.save(path, "sets", {}, {})
    description, arrays = load(path, "sets")
    assert (description["note"], arrays["a"]["b"].tolist()) == ("é", [0, 1, 2])
    store.save(path, "sets", {}, {"c": np.ones(1)}, overwrite=True)
    assert list(load(path, "sets")[1]) == ["c"]


def test_a_folder_of_other_files_is_never_replaced(path):
    with pytest.raises(UserError, match="is not a model"):
        store.save(path.parent, "sets", {}, {}, overwrite=True)


def test_each_fault_has_its_message(path):
    with pytest.raises(UserError, match="a sets model, not a words model"):
        load(path, "words")
    (path / "arrays.npz").write_bytes(b"cut")
    with pytest.raises(UserError, match="damaged"):
        load(path, "sets")
    rewrite(path, format_version=store.FORMAT_VERSION + 1)
    with pytest.raises(UserError, match="newer format"):
        load(path, "sets")


def test_a_pickle_is_not_loaded(path):
    np.savez(path / "arrays.npz", a=np.array([{}], object))
    rewrite(
        path,
        format_version=1,
        arrays_sha256=hashlib.sha256((path / "arrays.npz").read_bytes()).hexdigest(),
    )
    with pytest.raises(UserError, match="allow_pickle"):
        load(path, "sets")


def test_an_edited_description_is_noticed_but_other_spacing_is_not(path):
    rewrite(path)
    assert load(path, "sets")[0]["note"] == "é"
    rewrite(path, note="e")
    with pytest.raises(UserError, match=r"model\.json has changed since it was saved"):
        load(path, "sets")


@pytest.mark.parametrize("deaths", list(itertools.product(range(3), repeat=2)))
def test_a_kill_at_any_rename_leaves_the_old_model_or_the_new(path, monkeypatch, deaths):
    (path / "notes.txt").write_text("mine")
    rename, expected = Path.replace, 3

    def dying(after):
        renames = itertools.count()

        def replace(source, target):
            if next(renames) == after:
                raise KeyboardInterrupt
            return rename(source, target)

        return replace

    for size, after in zip((4, 5), deaths, strict=True):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "replace", dying(after))
            store.save(path, "sets", {"size": size}, {"a": {"b": np.arange(size)}}, overwrite=True)
        expected = size if after == 2 else expected
        description, arrays = load(path, "sets")
        assert (description.get("size", 3), len(arrays["a"]["b"])) == (expected, expected)
    store.save(path, "sets", {}, {}, overwrite=True)
    assert {file.name for file in path.iterdir()} == {"arrays.npz", "model.json", "notes.txt"}


@pytest.mark.parametrize("part", ["", "model.json", "arrays.npz"])
def test_a_read_only_model_is_not_replaced(path, part):
    (path / part).chmod(0o555)
    with pytest.raises(UserError, match="read-only"):
        store.save(path, "sets", {}, {}, overwrite=True)
    assert load(path, "sets")[0]["note"] == "é"
