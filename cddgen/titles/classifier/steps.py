"""One training step: a title is a sum of feature vectors, classified by a cosine softmax."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.titles.classifier.augmentation import Batch
from cddgen.training.batches import Packed, row_sums
from cddgen.training.phase import LossReport, Step

ADAM = optax.scale_by_adam()
# Both keep a division away from zero.
NORM_EPSILON, ADAGRAD_EPSILON = 1e-6, 1e-12


class State(NamedTuple):
    """The table is too large for a dense update, so it has Adagrad, and the rest has Adam.

    Attributes:
        squares: Adagrad's sum of squared gradients, one for each row of the table.
        dense: The `classes`' vectors, and the `projection` of the fixed word vectors.
    """

    table: Float[Array | np.ndarray, "features dimensions"]
    squares: Float[Array | np.ndarray, " features"]
    dense: dict
    optimizer: optax.OptState


def initial_state(config: ConfigDict, features: int, classes: int, word_dimensions: int) -> State:
    rng, dimensions = np.random.default_rng(config.seed), config.dimensions
    table = rng.standard_normal((features, dimensions), np.float32) * config.table_scale
    dense = {
        "classes": rng.standard_normal((classes, dimensions), np.float32) * config.class_scale,
        "projection": np.zeros((word_dimensions, dimensions), np.float32),
    }
    squares = np.full(features, ADAGRAD_EPSILON, np.float32)
    return State(table=table, squares=squares, dense=dense, optimizer=ADAM.init(dense))


def l2_normalized(vectors: Float[Array, "rows dimensions"]) -> Float[Array, "rows dimensions"]:
    return vectors * jax.lax.rsqrt(jnp.sum(vectors**2, axis=-1, keepdims=True) + NORM_EPSILON)


def cosine_softmax_loss(
    feature_sums: Float[Array, "batch dimensions"],
    dense: dict,
    word_vector_sums: Float[Array, "batch word_dimensions"],
    classes: Int[Array, " batch"],
    sharpness: float,
) -> Float[Array, ""]:
    titles = l2_normalized(feature_sums + word_vector_sums @ dense["projection"])
    logits = (sharpness * titles) @ l2_normalized(dense["classes"]).T
    return optax.softmax_cross_entropy_with_integer_labels(logits, classes).mean()


def sparse_adagrad(
    table: Float[Array, "features dimensions"],
    squares: Float[Array, " features"],
    features: Packed,
    sum_gradients: Float[Array, "batch dimensions"],
    rate: Float[Array, ""],
) -> tuple[Float[Array, "features dimensions"], Float[Array, " features"]]:
    """Moves only the rows in the batch. Each gets the gradient of the sum that it is part of."""
    rows, ids = features
    mean_squares = jnp.mean(sum_gradients**2, axis=1)
    squares = squares.at[ids].add(mean_squares.at[rows].get(mode="fill", fill_value=0))
    is_padding = rows >= len(sum_gradients)
    rates = jnp.where(is_padding, 0, rate * jax.lax.rsqrt(squares[ids]))
    gradients = sum_gradients.at[rows].get(mode="clip")
    return table.at[ids].add(-rates[:, None] * gradients), squares


def make_step(
    config: ConfigDict,
    gains: Float[Array, " features"],
    word_vectors: Float[Array, "terms word_dimensions"],
    total_steps: int,
) -> Step:
    """`gains` weight the features in a sum. The rate falls linearly to zero."""
    size = config.batch_size
    loss_and_gradients = jax.value_and_grad(cosine_softmax_loss, argnums=(0, 1))

    def step(
        key: PRNGKeyArray, state: State, batch: Batch, count: Int[Array, ""]
    ) -> tuple[State, LossReport]:
        table, squares, ids = (
            jnp.asarray(state.table),
            jnp.asarray(state.squares),
            batch.features.ids,
        )
        feature_sums = row_sums(batch.features, table[ids] * gains[ids][:, None], size)
        word_vector_sums = row_sums(batch.terms, word_vectors[batch.terms.ids], size)
        loss, (sum_gradients, dense_gradients) = loss_and_gradients(
            feature_sums, state.dense, word_vector_sums, batch.classes, config.sharpness
        )
        rate = config.learning_rate * (1 - count / total_steps)
        table, squares = sparse_adagrad(table, squares, batch.features, sum_gradients, rate)
        updates, optimizer = ADAM.update(dense_gradients, state.optimizer)
        dense = optax.tree.add_scale(state.dense, -config.dense_rate_share * rate, updates)
        return State(table, squares, dense, optimizer), LossReport(loss)

    return step
