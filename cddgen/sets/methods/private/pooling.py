"""Rare items learn in pools. Each one's own gradient would be lost in the noise, and cost time."""

import dataclasses

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Schema
from cddgen.sets.methods.autoregressive.network import Network

POOLS = 128  # For each list. With fewer, two rare items of a set would often share one.


def pools_of(config: ConfigDict, schema: Schema) -> Int[np.ndarray, " items"]:
    """The commonest items of each list have a pool each, and the rest are dealt out in turn."""
    pools, own = np.zeros(0, np.int32), config.learnt_items
    for size in schema.list_sizes:
        ranks = np.arange(size, dtype=np.int32)
        first = pools.max(initial=-1) + 1
        pools = np.r_[pools, first + np.where(ranks < own, ranks, own + (ranks - own) % POOLS)]
    return pools


def pooled_network(network: Network, pools: Int[np.ndarray, " items"]) -> Network:
    count = int(pools.max(initial=-1)) + 1
    starts = tuple(int(pools[start]) for start in network.list_starts)
    paired = min(network.paired, count)
    return dataclasses.replace(network, items=count, paired=paired, list_starts=starts)


def unpooled(
    params: dict, pools: Int[np.ndarray, " items"], log_shares: Float[np.ndarray, " items"]
) -> dict:
    """Gives each item the weights of its pool, and its share of the pool's chance."""
    paired = pools[: len(params["pair_halves"])]
    return params | {
        "item_table": params["item_table"][pools],
        "item_kernel": params["item_kernel"][:, pools],
        "item_bias": params["item_bias"][pools] + log_shares,
        "pair_halves": params["pair_halves"][np.ix_(paired, paired)],
    }
