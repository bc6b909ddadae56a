"""A BERT with random weights, in the files that Hugging Face's models have."""

import json
from string import ascii_lowercase

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS = 24, 2, 2
WORDS = ["data", "java", "web", "developer", "engineer", "designer", "graphic", "artist"]
VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", *WORDS, *ascii_lowercase]
VOCABULARY += [f"##{letter}" for letter in ascii_lowercase]
# These have the vector of an English word, as in a multilingual encoder.
TRANSLATIONS = {"gestalterin": "designer", "дизайнер": "designer", "entwickler": "developer"}


def tensors(seed):
    rng = np.random.default_rng(seed)
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for n in range(LAYERS):
        own = dict.fromkeys(
            ["self.query", "self.key", "self.value", "output.dense"], (WIDTH, WIDTH)
        )
        parts = {f"attention.{name}": shape for name, shape in own.items()}
        parts |= {"intermediate.dense": (32, WIDTH), "output.dense": (WIDTH, 32)}
        parts |= dict.fromkeys(["attention.output.LayerNorm", "output.LayerNorm"], (WIDTH,))
        shapes |= {f"encoder.layer.{n}.{name}": shape for name, shape in parts.items()}
    found = {}
    for name, shape in shapes.items():
        found[f"{name}.weight"] = rng.normal(float("LayerNorm" in name), 0.15, shape)
        found[f"{name}.bias"] = rng.normal(0, 0.1, shape[0])
    tokens = rng.normal(size=(len(VOCABULARY), WIDTH))
    translated = tokens[[VOCABULARY.index(word) for word in TRANSLATIONS.values()]]
    found["embeddings.word_embeddings.weight"] = np.vstack([tokens, translated])
    found["embeddings.position_embeddings.weight"] = rng.normal(0, 0.2, (80, WIDTH))
    found["embeddings.token_type_embeddings.weight"] = rng.normal(0, 0.2, (2, WIDTH))
    return {name: tensor.astype(np.float32) for name, tensor in found.items()}


def write_encoder(folder, seed=0):
    folder.mkdir(parents=True)
    ids = {token: n for n, token in enumerate([*VOCABULARY, *TRANSLATIONS])}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordPiece", "vocab": ids, "max_input_chars_per_word": 100, **pieces},
    }
    config = {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "layer_norm_eps": 1e-12}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "bert"}))
    save_file(tensors(seed), folder / "model.safetensors")
    return folder
