"""The data's shares of each size and label, and the biases that make the network match them."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from cddgen.records.holdings import Holdings, headcounts
from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network
from cddgen.sets.methods.autoregressive.table_calibration import shifts_in_order


def size_log_shares(
    sizes: Int[np.ndarray, " rows"], people: Int[np.ndarray, " rows"], floor: int
) -> Float[np.ndarray, " sizes"]:
    """The log-share of each size. It tells no count or extreme of fewer than `floor` people."""
    smallest, largest = map(int, Holdings.of(sizes, people, floor).extremes(floor))
    largest = max(largest, 1)
    sizes = np.clip(sizes, smallest, largest)
    counts = np.bincount(sizes, minlength=largest + 1).astype(float)
    rare = (headcounts(sizes, people, largest + 1) < floor) & (np.arange(largest + 1) >= smallest)
    counts[rare] = counts[rare].sum() / max(rare.sum(), 1)
    return np.where(counts > 0, np.log(np.maximum(counts, 1e-9) / len(sizes)), IMPOSSIBLE)


def log_shares_of(ids: Int[np.ndarray, " entries"], width: int) -> Float[np.ndarray, " values"]:
    """Every value counts once at least, since all of its rows may have been left out."""
    counts = np.maximum(np.bincount(ids[ids != UNKNOWN], minlength=width), 1)
    return np.log(counts / counts.sum())


@functools.partial(jax.jit, static_argnames=("network", "rounds"))
def calibrated(
    network: Network, params: dict, log_shares: list[Float[Array, " _"]], rounds: int
) -> dict:
    """Shifts the biases so that, given nothing, sizes and labels come as they do in the data.

    `log_shares` has an entry for each head. A label is drawn given the size, so its shift is
    found by `rounds` of iterative proportional fitting.
    """
    if network.head_order:
        shifts_of_all = shifts_in_order(network, params, log_shares, rounds)
        return params | {"head_bias": params["head_bias"] + shifts_of_all}
    size_shares, *label_shares = log_shares
    # Row 0 is for an unknown size, and the rest for each size in turn.
    sizes = jnp.array([UNKNOWN, *range(network.sizes)])
    size_logits, *label_logits = network.bind({"params": params}).heads_given_size(sizes)
    shifts = [size_shares - size_logits[0]]
    for logits, wanted in zip(label_logits, label_shares, strict=True):
        shift = jnp.zeros_like(wanted)
        for _ in range(rounds):
            joint = jax.nn.log_softmax(logits[1:] + shift[None]) + size_shares[:, None]
            shift += wanted - jax.nn.logsumexp(joint, axis=0)
        shifts.append(shift)
    return params | {"head_bias": params["head_bias"] + jnp.concatenate(shifts)}
