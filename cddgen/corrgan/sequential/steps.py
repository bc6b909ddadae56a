"""The training step, and the review of held-out rows that decides how many to take."""

from typing import Any

import flax.struct
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.corrgan.sequential.losses import Batch, loss
from cddgen.corrgan.sequential.network import Network
from cddgen.training.loop import Metrics

MATRICES = ("expand", "contract")
RAMP_STEPS = 30
MOST_DECAY = 10.0  # On a handful of rows, more would overshoot zero.


class State(flax.struct.PyTreeNode):
    """Training goes on at the full rate until `settle_from`, and the rate then falls to zero.

    Attributes:
        average: A moving average of `params`. It shows how well they would do once settled.
        best_loss: Its lowest loss on the held-out rows.
        stale_reviews: How many reviews in a row have not lowered that.
    """

    params: dict
    optimizer: Any
    average: dict
    best_loss: Float[Array, ""]
    stale_reviews: Int[Array, ""]
    settling: Bool[Array, ""]
    settle_from: Int[Array, ""]
    settle_steps: Int[Array, ""]
    steps: Int[Array, ""]


def optimizer(config: ConfigDict, rows: int) -> optax.GradientTransformation:
    """Muon for the generator's matrices and Adam for the rest, at a rate of 1."""
    stacked = optax.contrib.MuonDimensionNumbers(reduction_axis=1, output_axis=2)
    return optax.contrib.muon(
        learning_rate=1.0,
        weight_decay=min(config.matrix_decay / rows, MOST_DECAY),
        consistent_rms=0.2,
        adam_b2=0.99,
        muon_weight_dimension_numbers=lambda params: {
            name: stacked if name in MATRICES else None for name in params
        },
    )


def with_prior(grads: dict, params: dict, config: ConfigDict, rows: int) -> dict:
    """A Gaussian prior, unlike Adam's own decay, holds back rare items more than common ones."""
    strengths = {
        "item_table": config.item_prior,
        "pair_halves": config.pair_prior,
        # The labels' shortcut goes free, so that a label keeps its own rare items.
        "item_kernel": config.item_prior
        * (jnp.arange(len(params["item_kernel"])) < config.width)[:, None],
    }
    return grads | {name: grads[name] + s / rows * params[name] for name, s in strengths.items()}


def step(
    network: Network,
    config: ConfigDict,
    rows: int,
    key: PRNGKeyArray,
    state: State,
    batch: Batch,
    _: Int[Array, ""],
) -> tuple[State, Metrics]:
    count = state.steps  # The two phases share one schedule.
    gradient = jax.grad(loss, argnums=1, has_aux=True)
    grads, metrics = gradient(network, state.params, key, batch, config.correlation_weight)
    grads = with_prior(grads, state.params, config, rows)
    changes, moments = optimizer(config, rows).update(grads, state.optimizer, state.params)
    settled = state.settling * jnp.minimum((count - state.settle_from) / state.settle_steps, 1)
    rate = config.learning_rate * jnp.minimum((count + 1) / RAMP_STEPS, 1 - settled)
    params = optax.tree.add_scale(state.params, rate, changes)
    # Early on the average is short, so that it does not lag behind fast progress.
    average = optax.incremental_update(params, state.average, jnp.maximum(8 / (8 + count), 0.005))
    return state.replace(
        params=params, optimizer=moments, average=average, steps=count + 1
    ), metrics


def review(
    network: Network, config: ConfigDict, state: State, held_out: Batch
) -> tuple[State, Metrics]:
    """Starts the fall of the rate when the held-out loss stalls, and says when it has ended."""

    def held_out_loss(inputs: tuple[PRNGKeyArray, Batch]) -> Array:
        return loss(network, state.average, *inputs)[0]

    # The same parts are hidden each time, so that two reviews differ only by the parameters.
    keys = jax.random.split(jax.random.key(0), len(held_out.labels))
    settling = state.settling
    value = jax.lax.cond(
        settling,
        lambda: state.best_loss,
        lambda: jax.lax.map(held_out_loss, (keys, held_out)).mean(),
    )
    better = value < state.best_loss * (1 - config.tolerance)
    stale = jnp.where(better, 0, state.stale_reviews + 1)
    starts = ~settling & (
        (stale >= config.patience) | (state.steps >= config.max_steps / (1 + config.settle))
    )
    settle_steps = jnp.ceil(config.settle * state.steps).astype(int)
    state = state.replace(
        best_loss=jnp.where(better, value, state.best_loss),
        stale_reviews=stale,
        settling=settling | starts,
        settle_from=jnp.where(starts, state.steps, state.settle_from),
        settle_steps=jnp.where(starts, settle_steps, state.settle_steps),
    )
    ends = state.steps >= state.settle_from + state.settle_steps
    return state, {"held_out": value, "done": starts | (settling & ends)}
