"""The character model that each value of the config field `method` stands for.

Their modules are imported on first use. Only the networks need Flax, and a saved default model
answers without JAX, so both start sooner this way.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ml_collections import ConfigDict

from cddgen.words.tables import Vectors


class CharacterModel(NamedTuple):
    """How one is trained, and how a trained one answers.

    Attributes:
        mimicker: Maps a config and a vocabulary to a `Mimicker`.
        embedder: Maps a trained `Model` to a function from unseen words to their vectors.
    """

    mimicker: Callable[[ConfigDict, Sequence[str]], Any]
    embedder: Callable[[Any], Callable[[Sequence[str]], Vectors]]


def ngram_mimicker(config: ConfigDict, words: Sequence[str]) -> Any:
    from cddgen.words.ngram_mimicker import NgramMimicker

    return NgramMimicker(config, words)


def network_mimicker(config: ConfigDict, words: Sequence[str]) -> Any:
    from cddgen.words.network_mimicker import NetworkMimicker

    return NetworkMimicker(config, words)


def ngram_embedder(model: Any) -> Callable[[Sequence[str]], Vectors]:
    from cddgen.words.ngram_vectors import NgramEmbedder

    return NgramEmbedder(model.config, model.words, model.table, model.character_arrays)


def network_embedder(model: Any) -> Callable[[Sequence[str]], Vectors]:
    from cddgen.words.network_vectors import embed

    return functools.partial(embed, model.config, model.character_arrays)


NETWORK = CharacterModel(network_mimicker, network_embedder)
METHODS: dict[str, CharacterModel | None] = {
    "table": None,
    "ngrams": CharacterModel(ngram_mimicker, ngram_embedder),
    "lstm": NETWORK,
    "cnn": NETWORK,
}
