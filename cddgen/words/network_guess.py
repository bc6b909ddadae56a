"""A character network's vectors for any words."""

import functools
from collections.abc import Sequence

import jax
import numpy as np
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.words.characters import FIRST_LETTER, buckets
from cddgen.words.networks import Gwr, Mimick, network_for

TILE = 128  # Every call has this many rows, so a word's rounding never depends on the others.


@functools.partial(jax.jit, static_argnums=0)
def tile_vectors(network: Mimick | Gwr, params: dict, ids: Int[Array, "tile width"]) -> Array:
    return jax.numpy.asarray(network.apply({"params": params}, [ids]))


def guess(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Float[np.ndarray, "words _"]:
    network = network_for(config, len(arrays["alphabet"]) + FIRST_LETTER)
    params, vectors = (
        jax.device_put(arrays["params"]),
        np.empty((len(words), config.dimensions), "f"),
    )
    for members, ids in buckets(words, arrays["alphabet"]):
        tiles = np.pad(ids, ((0, -len(ids) % TILE), (0, 0)), "edge").reshape(-1, TILE, ids.shape[1])
        vectors[members] = np.vstack([tile_vectors(network, params, t) for t in tiles])[: len(ids)]
    return vectors
