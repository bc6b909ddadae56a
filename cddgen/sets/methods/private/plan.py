"""Sets up private training: noisy starting biases, and batches that take each person by chance."""

import math

import jax
import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive import calibration
from cddgen.sets.methods.autoregressive.layers import random_params
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network, network_for
from cddgen.sets.methods.autoregressive.plan import initial_params
from cddgen.sets.methods.method import Plan
from cddgen.sets.methods.private import noise, pooling, releases, steps
from cddgen.sets.methods.private.budget import Budget
from cddgen.sets.methods.private.survey import rows_by_person
from cddgen.training.batches import pack
from cddgen.training.phase import Phase

GROUP_ROWS = 128
LONGEST_CHUNK = 5
LEAST_COUNT, LEAST_WEIGHT = 0.5, 0.01


def sampling_rate(config: ConfigDict) -> float:
    return min(config.batch_size / config.people, 1.0)


def log_shares_of(counts: Float[np.ndarray, " values"]) -> Float[np.ndarray, " values"]:
    counts = np.maximum(counts, LEAST_COUNT)
    return np.log(counts / counts.sum()).astype(np.float32)


def head_log_shares(network: Network, rows: Rows, budget: Budget) -> list[Float[np.ndarray, " _"]]:
    """Those of the size and then of each label. `rows` has one for each person."""
    heads = np.column_stack([rows.sets.sizes, rows.labels])
    noisy, deviation = releases.noisy_histograms(
        heads, [network.sizes, *network.label_sizes], budget.noise("heads")
    )
    sizes, *labels = (releases.denoised(own, deviation) for own in noisy)
    is_possible = sizes >= min(LEAST_COUNT, sizes.max())
    return [np.where(is_possible, log_shares_of(sizes), IMPOSSIBLE), *map(log_shares_of, labels)]


def item_weights(sets: Sets, budget: Budget) -> Float[np.ndarray, " items"]:
    if not sets.width:
        return np.zeros(0)
    deviation = budget.noise("items")
    weights = releases.denoised(releases.noisy_weights(sets, deviation), deviation)
    return np.maximum(weights, LEAST_WEIGHT)


def first_state(
    config: ConfigDict,
    network: Network,
    pools: Int[np.ndarray, " items"],
    rows: Rows,
    budget: Budget,
) -> steps.State:
    """`rows` has one for each person, with its items not yet pooled."""
    log_shares, weights = head_log_shares(network, rows, budget), item_weights(rows.sets, budget)
    totals = np.bincount(pools, weights).astype(np.float32)
    rates = totals / (totals + config.half_rate_weight * float(budget.least_noise))
    params = initial_params(network, log_shares_of(totals), log_shares, config.seed)
    # A rare item learns too slowly to forget where it started.
    params["item_table"] *= rates[:, None]
    params["item_kernel"] *= rates[None]
    return steps.State(
        params=params,
        optimizer=steps.optimizer(config).init(steps.learnt(params)),
        item_rates=rates,
        log_shares=list(log_shares),
        log_shares_of_pool=np.log(weights / totals[pools]).astype(np.float32),
    )


def poisson_batches(
    config: ConfigDict, rows: Rows, by_person: Sets, count: int
) -> tuple[Batch, np.ndarray, np.ndarray]:
    """`count` batches, as the first three fields of a `PrivateBatch`.

    Each person is in each with the same chance, whoever else is, and brings `views` random rows.
    """
    rate, views, group = sampling_rate(config), config.views, max(GROUP_ROWS // config.views, 1)
    drawn = [np.flatnonzero(noise.uniform(len(by_person)) < rate) for _ in range(count)]
    sizes = np.array(list(map(len, drawn)))
    # Nobody is ever left out. A batch beyond the usual capacity only costs a compilation.
    usual = rate * len(by_person) + 4 * math.sqrt(rate * (1 - rate) * len(by_person))
    groups = math.ceil(max(usual, float(sizes.max())) / group)
    is_present = np.arange(groups * group)[None] < sizes[:, None]
    people = np.zeros(is_present.shape, int)
    people[is_present] = np.concatenate(drawn)

    chosen = noise.some_of_each(by_person.take(people.ravel()), views)
    items = pack(rows.sets.take(chosen.ravel()), views, views * max(config.largest_size, 1))
    batch, shape = Batch(items, rows.labels[chosen].transpose(0, 2, 1)), (count, groups, group)
    grouped = jax.tree.map(lambda own: own.reshape(*shape, *own.shape[1:]), batch)
    return grouped, noise.keys(*shape), is_present.reshape(shape)


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    """`schema`, `people` and `largest_size` are those of a `Survey`."""
    budget = Budget.of(config, schema.layout)
    rows = rows._replace(sets=noise.capped(rows.sets, config.largest_size))
    by_person = rows_by_person(rows.people, len(rows.sets))
    pools = pooling.pools_of(config, schema)
    network = pooling.pooled_network(network_for(config, schema, config.largest_size + 1), pools)
    pooled = rows._replace(sets=Sets(pools[rows.sets.ids], rows.sets.offsets, network.items))
    shapes = jax.tree.map(np.shape, steps.learnt(random_params(network, 0)))
    deviation = budget.training_noise(sampling_rate(config), config.steps)
    chunk_steps = max(count for count in range(1, LONGEST_CHUNK + 1) if config.steps % count == 0)

    def batches(_chunk: int) -> steps.PrivateBatch:
        added: dict = {
            name: (deviation * noise.normal(chunk_steps, *shape)).astype(np.float32)
            for name, shape in shapes.items()
        }
        return steps.PrivateBatch(*poisson_batches(config, pooled, by_person, chunk_steps), added)

    def start() -> steps.State:
        one_each = rows.take(noise.some_of_each(by_person, 1)[:, 0])
        return first_state(config, network, pools, one_each, budget)

    def export(state: steps.State) -> dict:
        params, log_shares, log_shares_of_pool = jax.device_get(
            (state.params, state.log_shares, state.log_shares_of_pool)
        )
        params = calibration.calibrated(network, params, log_shares, config.calibration_rounds)
        return {"params": pooling.unpooled(params, pools, log_shares_of_pool)}

    training = Phase(
        name="training",
        step=steps.make_step(network, config),
        batches=batches,
        chunks=config.steps // chunk_steps,
        chunk_steps=chunk_steps,
    )
    return Plan([training], start, export)
