"""The data's shares of each size and label, and the biases that make the network match them."""

import numpy as np
from jaxtyping import Float, Int
from scipy.special import log_softmax, logsumexp

from cddgen.arrays import softmax
from cddgen.records.holdings import Holdings, headcounts
from cddgen.records.labels import UNKNOWN
from cddgen.records.progressions import pick
from cddgen.sets.methods.autoregressive.heads import HeadLogits
from cddgen.sets.methods.autoregressive.layers import Layers
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network

TABLE_ROWS = 2048
type LogShares = list[Float[np.ndarray, " _"]]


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


def fitted_shift(
    logits: Float[np.ndarray, "rows values"],
    log_weights: Float[np.ndarray, " rows"],
    wanted: Float[np.ndarray, " values"],
    rounds: int,
) -> Float[np.ndarray, " values"]:
    """What brings the rows' mean to the wanted log-shares, by iterative proportional fitting."""
    shift = np.zeros(len(wanted))
    for _ in range(rounds):
        joint = log_softmax(logits + shift, axis=1) + log_weights[:, None]
        shift += wanted - logsumexp(joint, axis=0)
    return shift


def shifts_given_size(layers: Layers, log_shares: LogShares, rounds: int) -> list[np.ndarray]:
    """For a set with one label at most, which is drawn given the size."""
    # Row 0 is for an unknown size, and the rest for each size in turn.
    heads = np.full((1 + layers.network.sizes, len(log_shares)), UNKNOWN)
    heads[1:, 0] = np.arange(layers.network.sizes)
    logits = HeadLogits(layers, np.zeros(layers.network.items, bool), len(heads))
    size_shares, *label_shares = log_shares
    return [size_shares - logits(heads, 0)[0]] + [
        fitted_shift(logits(heads, head)[1:], size_shares, wanted, rounds)
        for head, wanted in enumerate(label_shares, 1)
    ]


def shifts_in_order(layers: Layers, log_shares: LogShares, rounds: int) -> list[np.ndarray]:
    """For a table. Each head is fitted on rows that are drawn up to it."""
    network, rng = layers.network, np.random.default_rng(0)
    heads, shifts = np.full((TABLE_ROWS, len(log_shares)), UNKNOWN), list(log_shares)
    logits_of = HeadLogits(layers, np.zeros(network.items, bool), TABLE_ROWS)
    equal_weights = np.full(TABLE_ROWS, -np.log(TABLE_ROWS))
    for head in [0, *(1 + label for label in network.head_order)]:
        logits = logits_of(heads, head)
        shifts[head] = fitted_shift(logits, equal_weights, log_shares[head], rounds)
        heads[:, head] = pick(softmax(logits + shifts[head]), rng.random(TABLE_ROWS))
        if network.list_heads:
            sizes = heads[:, 1:][:, network.list_heads]
            heads[:, 0] = np.where((sizes == UNKNOWN).any(axis=1), UNKNOWN, sizes.sum(axis=1))
    return shifts


def calibrated(network: Network, params: dict, log_shares: LogShares, rounds: int) -> dict:
    """Shifts the biases so that, given nothing, sizes and labels come as they do in the data."""
    shifts_of = shifts_in_order if network.head_order else shifts_given_size
    shifts = np.concatenate(shifts_of(Layers(network, params), log_shares, rounds))
    return params | {"head_bias": (params["head_bias"] + shifts).astype(np.float32)}
