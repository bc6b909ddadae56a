"""Sets up private training: noisy starting biases, and batches that take each person by chance."""

import functools
import math

import jax
import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive import calibration
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network, network_for
from cddgen.sets.methods.autoregressive.plan import initial_params
from cddgen.sets.methods.method import Plan
from cddgen.sets.methods.private import noise, releases, steps
from cddgen.sets.methods.private.budget import Budget
from cddgen.sets.methods.private.survey import rows_by_person
from cddgen.training.batches import pack
from cddgen.training.phase import Phase

GROUP_ROWS = 128
LONGEST_CHUNK = 5
LEAST_COUNT = 0.5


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


def first_state(config: ConfigDict, network: Network, rows: Rows, budget: Budget) -> steps.State:
    """`rows` has one for each person."""
    log_shares = head_log_shares(network, rows, budget)
    weights, item_rates = np.zeros(0), np.zeros(0, np.float32)
    if network.items:
        deviation = budget.noise("items")
        weights = releases.denoised(releases.noisy_weights(rows.sets, deviation), deviation)
        half_rate = config.half_rate_weight * budget.least_noise
        item_rates = (weights / (weights + half_rate)).astype(np.float32)
    params = initial_params(network, log_shares_of(weights), log_shares, config.seed)
    # A rare item learns too slowly to forget where it started.
    params["item_table"] *= item_rates[:, None]
    params["item_kernel"] *= item_rates[None]
    moments = steps.optimizer(config).init(steps.learnt(params))
    return steps.State(params, moments, item_rates, log_shares)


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
    groups = math.ceil(max(usual, sizes.max()) / group)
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
    network = network_for(config, schema, config.largest_size + 1)
    shapes = jax.eval_shape(
        functools.partial(network.init, method=Network.create_parameters), jax.random.key(0)
    )["params"]
    deviation = budget.training_noise(sampling_rate(config), config.steps)
    chunk_steps = max(count for count in range(1, LONGEST_CHUNK + 1) if config.steps % count == 0)

    def batches(_chunk: int) -> steps.PrivateBatch:
        added = {
            name: (deviation * noise.normal(chunk_steps, *own.shape)).astype(np.float32)
            for name, own in steps.learnt(shapes).items()
        }
        return steps.PrivateBatch(*poisson_batches(config, rows, by_person, chunk_steps), added)

    def start() -> steps.State:
        one_each = rows.take(noise.some_of_each(by_person, 1)[:, 0])
        return first_state(config, network, one_each, budget)

    def export(state: steps.State) -> dict:
        rounds = config.calibration_rounds
        return {"params": calibration.calibrated(network, state.params, state.log_shares, rounds)}

    training = Phase(
        name="training",
        step=steps.make_step(network, config),
        batches=batches,
        chunks=config.steps // chunk_steps,
        chunk_steps=chunk_steps,
    )
    return Plan([training], start, export)
