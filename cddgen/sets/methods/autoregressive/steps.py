"""The training step and its parts: the prior, the optimizer, the schedule and the average."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.sets.methods.autoregressive.losses import Report, loss
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.memorization import RarePriors
from cddgen.sets.methods.autoregressive.network import Network
from cddgen.sets.methods.autoregressive.state import State
from cddgen.training.phase import Step

STACKED_MATRICES = ("expand", "contract")
TABLE_PULL = 3  # Times `prior_limit`. Labels weigh more in the loss than items do.
SMOOTH_SHARE = 0.1  # Of a value's prior, for the curves that many values share.


def with_pulls(grads: dict, params: dict, precisions: dict, limits: dict) -> dict:
    """Adds the gradient of a Huber prior on each parameter that has a precision."""
    return grads | {
        name: grads[name] + jnp.clip(precisions[name] * params[name], -limits[name], limits[name])
        for name in precisions
        if name in params
    }


def huber_prior(
    config: ConfigDict, rows: int, sizes: int, is_table: bool = False
) -> optax.GradientTransformation:
    """Adds a prior's gradient. Unlike Adam's own decay, it holds back rare items the most.

    The pull on a weight has a limit, so what many rows show is not shrunk with what few do.
    """

    def add_gradient(grads: dict, params: dict) -> dict:
        # The rest of the kernel is the labels' shortcut. Its weak prior leaves them rare items.
        reads_code = jnp.arange(len(params["item_kernel"])) < config.width
        # Without a prior, the logits of rare sizes drift, and a given item draws huge sets.
        is_size = jnp.arange(len(params["head_bias"])) < sizes
        precisions = {
            "head_kernel": config.size_prior * is_size[None],
            "item_table": config.item_prior,
            "item_kernel": jnp.where(reads_code, config.item_prior, config.label_prior)[:, None],
            "pair_halves": config.pair_prior,
        }
        if is_table:
            precisions |= {
                "label_table": config.value_prior,
                "item_kernel": config.item_prior,
                "head_kernel": jnp.where(is_size, config.size_prior, config.head_prior)[None],
                "smooth_table": config.value_prior * SMOOTH_SHARE,
                "smooth_kernel": config.head_prior * SMOOTH_SHARE,
            }
        limit = (config.prior_limit or jnp.inf) * (TABLE_PULL if is_table else 1) / rows
        precisions = {name: precision / rows for name, precision in precisions.items()}
        return with_pulls(grads, params, precisions, dict.fromkeys(precisions, limit))

    return optax.stateless(add_gradient)


def rare_prior(network: Network, priors: RarePriors, rows: int) -> optax.GradientTransformation:
    """Adds the gradient of a Huber prior that differs for each item and each label's value."""

    def by_table(names: Float[np.ndarray, " names"]) -> dict[str, np.ndarray]:
        items, values = np.split((names / rows).astype(np.float32), [network.items])
        return {
            "item_table": items[:, None],
            "item_kernel": items[None],
            "label_table": np.pad(values, (1, 0))[:, None],
            "head_kernel": np.pad(values, (network.sizes, 0))[None],
        }

    precisions, limits = map(by_table, priors)
    return optax.stateless(lambda grads, params: with_pulls(grads, params, precisions, limits))


def optimizer(config: ConfigDict, rows: int) -> optax.GradientTransformation:
    """Muon for the residual blocks' matrices and Adam for the rest, at a rate of 1."""
    stacked = optax.contrib.MuonDimensionNumbers(reduction_axis=1, output_axis=2)
    return optax.contrib.muon(
        learning_rate=1.0,
        # On a handful of rows, an uncapped decay would overshoot zero.
        weight_decay=min(config.matrix_decay / rows, config.max_matrix_decay),
        consistent_rms=config.muon_rms,
        adam_b2=config.adam_b2,
        muon_weight_dimension_numbers=lambda params: {
            name: stacked if name in STACKED_MATRICES else None for name in params
        },
    )


def learning_rate(config: ConfigDict, state: State) -> Float[Array, ""]:
    """Warms up, stays level, and falls to zero while settling."""
    warmed = (state.steps + 1) / config.warmup_steps
    settled = jnp.minimum((state.steps - state.settle_from) / state.settle_steps, 1)
    return config.learning_rate * jnp.minimum(warmed, 1 - state.settling * settled)


def averaging_rate(config: ConfigDict, steps: Int[Array, ""]) -> Float[Array, ""]:
    """Early on the average is short, so that it does not lag behind fast progress."""
    return jnp.maximum(config.average_power / (config.average_power + steps), config.average_rate)


def make_step(network: Network, config: ConfigDict, rows: int, rare_priors: RarePriors) -> Step:
    shared = huber_prior(config, rows, network.sizes, bool(network.head_order))
    prior = optax.chain(shared, rare_prior(network, rare_priors, rows))
    muon = optimizer(config, rows)

    def step(key: PRNGKeyArray, state: State, batch: Batch, _: Array) -> tuple[State, Report]:
        grads, report = jax.grad(loss, has_aux=True)(state.params, network, config, key, batch)
        grads, _no_state = prior.update(grads, prior.init(state.params), state.params)
        updates, moments = muon.update(grads, state.optimizer, state.params)
        params = optax.tree.add_scale(state.params, learning_rate(config, state), updates)
        rate = averaging_rate(config, state.steps)
        state = state._replace(
            params=params,
            optimizer=moments,
            average=optax.incremental_update(params, state.average, rate),
            steps=state.steps + 1,
        )
        return state, report

    return step
