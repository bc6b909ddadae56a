"""What training carries from one step to the next. Checkpoints store these names."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Bool, Float, Int


class State(NamedTuple):
    """Training goes on at the full rate until it starts to settle. The rate then falls to zero.

    Attributes:
        average: A moving average of `params`. It shows how well they would do once settled.
        best_loss: Its lowest loss on the held-out rows.
        stale_reviews: How many reviews in a row have not lowered that.
        settling: Whether the rate has started to fall.
        settle_from: The step at which it started.
        settle_steps: How many steps the fall takes.
        steps: The steps taken so far, in both phases.
    """

    params: dict
    optimizer: optax.OptState
    average: dict
    best_loss: Float[Array, ""]
    stale_reviews: Int[Array, ""]
    settling: Bool[Array, ""]
    settle_from: Int[Array, ""]
    settle_steps: Int[Array, ""]
    steps: Int[Array, ""]


def initial_state(params: dict, optimizer: optax.OptState) -> State:
    return State(
        params=params,
        optimizer=optimizer,
        average=jax.tree.map(np.array, params),  # A copy, because the loop donates each array.
        best_loss=jnp.float32(np.finfo(np.float32).max),
        stale_reviews=jnp.int32(0),
        settling=jnp.bool_(False),
        settle_from=jnp.int32(0),
        settle_steps=jnp.int32(1),
        steps=jnp.int32(0),
    )
