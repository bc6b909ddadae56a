"""One step of two tasks: tuning the teacher's last layer, and fitting a table to its vectors."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.titles.classifier.steps import ADAM, l2_normalized, sparse_adagrad
from cddgen.titles.ranking import NO_CODE
from cddgen.training.batches import Packed, row_sums
from cddgen.training.phase import Step


class Batch(NamedTuple):
    """The texts' features, and the teacher's vectors of them. An unlabelled text has NO_CODE."""

    features: Packed
    vectors: Float[Array | np.ndarray, "*steps batch dimensions"]
    classes: Int[Array | np.ndarray, "*steps batch"]


class State(NamedTuple):
    """`head` has the tuned `layer`, and the `classes`' vectors. `squares` are Adagrad's."""

    table: Float[Array | np.ndarray, "features dimensions"]
    squares: Float[Array | np.ndarray, " features"]
    head: dict
    optimizer: optax.OptState


class Report(NamedTuple):
    tuning_loss: Float[Array, ""]
    mimicking_loss: Float[Array, ""]


def tuning_loss(head: dict, batch: Batch, sharpness: float) -> Float[Array, ""]:
    titles = l2_normalized(batch.vectors @ head["layer"])
    logits = (sharpness * titles) @ l2_normalized(head["classes"]).T
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, jnp.maximum(batch.classes, 0))
    return jnp.where(batch.classes == NO_CODE, 0, losses).mean()


def mimicking_loss(
    sums: Float[Array, "batch dimensions"], targets: Float[Array | np.ndarray, "batch dimensions"]
) -> Float[Array, ""]:
    """One less the cosine. The tuned layer is linear, so it applies to the table afterwards."""
    return 1 - jnp.sum(l2_normalized(sums) * targets, axis=1).mean()


def make_step(config: ConfigDict, gains: Float[Array, " features"], total_steps: int) -> Step:
    """Both rates fall linearly to zero."""

    def step(
        key: PRNGKeyArray, state: State, batch: Batch, count: Int[Array, ""]
    ) -> tuple[State, Report]:
        left = 1 - count / total_steps
        tuning, gradients = jax.value_and_grad(tuning_loss)(state.head, batch, config.sharpness)
        updates, optimizer = ADAM.update(gradients, state.optimizer)
        head = optax.tree.add_scale(state.head, -config.tuning_rate * left, updates)

        table, ids = jnp.asarray(state.table), batch.features.ids
        sums = row_sums(batch.features, table[ids] * gains[ids][:, None], config.batch_size)
        mimicking, sum_gradients = jax.value_and_grad(mimicking_loss)(sums, batch.vectors)
        rate, squares = config.mimicking_rate * left, jnp.asarray(state.squares)
        table, squares = sparse_adagrad(table, squares, batch.features, sum_gradients, rate)
        return State(table, squares, head, optimizer), Report(tuning, mimicking)

    return step
