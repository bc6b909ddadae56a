"""Trains Mimick or GWR on the poster's loss: the mean squared distance from W."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.training.batches import chunking, shuffled_rows
from cddgen.training.devices import by_rows
from cddgen.words import network_guess
from cddgen.words.characters import FIRST_LETTER, alphabet_of, buckets
from cddgen.words.mimickers import Lessons, Vectors
from cddgen.words.networks import Gwr, Mimick, network_for
from cddgen.words.skipgram import Tables

FEWEST_STEPS = 50  # For each epoch, so that a small vocabulary is learnt too.


class State(NamedTuple):
    params: dict
    optimizer: optax.OptState


class Batch(NamedTuple):
    """Each bucket's characters, and the rows of W for all the buckets together."""

    characters: list[Int[Array | np.ndarray, "..."]]
    rows: Int[Array | np.ndarray, "*steps batch"]


def loss(
    params: dict, network: Mimick | Gwr, table: Array, batch: Batch, weights: Float[Array, " batch"]
) -> Float[Array, ""]:
    guessed = jnp.asarray(
        network.apply({"params": params}, jax.tree.map(by_rows, batch.characters))
    )
    return weights @ jnp.sum((guessed - table[batch.rows]) ** 2, axis=-1)


class NetworkMimicker:
    def __init__(self, config: ConfigDict, words: Sequence[str]) -> None:
        self.config, self.words, self.alphabet = config, words, alphabet_of(words)
        self.network = network_for(config, len(self.alphabet) + FIRST_LETTER)
        self.adam = optax.scale_by_adam()

    def start(self) -> State:
        def first(key: Array) -> State:
            params = dict(self.network.init(key, [jnp.ones((1, 2), int)])["params"])
            return State(params, self.adam.init(params))

        return jax.jit(first)(jax.random.key(self.config.seed))

    def lessons(self, evidence: Int[np.ndarray, " words"]) -> Lessons:
        """Every batch draws from each bucket in proportion, so all batches have one shape."""
        config, taught = self.config, np.flatnonzero(evidence)
        parts = list(buckets([self.words[n] for n in taught.tolist()], self.alphabet))
        shares = np.array([len(members) / len(taught) for members, _ in parts])
        sizes = np.ceil(shares * min(config.mimic_batch, len(taught))).astype(int)
        weights = jnp.asarray(np.repeat(shares / sizes, sizes))
        epoch_steps = max(math.ceil(len(taught) / sizes.sum()), FEWEST_STEPS)
        chunks, steps = chunking(config.mimic_epochs * epoch_steps)

        def batches(round_: int, chunk: int) -> Batch:
            characters, rows = [], []
            for (members, ids), size in zip(parts, sizes, strict=True):
                chosen = shuffled_rows(config.seed + (round_ << 32), len(ids), size)
                places = chosen(chunk * steps, steps)
                characters.append(ids[places])
                rows.append(taught[members[places]])
            return Batch(characters, np.hstack(rows))

        def update(state: State, table: Array, batch: Batch, done: Array) -> tuple[State, Array]:
            value, grads = jax.value_and_grad(loss)(
                state.params, self.network, table, batch, weights
            )
            changes, optimizer = self.adam.update(grads, state.optimizer)
            rate = config.mimic_rate * jnp.minimum(1, 2 * (1 - done))
            return State(optax.tree.add_scale(state.params, -rate, changes), optimizer), value

        return Lessons(update, batches, chunks, steps)

    def target(self, tables: Tables, evidence: np.ndarray) -> Vectors:
        return np.asarray(tables.words)

    def _arrays(self, state: State) -> dict:
        return {"alphabet": self.alphabet, "params": jax.device_get(state.params)}

    def guess(self, state: State, words: Sequence[str]) -> Vectors:
        return network_guess.guess(self.config, self._arrays(state), words)

    def refined(self, state: State, table: Vectors, evidence: np.ndarray) -> Vectors:
        return self.guess(state, self.words)

    def export(self, state: State, refined: Vectors) -> dict:
        return {"table": {"values": refined}, "guesser": self._arrays(state)}
