"""The character model that each value of the config field `method` stands for.

Their modules are imported on first use. Only the networks need Flax, and a saved default model
answers without JAX, so both start sooner this way.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ml_collections import ConfigDict

from cddgen.words.tables import Vectors

Embed = Callable[[Sequence[str]], Vectors]


class CharacterModel(NamedTuple):
    """How one is trained, and how a trained one answers.

    Attributes:
        mimicker: Maps a config and a vocabulary to a `Mimicker`.
        embedder: Maps a config, a vocabulary, its table and the character model's arrays to a
            function from unseen words to their vectors.
    """

    mimicker: Callable[[ConfigDict, Sequence[str]], Any]
    embedder: Callable[[ConfigDict, Sequence[str], dict, dict], Embed]


def ngram_mimicker(config: ConfigDict, words: Sequence[str]) -> Any:
    from cddgen.words.ngram_mimicker import NgramMimicker

    return NgramMimicker(config, words)


def network_mimicker(config: ConfigDict, words: Sequence[str]) -> Any:
    from cddgen.words.network_mimicker import NetworkMimicker

    return NetworkMimicker(config, words)


def ngram_embedder(config: ConfigDict, words: Sequence[str], table: dict, arrays: dict) -> Embed:
    from cddgen.words.ngram_vectors import NgramEmbedder

    return NgramEmbedder(config, words, table, arrays)


def network_embedder(config: ConfigDict, words: Sequence[str], table: dict, arrays: dict) -> Embed:
    from cddgen.words.network_vectors import embed

    return functools.partial(embed, config, arrays)


NETWORK = CharacterModel(network_mimicker, network_embedder)
METHODS: dict[str, CharacterModel | None] = {
    "table": None,
    "ngrams": CharacterModel(ngram_mimicker, ngram_embedder),
    "lstm": NETWORK,
    "cnn": NETWORK,
}
