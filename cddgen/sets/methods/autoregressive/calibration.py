"""The data's shares of each size and label, and the biases that make the network match them."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from cddgen.records.labels import UNKNOWN
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network


def size_log_shares(sizes: Int[np.ndarray, " rows"], floor: int) -> Float[np.ndarray, " sizes"]:
    """The log-share of each size. It tells no count below `floor`, and no extreme size."""
    ordered, rank = np.sort(sizes), min(floor, (len(sizes) + 1) // 2)
    smallest, largest = ordered[rank - 1], max(ordered[-rank], 1)
    counts = np.bincount(np.clip(sizes, smallest, largest), minlength=largest + 1).astype(float)
    rare = (counts < floor) & (np.arange(largest + 1) >= smallest)
    counts[rare] = counts[rare].sum() / max(rare.sum(), 1)
    return np.where(counts > 0, np.log(np.maximum(counts, 1e-9) / len(sizes)), IMPOSSIBLE)


def label_log_shares(labels: Int[np.ndarray, " rows"]) -> Float[np.ndarray, " values"]:
    counts = np.bincount(labels[labels != UNKNOWN])
    return np.log(counts / counts.sum())


@functools.partial(jax.jit, static_argnames=("network", "rounds"))
def calibrated(
    network: Network, params: dict, log_shares: list[Float[Array, " _"]], rounds: int
) -> dict:
    """Shifts the biases so that, given nothing, sizes and labels come as they do in the data.

    `log_shares` has an entry for each head. A label is drawn given the size, so its shift is
    found by `rounds` of iterative proportional fitting.
    """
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
