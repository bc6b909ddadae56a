"""Sets up training: the held-out rows, the first parameters and the batches."""

import math

import jax
import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive import calibration, memorization, steps, stopping
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import Network, network_for
from cddgen.sets.methods.autoregressive.state import State, initial_state
from cddgen.sets.methods.method import Plan
from cddgen.settings import override
from cddgen.training.batches import batch_capacity, pack, shuffled_rows
from cddgen.training.phase import Phase

PRIORS = ("item_prior", "pair_prior", "label_prior")
LOWEST_BIAS = -20  # Calibration rules out an impossible size only after training.


def scaled_to(config: ConfigDict, rows: int, prior_scale: float) -> ConfigDict:
    """Few rows do better with smaller batches, at a rate that is lower in proportion."""
    multiples = math.ceil(rows / (config.epoch_steps * config.smallest_batch))
    batch_size = min(config.batch_size, multiples * config.smallest_batch)
    rate = config.learning_rate * batch_size / config.batch_size
    priors = {name: prior_scale * config[name] for name in PRIORS}
    return override(config, {"batch_size": batch_size, "learning_rate": rate} | priors)


def initial_params(
    network: Network, rows: Rows, log_shares: list[Float[np.ndarray, " _"]], seed: int
) -> dict:
    """Starts each decoder's bias at the log-share of what it decodes."""
    init = jax.jit(lambda key: network.init(key, method=Network.create_parameters))
    item_counts = rows.sets.counts
    return dict(init(jax.random.key(seed))["params"]) | {
        "item_bias": np.log(item_counts / item_counts.sum()).astype(np.float32),
        "head_bias": np.maximum(np.concatenate(log_shares), LOWEST_BIAS).astype(np.float32),
    }


def split(
    config: ConfigDict, order: Int[np.ndarray, " rows"]
) -> tuple[Int[np.ndarray, " held_out"], Int[np.ndarray, " training"]]:
    """The held-out rows and the rest. A side that would be empty gets every row."""
    count = min(math.ceil(config.held_out * len(order)), config.held_out_rows)
    if count in (0, len(order)):
        return order, order
    return order[:count], order[count:]


def steps_between_reviews(config: ConfigDict, rows: int) -> int:
    wanted = config.review_epochs * rows // config.batch_size
    bounded = min(max(wanted, min(config.review_steps)), max(config.review_steps))
    return min(bounded, math.ceil(stopping.steps_before_settling(config)))


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    size_shares = calibration.size_log_shares(rows.sets.sizes, config.min_count)
    log_shares = [size_shares, *map(calibration.label_log_shares, rows.labels.T)]
    rows = memorization.without_repeats(config, rows)
    count = len(rows.sets)
    config = scaled_to(config, count, memorization.prior_scale(config, schema, rows))
    batch_size = config.batch_size
    network = network_for(config, schema, len(size_shares))
    capacity = batch_capacity(rows.sets.sizes, batch_size)

    def batches(chosen: Int[np.ndarray, "steps batch"]) -> Batch:
        items = pack(rows.sets.take(chosen.ravel()), batch_size, capacity)
        return Batch(items, rows.labels[chosen].transpose(0, 2, 1))

    order = np.random.default_rng(config.seed).permutation(count)
    held_out, training = split(config, order)
    # Fewer held-out rows are repeated, with other parts hidden each time.
    reviewed = np.resize(held_out, (math.ceil(config.held_out_rows / batch_size), batch_size))
    review = stopping.make_review(network, config, batches(reviewed))
    step = steps.make_step(network, config, count)
    chunk_steps = steps_between_reviews(config, len(training))

    def phase(name: str, chosen: Int[np.ndarray, " rows"]) -> Phase:
        next_rows = shuffled_rows(config.seed, len(chosen), batch_size)
        return Phase(
            name=name,
            step=step,
            batches=lambda chunk: batches(chosen[next_rows(chunk * chunk_steps, chunk_steps)]),
            chunks=math.ceil(config.max_steps / chunk_steps),
            chunk_steps=chunk_steps,
            review=review,
        )

    def start() -> State:
        params = initial_params(network, rows, log_shares, config.seed)
        return initial_state(params, jax.jit(steps.optimizer(config, count).init)(params))

    def export(state: State) -> dict:
        rounds = config.calibration_rounds
        return {"params": calibration.calibrated(network, state.params, log_shares, rounds)}

    # Once the held-out rows have set the length of training, they are learnt from too.
    return Plan([phase("training", training), phase("settling", order)], start, export)
