"""Reads an encoder from a folder of Hugging Face's files, or downloads those by its name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.text.encoder.model import LENGTHS, Encoder, require_libraries

REQUIRED = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
# Only sentence-transformers writes these two.
MODULES, POOLING = "modules.json", "1_Pooling/config.json"
PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}
POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "mean": "mean", "cls": "cls"}
LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "attended_norm": "attention.output.LayerNorm",
    "hidden": "intermediate.dense",
    "output": "output.dense",
    "output_norm": "output.LayerNorm",
}
EXAMPLE = "sentence-transformers/all-MiniLM-L6-v2"


def read_encoder(source: Encoder | StrPath) -> Encoder:
    """`source` is a folder, or a name on the Hugging Face Hub."""
    if isinstance(source, Encoder):
        return source
    require_libraries("huggingface_hub", "safetensors", "tokenizers")
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    is_folder = Path(source).is_dir()
    folder = Path(source) if is_folder else downloaded(str(source))
    if missing := [file for file in REQUIRED if not (folder / file).is_file()]:
        raise UserError(f"The encoder {source} has no file {missing[0]}.")

    def settings(file: str) -> Any:
        return json.loads((folder / file).read_bytes()) if (folder / file).is_file() else {}

    try:
        config = settings(CONFIG)
        require_bert(source, config, settings(MODULES) or [])
        about = {
            "name": folder.resolve().name if is_folder else str(source),
            "heads": config["num_attention_heads"],
            "epsilon": config["layer_norm_eps"],
            "pooling": pooling_of(source, settings(POOLING)),
        }
        tokenizer = np.frombuffer((folder / TOKENIZER).read_bytes(), np.uint8)
        arrays = bert_arrays(load_file(folder / WEIGHTS), config["num_hidden_layers"])
        encoder = Encoder(about, arrays | {"tokenizer": tokenizer})
        if encoder.tokenizer.get_vocab_size() > len(arrays["tokens"]):
            raise ValueError("its tokenizer has more tokens than its weights")
    except UserError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        reason = f"{type(error).__name__}: {error}"
        raise UserError(f"The encoder {source} cannot be read ({reason}).") from None
    return encoder


def downloaded(name: str) -> Path:
    """The model's folder in the Hub's cache. The Hub's client shows the progress bars."""
    import httpx2
    from huggingface_hub import errors, hf_hub_download, list_repo_files, try_to_load_from_cache

    try:
        # The weights come last, so with them the cache has all that the model offers.
        if isinstance(weights := try_to_load_from_cache(name, WEIGHTS), str):
            return Path(weights).parent
        offered = list_repo_files(name)
        if missing := [file for file in REQUIRED if file not in offered]:
            raise UserError(f"The encoder {name} has no file {missing[0]}.")
        files = [file for file in (MODULES, POOLING, *REQUIRED) if file in offered]
        paths = [hf_hub_download(name, file) for file in files]
        return Path(paths[-1]).parent
    except errors.HFValidationError, errors.RepositoryNotFoundError:
        raise UserError(
            f"The encoder {name} is neither a folder nor a public model on Hugging Face, "
            f"such as {EXAMPLE}."
        ) from None
    except httpx2.HTTPError, errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled:
        raise UserError(
            f"Could not download the encoder {name}: Hugging Face is out of reach, or refused. "
            "Offline, give --encoder a folder with the model's files, or leave it out."
        ) from None


def require_bert(source: StrPath, config: Mapping, modules: list[Mapping]) -> None:
    usual = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
    odd = [config[name] for name, value in usual.items() if config.get(name, value) != value]
    odd += sorted({module["type"].rpartition(".")[2] for module in modules} - PLAIN_MODULES)
    if odd:
        raise UserError(
            f"The encoder {source} uses {odd[0]!r}. Only plain BERT models run, such as {EXAMPLE}."
        )


def pooling_of(source: StrPath, settings: Mapping) -> str:
    """Older files have a flag for each mode, and newer ones name it."""
    prefix = "pooling_mode_"
    flagged = [key.removeprefix(prefix) for key, on in settings.items() if prefix in key and on]
    mode = " and ".join(flagged) or str(settings.get("pooling_mode", "mean"))
    if mode not in POOLINGS:
        raise UserError(
            f"The encoder {source} pools by {mode}, not by the mean or the first token."
        )
    return POOLINGS[mode]


def bert_arrays(tensors: Mapping[str, np.ndarray], layers: int) -> dict:
    """In half precision, which halves a saved model. PyTorch's matrices are transposed."""
    named = {name.removeprefix("bert."): tensor for name, tensor in tensors.items()}

    def stacked(path: str) -> np.ndarray:
        tensors = [named[f"encoder.layer.{layer}.{path}"].T for layer in range(layers)]
        return np.stack(tensors, dtype=np.float16)

    kinds = ("weight", "bias")
    positions = named["embeddings.position_embeddings.weight"][: LENGTHS[-1]]
    network = {
        # A lone text's tokens are all of the first type.
        "positions": positions + named["embeddings.token_type_embeddings.weight"][:1],
        "norm": {kind: named[f"embeddings.LayerNorm.{kind}"] for kind in kinds},
        "layers": {
            part: {kind: stacked(f"{path}.{kind}") for kind in kinds}
            for part, path in LAYER_PARTS.items()
        },
    }
    tokens = named["embeddings.word_embeddings.weight"].astype(np.float16)
    return {"tokens": tokens, "network": network}
