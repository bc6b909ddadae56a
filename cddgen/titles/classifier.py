"""Trains the default: a title is a sum of feature vectors, classified by a cosine softmax."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.titles.examples import Batch, Examples
from cddgen.training.batches import chunking, row_sums
from cddgen.training.phase import LossReport, Phase

FIRST_SCALE = 0.02
DENSE_RATE_SHARE = 0.1
FEWEST_STEPS = 300
LONGEST_CHUNK = 50
ADAM = optax.scale_by_adam()


class State(NamedTuple):
    """The table is too large for a dense update, so it has Adagrad, with one sum a row."""

    table: Float[Array | np.ndarray, "features dimensions"]
    squares: Float[Array | np.ndarray, " features"]
    dense: dict
    optimizer: optax.OptState


def directions(vectors: Float[Array, "rows dimensions"]) -> Float[Array, "rows dimensions"]:
    return vectors * jax.lax.rsqrt(jnp.sum(vectors**2, axis=-1, keepdims=True) + 1e-6)


def loss(
    sums: Float[Array, "batch dimensions"],
    dense: dict,
    meanings: Float[Array, "batch meaning"],
    codes: Array,
    sharpness: float,
) -> Float[Array, ""]:
    titles = sharpness * directions(sums + meanings @ dense["projection"])
    logits = titles @ directions(dense["classes"]).T
    return optax.softmax_cross_entropy_with_integer_labels(logits, codes).mean()


class Classifier:
    """`meanings` has a fixed word vector for each term. It may have no columns."""

    def __init__(
        self, config: ConfigDict, examples: Examples, meanings: Float[np.ndarray, "terms meaning"]
    ) -> None:
        self.config, self.examples, self.meanings = config, examples, meanings
        self.gains = np.ones(len(examples.features), np.float32)
        self.gains[: len(examples.features.strings)] = config.word_gain

    def start(self) -> State:
        rng, width = np.random.default_rng(self.config.seed), self.config.dimensions
        table = rng.standard_normal((len(self.gains), width), np.float32) * FIRST_SCALE
        dense = {
            "classes": rng.standard_normal((self.examples.codes.max() + 1, width), "f") * 0.1,
            "projection": np.zeros((self.meanings.shape[1], width), np.float32),
        }
        return State(table, np.full(len(table), 1e-12, np.float32), dense, ADAM.init(dense))

    def phase(self) -> Phase:
        config, size = self.config, self.config.batch_size
        wanted = max(math.ceil(config.epochs * len(self.examples.taught) / size), FEWEST_STEPS)
        chunks, steps = chunking(wanted, LONGEST_CHUNK)
        gains, meanings = jnp.asarray(self.gains), jnp.asarray(self.meanings)

        def step(
            key: PRNGKeyArray, state: State, batch: Batch, count: Array
        ) -> tuple[State, LossReport]:
            rows, ids = batch.features
            table, gain = jnp.asarray(state.table), gains[ids]
            sums = row_sums(batch.features, table[ids] * gain[:, None], size)
            meant = row_sums(batch.terms, meanings[batch.terms.ids], size)
            value, (pulls, grads) = jax.value_and_grad(loss, (0, 1))(
                sums, state.dense, meant, batch.codes, config.sharpness
            )
            rate = config.learning_rate * (1 - count / (chunks * steps))
            strength = jnp.mean(pulls**2, axis=1).at[rows].get(mode="fill", fill_value=0)
            squares = jnp.asarray(state.squares).at[ids].add(strength)
            rates = jnp.where(rows < size, rate * jax.lax.rsqrt(squares[ids]), 0)
            table = table.at[ids].add(-rates[:, None] * pulls.at[rows].get(mode="clip"))
            changes, optimizer = ADAM.update(grads, state.optimizer)
            dense = optax.tree.add_scale(state.dense, -DENSE_RATE_SHARE * rate, changes)
            return State(table, squares, dense, optimizer), LossReport(value)

        return Phase(
            name="classifier",
            step=step,
            batches=lambda chunk: self.examples.batches(steps, chunk),
            chunks=chunks,
            chunk_steps=steps,
        )

    def table(self, state: State) -> Float[np.ndarray, "features dimensions"]:
        """With the gains and the word vectors folded in, so that a title is a plain sum."""
        table = np.asarray(state.table) * self.gains[:, None]
        table[: len(self.meanings)] += self.meanings @ np.asarray(state.dense["projection"])
        return table
