import json
from pathlib import Path

import httpx2
import huggingface_hub
import numpy as np
import pytest
from scipy.special import erf, softmax

from cddgen import UserError
from cddgen.text.encoder.reading import read_encoder
from tests.text import tiny_encoder as tiny

# Every 48th number of each vector, by sentence-transformers on PyTorch.
REFERENCE = json.loads(Path(__file__).with_name("reference_vectors.json").read_bytes())


@pytest.fixture
def folder(tmp_path):
    return tiny.write_encoder(tmp_path / "tiny")


def naive_states(ids):
    tensors = tiny.tensors(0)

    def dense(name, x):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": range(len(ids)), "token_type": [0] * len(ids)}
    parts = (tensors[f"embeddings.{kind}_embeddings.weight"][own] for kind, own in rows.items())
    x = norm("embeddings", sum(parts))
    for at in (f"encoder.layer.{n}" for n in range(tiny.LAYERS)):
        names = ("query", "key", "value")
        split = (np.hsplit(dense(f"{at}.attention.self.{name}", x), tiny.HEADS) for name in names)
        heads = [
            softmax(q @ k.T / q.shape[1] ** 0.5, 1) @ v for q, k, v in zip(*split, strict=True)
        ]
        x = x + dense(f"{at}.attention.output.dense", np.hstack(heads))
        x = norm(f"{at}.attention.output", x)
        hidden = dense(f"{at}.intermediate.dense", x)
        hidden *= (1 + erf(hidden / 2**0.5)) / 2
        x = norm(f"{at}.output", x + dense(f"{at}.output.dense", hidden))
    return x


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token"])
def test_it_matches_a_naive_bert_in_any_batch(folder, pooling):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({f"pooling_mode_{pooling}": True}))
    encoder, texts = read_encoder(folder), ["java", "web java data engineer x", "java " * 99, ""]
    vectors = encoder.embed(texts)
    for text, vector in zip(texts, vectors, strict=True):
        states = naive_states([1, *map(tiny.VOCABULARY.index, text.split()[:62]), 2])
        pooled = states[0] if pooling == "cls_token" else states.mean(axis=0)
        np.testing.assert_allclose(vector, pooled / np.linalg.norm(pooled), atol=2e-3)
    np.testing.assert_array_equal(encoder.embed(["web"] * 200 + texts[:1])[-1], vectors[0])


@pytest.mark.parametrize("name", REFERENCE)
def test_a_real_encoder_gives_the_reference_vectors(name):
    if not isinstance(huggingface_hub.try_to_load_from_cache(name, "model.safetensors"), str):
        pytest.skip("The tests download nothing. Train once with this encoder to check it.")
    vectors = read_encoder(name).embed(list(REFERENCE[name]))
    np.testing.assert_allclose(vectors[:, ::48], list(REFERENCE[name].values()), atol=5e-4)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("config.json", '{"model_type": "mpnet"}', "uses 'mpnet'"),
        ("modules.json", '[{"type": "models.Dense"}]', "uses 'Dense'"),
        ("config.json", "[]", "cannot be read"),
        ("tokenizer.json", "{", "cannot be read"),
        ("model.safetensors", "version https://git-lfs", "cannot be read"),
        ("tokenizer.json", None, "has no file tokenizer.json"),
    ],
)
def test_an_encoder_that_cannot_be_run_is_refused(folder, file, text, message):
    (folder / file).write_text(text) if text else (folder / file).unlink()
    with pytest.raises(UserError, match=message):
        read_encoder(folder)


def test_a_name_downloads_only_what_is_needed_and_says_when_it_cannot(folder, monkeypatch):
    offered, fetched = [*(path.name for path in folder.iterdir()), "pytorch_model.bin"], []

    def download(name, file):
        fetched.append(file)
        return str(folder / file)

    def offline(name):
        raise httpx2.ConnectError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda name: offered)
    assert read_encoder("made-up/tiny").about["name"] == "made-up/tiny"
    assert fetched == ["config.json", "tokenizer.json", "model.safetensors"]
    monkeypatch.setattr(huggingface_hub, "list_repo_files", offline)
    with pytest.raises(UserError, match="Offline, give --encoder a folder"):
        read_encoder("made-up/tiny")
    with pytest.raises(UserError, match="neither a folder nor"):
        read_encoder(folder / "no" / "such")
