"""Early stopping: held-out rows decide when the learning rate starts to fall."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, PRNGKeyArray
from ml_collections import ConfigDict

from cddgen.sets.methods.autoregressive.losses import loss
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import Network
from cddgen.sets.methods.autoregressive.state import State
from cddgen.training.phase import Review, Verdict


class Report(NamedTuple):
    held_out: Float[Array, ""]


def steps_before_settling(config: ConfigDict) -> float:
    """The most that leaves room to settle within `max_steps`."""
    return config.max_steps / (1 + config.settle)


def judge(
    config: ConfigDict, state: State, held_out_loss: Float[Array, ""]
) -> tuple[State, Bool[Array, ""]]:
    """Applies the stopping rule. A phase is over when settling starts, and when it ends."""
    improved = held_out_loss < state.best_loss * (1 - config.tolerance)
    stale_reviews = jnp.where(improved, 0, state.stale_reviews + 1)
    stalled = stale_reviews >= config.patience
    starts = ~state.settling & (stalled | (state.steps >= steps_before_settling(config)))
    ends = state.settling & (state.steps >= state.settle_from + state.settle_steps)
    settle_steps = jnp.ceil(config.settle * state.steps).astype(int)
    state = state._replace(
        best_loss=jnp.where(improved, held_out_loss, state.best_loss),
        stale_reviews=stale_reviews,
        settling=state.settling | starts,
        settle_from=jnp.where(starts, state.steps, state.settle_from),
        settle_steps=jnp.where(starts, settle_steps, state.settle_steps),
    )
    return state, starts | ends


def make_review(network: Network, config: ConfigDict, held_out: Batch) -> Review:
    def review(state: State) -> tuple[State, Verdict]:
        def batch_loss(inputs: tuple[PRNGKeyArray, Batch]) -> Array:
            return loss(state.average, network, config, *inputs)[1].loss

        # The same parts are hidden each time, so that two reviews differ only by the parameters.
        keys = jax.random.split(jax.random.key(0), len(held_out.labels))
        held_out_loss = jax.lax.cond(
            state.settling,  # Those rows are then learnt from, and tell nothing more.
            lambda: state.best_loss,
            lambda: jax.lax.map(batch_loss, (keys, held_out)).mean(),
        )
        judged, stop = judge(config, state, held_out_loss)
        return judged, Verdict(Report(held_out_loss), stop)

    return review
