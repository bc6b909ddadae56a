"""The step of DP-SGD (Abadi et al., 2016), with Adam on the noisy gradient."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray, UInt32
from ml_collections import ConfigDict

from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import Network
from cddgen.sets.methods.private.clipping import clipped_sum
from cddgen.training.phase import Step

FROZEN = ("label_shortcut",)
# The scales share a person's clipped length among the parameters. They were found by experiment.
SCALES = {
    "item_table": 1.0,
    "pair_halves": 0.7,
    "item_bias": 0.5,
    "head_bias": 0.5,
    "head_kernel": 0.25,
}
CODE_SCALE, SHORTCUT_SCALE, OTHER_SCALE = 0.25, 1.0, 0.2
SHORTCUT_RATE, OTHER_RATE = 3.0, 0.6
WARMUP_STEPS = 3


class State(NamedTuple):
    """Everything here has had its noise.

    Attributes:
        item_rates: The share of the learning rate for each item. A rare item's gradient is
            mostly noise.
        log_shares: Those of the size and of each label, for calibration.
        log_shares_of_pool: Each item's part of its pool. The rest is by pool, not by item.
    """

    params: dict
    optimizer: optax.OptState
    item_rates: Float[Array, " items"]
    log_shares: list[Float[Array | np.ndarray, " _"]]
    log_shares_of_pool: Float[Array, " _"]


class PrivateBatch(NamedTuple):
    """The people of a step, in groups that fit the cache, and the noise for their sum.

    `keys` choose what is hidden. From the seed, they would depend on a person's place in the
    batch, and so on who else is in it.
    """

    people: Batch
    keys: UInt32[Array | np.ndarray, "*steps groups group 2"]
    is_present: Bool[Array | np.ndarray, "*steps groups group"]
    noise: dict[str, Float[Array | np.ndarray, "..."]]


class Report(NamedTuple):
    """The loss is not told, because it has no noise."""

    noisy_gradient_norm: Float[Array, ""]


def learnt(params: dict) -> dict:
    return {name: value for name, value in params.items() if name not in FROZEN}


def by_kernel_row(network: Network, params: dict, code: float, shortcut: float) -> Array:
    return jnp.where(jnp.arange(len(params["item_kernel"])) < network.width, code, shortcut)


def scales(network: Network, params: dict) -> dict[str, Array]:
    own = {name: jnp.float32(SCALES.get(name, OTHER_SCALE)) for name in learnt(params)}
    return own | {"item_kernel": by_kernel_row(network, params, CODE_SCALE, SHORTCUT_SCALE)}


def rates(network: Network, state: State) -> dict[str, Array | float]:
    items, paired = state.item_rates, state.item_rates[: network.paired]
    return dict.fromkeys(learnt(state.params), OTHER_RATE) | {
        "item_table": items[:, None],
        "item_kernel": jnp.outer(by_kernel_row(network, state.params, 1, SHORTCUT_RATE), items),
        "item_bias": items,
        "pair_halves": jnp.outer(paired, paired),
    }


def optimizer(config: ConfigDict) -> optax.GradientTransformation:
    return optax.scale_by_adam(config.adam_b1, config.adam_b2)


def learning_rate(config: ConfigDict, steps: Int[Array, ""]) -> Float[Array, ""]:
    """Warms up, stays level, and falls to zero over the second half."""
    warmed, left = (steps + 1) / WARMUP_STEPS, 2 * (1 - steps / config.steps)
    return config.learning_rate * jnp.clip(jnp.minimum(warmed, left), 0, 1)


def noisy_sum(params: dict, network: Network, config: ConfigDict, batch: PrivateBatch) -> dict:
    def add(total: dict, group: tuple) -> tuple[dict, None]:
        own = clipped_sum(params, network, config, scales(network, params), *group)
        return optax.tree.add(total, own), None

    return jax.lax.scan(add, batch.noise, (batch.keys, batch.people, batch.is_present))[0]


def make_step(network: Network, config: ConfigDict) -> Step:
    def step(_: PRNGKeyArray, state: State, batch: PrivateBatch, steps: Array) -> tuple:
        gradient = noisy_sum(state.params, network, config, batch)
        updates, moments = optimizer(config).update(gradient, state.optimizer)
        rate = learning_rate(config, steps)
        params = state.params | {
            name: state.params[name] - rate * own * updates[name]
            for name, own in rates(network, state).items()
        }
        report = Report(optax.tree.norm(gradient))
        return state._replace(params=params, optimizer=moments), report

    return step
