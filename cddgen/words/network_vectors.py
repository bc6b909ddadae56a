"""A trained character network's vectors for any words."""

import functools
from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.words.characters import FIRST_LETTER, buckets
from cddgen.words.networks import TARGET_STATS, Network, network_for
from cddgen.words.tables import Vectors

TILE = 128  # Every call has this many rows, so a word's rounding never depends on the others.


@functools.partial(jax.jit, static_argnums=0)
def tile_vectors(
    network: Network, variables: dict, ids: Int[Array, "tile length"]
) -> Float[Array, "tile dimensions"]:
    vectors = jnp.asarray(network.apply(variables, [ids]))
    if network.standardize:
        target = variables[TARGET_STATS]
        return vectors * target["deviation"] + target["mean"][None]
    return vectors


def embed(config: ConfigDict, arrays: dict, words: Sequence[str]) -> Vectors:
    """`arrays` holds the network's alphabet and its Flax collections."""
    variables = dict(arrays)
    alphabet = variables.pop("alphabet")
    network = network_for(config, len(alphabet) + FIRST_LETTER)
    variables = jax.device_put(variables)
    vectors = np.empty((len(words), config.dimensions), np.float32)
    for members, ids in buckets(words, alphabet):
        missing_rows = -len(ids) % TILE
        tiles = np.pad(ids, ((0, missing_rows), (0, 0)), "edge").reshape(-1, TILE, ids.shape[1])
        outputs = [tile_vectors(network, variables, tile) for tile in tiles]
        vectors[members] = np.vstack(outputs)[: len(ids)]
    return vectors
