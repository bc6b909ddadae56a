"""The two character networks of Iterative Mimicking: Mimick and GWR.

Each takes its words in buckets of like length, from the narrowest to the widest, and returns
their vectors in that order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.training.devices import by_rows
from cddgen.words.characters import PAD

Ids = Int[Array, "_words _length"]
# The Flax collections that training measures, where it learns `params`.
BATCH_STATS, TARGET_STATS = "batch_stats", "target_stats"
# These biases are added to the stored ones, so they are part of the saved format.
LSTM_FORGET_BIAS, HIGHWAY_GATE_BIAS = 1.0, -2.0


class LstmState(NamedTuple):
    hidden: Float[Array, "words units"]
    cell: Float[Array, "words units"]


class Lstm(nn.Module):
    """Returns each word's hidden state after its last character."""

    units: int

    @nn.compact
    def __call__(
        self, table: Float[Array, "alphabet width"], buckets: Sequence[Ids]
    ) -> Float[Array, "words units"]:
        # Projecting the alphabet is cheaper than projecting each character.
        projected = nn.Dense(4 * self.units, name="input")(table)
        kernel = self.param("kernel", nn.initializers.orthogonal(), (self.units, 4 * self.units))

        def read(state: LstmState, ids: Int[Array, " active"]) -> tuple[LstmState, None]:
            gates = projected[ids] + state.hidden @ kernel
            input_gate, forget_gate, output_gate, candidate = jnp.split(gates, 4, axis=-1)
            cell = nn.sigmoid(forget_gate + LSTM_FORGET_BIAS) * state.cell
            cell += nn.sigmoid(input_gate) * jnp.tanh(candidate)
            hidden = nn.sigmoid(output_gate) * jnp.tanh(cell)
            is_padding = (ids == PAD)[:, None]
            return LstmState(jnp.where(is_padding, state.hidden, hidden), cell), None

        # All the buckets are read together, and each one leaves the batch where it ends.
        zeros = jnp.zeros((sum(map(len, buckets)), self.units))
        state, start, finished = LstmState(zeros, zeros), 0, []
        for number, bucket in enumerate(buckets):
            count, end = bucket.shape
            characters = jnp.vstack([ids[:, start:end] for ids in buckets[number:]])
            state, _ = jax.lax.scan(read, state, characters.T)
            finished.append(state.hidden[:count])
            state, start = LstmState(state.hidden[count:], state.cell[count:]), end
        return jnp.vstack(finished)


def reversed_words(ids: Int[Array, "words length"]) -> Int[Array, "words length"]:
    """The padding stays at the end."""
    lengths = jnp.sum(ids != PAD, axis=1, keepdims=True)
    places = (lengths - 1 - jnp.arange(ids.shape[1])[None]) % ids.shape[1]
    return jnp.take_along_axis(ids, places, axis=1)


class Network(nn.Module):
    """What Mimick and GWR share. The fields are the config's, and `width` is a character's."""

    alphabet: int
    width: int
    dimensions: int
    standardize: bool
    norm_momentum: float
    output_init: float

    def character_table(self) -> Float[Array, "alphabet width"]:
        return self.param("characters", nn.initializers.normal(1.0), (self.alphabet, self.width))

    def batch_norm(self, features: Float[Array, "words features"], training: bool) -> Array:
        """Outside training it uses stored averages, so a vector never depends on its batch."""
        return nn.BatchNorm(not training, momentum=self.norm_momentum, name="norm")(features)

    def output(self, features: Float[Array, "words features"]) -> Float[Array, "words dimensions"]:
        small = nn.initializers.normal(self.output_init)
        return nn.Dense(self.dimensions, kernel_init=small, name="outer")(features)


class Mimick(Network):
    """Pinter et al. (2017): a bidirectional LSTM, then a dense layer, tanh and a dense layer."""

    units: int
    dense_units: int
    dense_bias_init: float

    @nn.compact
    def __call__(
        self, buckets: Sequence[Ids], training: bool = False
    ) -> Float[Array, "words dimensions"]:
        table = self.character_table()
        forward = Lstm(self.units, name="forward")(table, buckets)
        backward = Lstm(self.units, name="backward")(table, list(map(reversed_words, buckets)))
        features = by_rows(jnp.hstack([forward, backward]))
        if self.standardize:
            features = self.batch_norm(features, training)
        # Around zero, tanh is nearly a straight line. Spread biases make the layer bend.
        spread = nn.initializers.normal(self.dense_bias_init)
        features = jnp.tanh(nn.Dense(self.dense_units, bias_init=spread, name="inner")(features))
        return self.output(features)


class Gwr(Network):
    """Kim et al. (2018): convolutions of widths 1, 2 and so on, max pooling and highway layers."""

    filters: tuple[int, ...]
    highways: int

    @nn.compact
    def __call__(
        self, buckets: Sequence[Ids], training: bool = False
    ) -> Float[Array, "words dimensions"]:
        table = self.character_table()
        layers = [nn.Dense(size, name=f"width{k}") for k, size in enumerate(self.filters, 1)]
        features = by_rows(jnp.vstack([pooled(layers, table, ids) for ids in buckets]))
        # A maximum lies far from zero, where tanh is flat and makes all words look alike.
        features = self.batch_norm(features, training) if self.standardize else jnp.tanh(features)
        size = features.shape[-1]
        for n in range(self.highways):
            gate = nn.sigmoid(nn.Dense(size, name=f"gate{n}")(features) + HIGHWAY_GATE_BIAS)
            changed = nn.relu(nn.Dense(size, name=f"highway{n}")(features))
            features = gate * changed + (1 - gate) * features
        return self.output(features)


def pooled(
    layers: Sequence[nn.Dense],
    table: Float[Array, "alphabet width"],
    ids: Int[Array, "words length"],
) -> Float[Array, "words filters"]:
    """Each filter's highest value over a word. The k-th layer reads k characters at a time."""
    words, length = ids.shape
    padded = jnp.pad(ids, ((0, 0), (0, len(layers))), constant_values=PAD)
    # A window that would start in the padding repeats the first, which leaves the maximum as it is.
    starts = jnp.where(ids == PAD, 0, jnp.arange(length)[None])
    places = starts[:, :, None] + jnp.arange(len(layers))[None, None]
    windows = table[padded[jnp.arange(words)[:, None, None], places]]
    # With one row a window, XLA's CPU gradient is three times as fast as with a word axis.
    windows = windows.reshape(words * length, -1)
    maxima = []
    for k, layer in enumerate(layers, 1):
        values = layer(windows[:, : k * table.shape[1]])
        maxima.append(values.reshape(words, length, -1).max(axis=1))
    return jnp.hstack(maxima)


def network_for(config: ConfigDict, alphabet: int) -> Network:
    shared = {
        "alphabet": alphabet,
        "width": config.character_dimensions,
        "dimensions": config.dimensions,
        "standardize": config.standardize,
        "norm_momentum": config.norm_momentum,
        "output_init": config.output_init,
    }
    if config.method == "lstm":
        return Mimick(
            units=config.hidden,
            dense_units=config.dense_ratio * config.hidden,
            dense_bias_init=config.dense_bias_init,
            **shared,
        )
    return Gwr(filters=config.filters, highways=config.highways, **shared)
