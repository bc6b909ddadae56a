import hashlib
import json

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
    rewrite(path, arrays_sha256=hashlib.sha256((path / "arrays.npz").read_bytes()).hexdigest())
    with pytest.raises(UserError, match="allow_pickle"):
        load(path, "sets")
