"""Sets up training: the held-out rows, the first parameters and the batches."""

import math

import jax
import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive import calibration, memorization, steps, stopping
from cddgen.sets.methods.autoregressive.layers import random_params
from cddgen.sets.methods.autoregressive.masking import Batch
from cddgen.sets.methods.autoregressive.network import Network, is_table, network_for
from cddgen.sets.methods.autoregressive.state import State, initial_state
from cddgen.sets.methods.method import Plan
from cddgen.settings import override
from cddgen.training.batches import batch_capacity, pack, shuffled_rows
from cddgen.training.phase import Phase

PRIORS = ("item_prior", "pair_prior", "label_prior", "value_prior", "head_prior")
LOWEST_BIAS = -20  # Calibration rules out an impossible size only after training.
NARROWEST, WIDEST, WIDTH_STEP = 32, 128, 16
WIDEST_BLOCK = 384
LABEL_ENTRIES = 2  # A label takes about as much of the code as this many items.
PAIRED_FOR_EACH_UNIT = 8


def sized_for(config: ConfigDict, rows: Rows, *, table: bool = False) -> ConfigDict:
    """Fills in a width of 0. A wider code than the data can fill only costs time."""
    if config.width:
        # A set's time goes mostly to its items, so wide blocks cost little. They need many rows.
        wider = 0 if table or config.width <= NARROWEST else min(5 * config.width, WIDEST_BLOCK)
        hidden = max(2 * config.width, wider)
        return override(config, {"hidden": config.hidden or hidden})
    entries = len(rows.sets.ids) + LABEL_ENTRIES * rows.labels.size
    width = WIDTH_STEP * round(math.sqrt(entries) / 10 / WIDTH_STEP)
    width = min(max(width, NARROWEST), WIDEST)
    sized = {
        "width": width,
        "paired_items": min(config.paired_items, PAIRED_FOR_EACH_UNIT * width),
        # At their full strength, these would leave a narrow network all but linear.
        "size_prior": config.size_prior * width / WIDEST,
        "matrix_decay": config.matrix_decay * (width / WIDEST) ** 1.5,
    }
    return sized_for(override(config, sized), rows, table=table)


def scaled_to(config: ConfigDict, rows: int, prior_scale: float) -> ConfigDict:
    """Few rows do better with smaller batches, at a rate that is lower in proportion."""
    multiples = math.ceil(rows / (config.epoch_steps * config.smallest_batch))
    batch_size = min(config.batch_size, multiples * config.smallest_batch)
    rate = config.learning_rate * batch_size / config.batch_size
    priors = {name: prior_scale * config[name] for name in PRIORS}
    return override(config, {"batch_size": batch_size, "learning_rate": rate} | priors)


def initial_params(
    network: Network,
    item_log_shares: Float[np.ndarray, " items"],
    log_shares: list[Float[np.ndarray, " _"]],
    seed: int,
) -> dict:
    """Starts each decoder's bias at the log-share of what it decodes."""
    return random_params(network, seed) | {
        "item_bias": item_log_shares.astype(np.float32),
        "head_bias": np.maximum(np.concatenate(log_shares), LOWEST_BIAS).astype(np.float32),
    }


def split(
    config: ConfigDict, people: Int[np.ndarray, " rows"]
) -> tuple[Int[np.ndarray, " held_out"], Int[np.ndarray, " training"], Int[np.ndarray, " rows"]]:
    """The held-out rows, the rest, and all of them, in a random order of their people.

    No person is on both sides, unless one side would be empty: both then get every row.
    """
    turn_of_person = np.argsort(np.random.default_rng(config.seed).permutation(people.max() + 1))
    turns = turn_of_person[people]
    order = np.argsort(turns, kind="stable")
    wanted = min(math.ceil(config.held_out * len(order)), config.held_out_rows)
    count = np.sum(turns <= turns[order[wanted - 1]]) if wanted else 0
    if count in (0, len(order)):
        return order, order, order
    return order[:count], order[count:], order


def steps_between_reviews(config: ConfigDict, rows: int) -> int:
    wanted = config.review_epochs * rows // config.batch_size
    bounded = min(max(wanted, min(config.review_steps)), max(config.review_steps))
    return min(bounded, math.ceil(stopping.steps_before_settling(config)))


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    rows = memorization.capped_by_person(config, rows)
    people = rows.person_numbers()
    size_shares = calibration.size_log_shares(rows.sets.sizes, people, config.min_count)
    log_shares = [
        size_shares,
        *map(calibration.log_shares_of, rows.labels.T, schema.label_sizes, strict=True),
    ]
    rows = memorization.without_repeats(config, schema, rows)
    count = len(rows.sets)
    config = sized_for(config, rows, table=is_table(config, schema))
    config = scaled_to(config, count, memorization.prior_scale(config, schema, rows))
    config = override(config, {"prior_limit": memorization.prior_limit(config, schema, rows)})
    batch_size = config.batch_size
    network = network_for(config, schema, len(size_shares))
    capacity = batch_capacity(rows.sets.sizes, batch_size)

    def batches(chosen: Int[np.ndarray, "steps batch"]) -> Batch:
        items = pack(rows.sets.take(chosen.ravel()), batch_size, capacity)
        return Batch(items, rows.labels[chosen].transpose(0, 2, 1))

    held_out, training, order = split(config, rows.person_numbers())
    # Fewer held-out rows are repeated, with other parts hidden each time.
    reviewed = np.resize(held_out, (math.ceil(config.held_out_rows / batch_size), batch_size))
    review = stopping.make_review(network, config, batches(reviewed))
    step = steps.make_step(network, config, count, memorization.rare_priors(config, schema, rows))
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
        item_log_shares = calibration.log_shares_of(rows.sets.ids, network.items)
        params = initial_params(network, item_log_shares, log_shares, config.seed)
        return initial_state(params, jax.jit(steps.optimizer(config, count).init)(params))

    def export(state: State) -> dict:
        params, rounds = jax.device_get(state.params), config.calibration_rounds
        return {"params": calibration.calibrated(network, params, log_shares, rounds)}

    # Once the held-out rows have set the length of training, they are learnt from too.
    return Plan([phase("training", training), phase("settling", order)], start, export)
