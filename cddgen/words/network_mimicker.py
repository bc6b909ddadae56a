"""Trains Mimick or GWR on the published loss: the mean squared distance from the word table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.training.batches import chunking, shuffled_rows
from cddgen.training.devices import by_rows
from cddgen.words import network_vectors
from cddgen.words.blocks import round_seed
from cddgen.words.characters import FIRST_LETTER, PAD, Bucket, alphabet_of, buckets
from cddgen.words.mimicker import Counts, Plan
from cddgen.words.networks import BATCH_STATS, TARGET_STATS, Network, network_for
from cddgen.words.skipgram import Tables
from cddgen.words.tables import Vectors

# The state is a dict of the network's Flax collections, with the optimizer's state under this key.
OPTIMIZER = "optimizer"
SMALLEST_DEVIATION = 1e-6  # A table of one word has none.


class Batch(NamedTuple):
    """Each bucket's characters, and the table's rows for all the buckets together."""

    characters: list[Int[Array | np.ndarray, "..."]]
    rows: Int[Array | np.ndarray, "*steps batch"]


def loss(
    params: dict,
    state: dict,
    network: Network,
    table: Float[Array, "words dimensions"],
    batch: Batch,
    weights: Float[Array, " batch"],
) -> tuple[Float[Array, ""], dict]:
    """Also returns the collections that the batch has changed."""
    variables = collections_of(state) | {"params": params}
    characters = jax.tree.map(by_rows, batch.characters)
    outputs, changed = network.apply(variables, characters, training=True, mutable=BATCH_STATS)
    targets = table[batch.rows]
    if network.standardize:
        targets = (targets - state[TARGET_STATS]["mean"][None]) / state[TARGET_STATS]["deviation"]
    return weights @ jnp.sum((outputs - targets) ** 2, axis=-1), dict(changed)


def collections_of(state: dict) -> dict:
    return {name: arrays for name, arrays in state.items() if name != OPTIMIZER}


def hidden_kernels(params: dict) -> dict:
    """Marks the weights that Muon moves. Tables, biases and the output layer are left to Adam."""

    def mark(path: tuple, _: Array) -> optax.contrib.MuonDimensionNumbers | None:
        is_hidden_kernel = path[-1].key == "kernel" and path[0].key != "outer"
        return optax.contrib.MuonDimensionNumbers() if is_hidden_kernel else None

    return jax.tree.map_with_path(mark, params)


def optimizer(config: ConfigDict) -> optax.GradientTransformation:
    """Gives the direction of ascent. With Muon, Mimick holds more of a table in the same time."""
    if not config.muon_scale:
        return optax.scale_by_adam()
    return optax.contrib.muon(
        learning_rate=-1.0,  # The step applies the rate, and its sign.
        ns_steps=config.muon_iterations,
        beta=config.muon_momentum,
        consistent_rms=config.muon_scale,
        muon_weight_dimension_numbers=hidden_kernels,
    )


def learning_rate(config: ConfigDict, done: Float[Array, ""]) -> Float[Array, ""]:
    """It rises from zero, stays level, and falls to zero by the end of the round."""
    rising = done / config.mimic_warmup if config.mimic_warmup else 1.0
    falling = (1 - done) / config.mimic_decay
    return config.mimic_rate * jnp.minimum(1.0, jnp.minimum(rising, falling))


def trimmed(bucket: Bucket) -> Bucket:
    """Without the columns that hold only padding."""
    return bucket._replace(ids=bucket.ids[:, (bucket.ids != PAD).any(axis=0)])


class NetworkMimicker:
    def __init__(self, config: ConfigDict, words: Sequence[str]) -> None:
        self.config, self.words = config, words
        self.alphabet = alphabet_of(words)
        self.network = network_for(config, len(self.alphabet) + FIRST_LETTER)
        self.optimizer = optimizer(config)

    def initial_state(self) -> dict:
        def initialize(key: PRNGKeyArray) -> dict:
            state = dict(self.network.init(key, [jnp.ones((1, 2), int)]))
            if self.config.standardize:
                mean = jnp.zeros(self.config.dimensions)
                state[TARGET_STATS] = {"mean": mean, "deviation": jnp.ones(())}
            return state | {OPTIMIZER: self.optimizer.init(state["params"])}

        return jax.jit(initialize)(jax.random.key(self.config.seed))

    def plan(self, counts: Counts) -> Plan:
        """Every batch draws from each bucket in proportion, so all batches have one shape."""
        config, mimicked = self.config, np.flatnonzero(counts)
        words = [self.words[row] for row in mimicked.tolist()]
        parts = list(map(trimmed, buckets(words, self.alphabet)))
        shares = np.array([len(part.members) / len(words) for part in parts])
        sizes = np.ceil(shares * min(config.mimic_batch, len(words))).astype(int)
        # Rounding the sizes up favours small buckets, and these weights undo that.
        weights = jnp.asarray(np.repeat(shares / sizes, sizes))
        epoch_steps = max(math.ceil(len(words) / sizes.sum()), config.min_mimic_steps)
        chunks, chunk_steps = chunking(config.mimic_epochs * epoch_steps)

        def batches(round_: int, chunk: int) -> Batch:
            characters, rows = [], []
            for part, size in zip(parts, sizes.tolist(), strict=True):
                shuffled = shuffled_rows(round_seed(config.seed, round_), len(part.ids), size)
                chosen = shuffled(chunk * chunk_steps, chunk_steps)
                characters.append(part.ids[chosen])
                rows.append(mimicked[part.members[chosen]])
            return Batch(characters, np.hstack(rows))

        def update(state: dict, table: Array, batch: Batch, done: Array) -> tuple[dict, Array]:
            (value, changed), grads = jax.value_and_grad(loss, has_aux=True)(
                state["params"], state, self.network, table, batch, weights
            )
            directions, moments = self.optimizer.update(grads, state[OPTIMIZER], state["params"])
            params = optax.tree.add_scale(state["params"], -learning_rate(config, done), directions)
            return state | changed | {"params": params, OPTIMIZER: moments}, value

        return Plan(update, batches, chunks, chunk_steps)

    def prepare(self, state: dict, tables: Tables, counts: Counts) -> tuple[dict, Vectors]:
        """All dimensions share one deviation, so standardizing only scales the published loss."""
        table = np.asarray(tables.words)
        if self.config.standardize:
            mimicked = table[counts > 0]
            mean = mimicked.mean(axis=0)
            deviation = np.asarray(max((mimicked - mean).std(), SMALLEST_DEVIATION), np.float32)
            state = state | {TARGET_STATS: {"mean": mean, "deviation": deviation}}
        return state, table

    def embed(self, state: dict, words: Sequence[str]) -> Vectors:
        return network_vectors.embed(self.config, self._arrays(state), words)

    def vocabulary_vectors(self, state: dict, target: Vectors, counts: Counts) -> Vectors:
        return self.embed(state, self.words)

    def export(self, state: dict, vectors: Vectors, counts: Counts) -> tuple[dict, dict]:
        return {"values": vectors}, self._arrays(state)

    def _arrays(self, state: dict) -> dict:
        return {"alphabet": self.alphabet} | jax.device_get(collections_of(state))
