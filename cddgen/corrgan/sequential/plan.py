"""Sets up the default's training: held-out rows, first parameters and batches."""

import functools
import math

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.corrgan.methods import Plan
from cddgen.corrgan.sequential import steps
from cddgen.corrgan.sequential.losses import Batch
from cddgen.corrgan.sequential.network import IMPOSSIBLE, Network, network_for
from cddgen.data.schema import Rows, Schema
from cddgen.settings import override
from cddgen.training.batches import capacity, pack, shuffled_rows
from cddgen.training.loop import Phase

MOST_HELD_OUT = 4096
REVIEWED_ROWS = 4096  # Fewer held-out rows are each reviewed with several parts hidden.
CHUNK_STEPS = (20, 100)
CHUNK_EPOCHS = 2
SMALLEST_BATCH = 128
EPOCH_STEPS = 32
CALIBRATION_ROUNDS = 3


def size_odds(sizes: Int[np.ndarray, " rows"], floor: int) -> Float[np.ndarray, " sizes"]:
    """The log-share of each size, which tells no count below `floor` and no extreme size."""
    ordered, cut = np.sort(sizes), min(floor, (len(sizes) + 1) // 2)
    smallest, largest = ordered[cut - 1], max(ordered[-cut], 1)
    counts = np.bincount(np.clip(sizes, smallest, largest), minlength=largest + 1).astype(float)
    rare = (counts < floor) & (np.arange(largest + 1) >= smallest)
    counts[rare] = counts[rare].sum() / max(rare.sum(), 1)
    return np.where(counts > 0, np.log(np.maximum(counts, 1e-9) / len(sizes)), IMPOSSIBLE)


def label_odds(labels: Int[np.ndarray, " rows"]) -> Float[np.ndarray, " values"]:
    counts = np.bincount(labels[labels >= 0])
    return np.log(counts / counts.sum())


@functools.partial(jax.jit, static_argnums=0)
def calibrated(network: Network, params: dict, odds: list[np.ndarray]) -> dict:
    """Shifts the biases so that, given nothing, sizes and labels come as they do in the data."""
    heads = network.bind({"params": params}).heads_given_size(jnp.arange(-1, network.sizes))
    shifts = [odds[0] - heads[0][0]]
    for logits, wanted in zip(heads[1:], odds[1:], strict=True):
        shift = jnp.zeros_like(wanted)
        for _ in range(CALIBRATION_ROUNDS):
            by_size = jax.nn.log_softmax(logits[1:] + shift[None]) + odds[0][:, None]
            shift += wanted - jax.nn.logsumexp(by_size, axis=0)
        shifts.append(shift)
    return params | {"head_bias": params["head_bias"] + jnp.concatenate(shifts)}


def first_params(network: Network, rows: Rows, odds: list[np.ndarray], seed: int) -> dict:
    """Starts each decoder's bias at the log-share of what it decodes."""
    params = jax.jit(lambda key: network.init(key, method="pair_table"))(jax.random.key(seed))
    items = np.log(rows.sets.counts / rows.sets.counts.sum())
    heads = np.maximum(np.concatenate(odds), -20)
    biases = {"item_bias": np.float32(items), "head_bias": np.float32(heads)}
    return dict(params["params"]) | biases


def scaled_to(config: ConfigDict, count: int) -> ConfigDict:
    """Few rows do better with smaller batches, at a rate that is lower in proportion."""
    enough = SMALLEST_BATCH * math.ceil(count / (EPOCH_STEPS * SMALLEST_BATCH))
    batch_size = min(config.batch_size, enough)
    rate = config.learning_rate * batch_size / config.batch_size
    return override(config, {"batch_size": batch_size, "learning_rate": rate})


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    config = scaled_to(config, len(rows.sets))
    count, batch_size = len(rows.sets), config.batch_size
    sizes = size_odds(rows.sets.sizes, config.min_count)
    odds = [sizes, *map(label_odds, rows.labels.T)]
    network, room = network_for(config, schema, len(sizes)), capacity(rows.sets.sizes, batch_size)

    def batches(numbers: Int[np.ndarray, "steps batch"]) -> Batch:
        sets = rows.sets.take(numbers.ravel())
        return Batch(pack(sets, batch_size, room), rows.labels[numbers].transpose(0, 2, 1))

    order = np.random.default_rng(config.seed).permutation(count)
    held, taught = np.split(order, [min(math.ceil(config.held_out * count), MOST_HELD_OUT)])
    held, taught = (part if len(part) else order for part in (held, taught))
    held_out = batches(np.resize(held, (math.ceil(REVIEWED_ROWS / batch_size), batch_size)))
    chunk_steps = int(np.clip(CHUNK_EPOCHS * len(taught) // batch_size, *CHUNK_STEPS))
    chunk_steps = min(chunk_steps, math.ceil(config.max_steps / (1 + config.settle)))
    step = functools.partial(steps.step, network, config, count)
    review = functools.partial(steps.review, network, config, held_out=held_out)

    def phase(name: str, numbers: Int[np.ndarray, " rows"]) -> Phase:
        next_rows = shuffled_rows(config.seed, len(numbers), batch_size)
        return Phase(
            name=name,
            step=step,
            batches=lambda chunk: batches(numbers[next_rows(chunk * chunk_steps, chunk_steps)]),
            chunks=math.ceil(config.max_steps / chunk_steps),
            chunk_steps=chunk_steps,
            review=review,
        )

    params = first_params(network, rows, odds, config.seed)
    state = steps.State(
        params=params,
        optimizer=jax.jit(steps.optimizer(config, count).init)(params),
        average=jax.tree.map(np.array, params),
        best_loss=jnp.float32(np.finfo(np.float32).max),
        stale_reviews=jnp.int32(0),
        settling=jnp.bool_(False),
        settle_from=jnp.int32(0),
        settle_steps=jnp.int32(1),
        steps=jnp.int32(0),
    )

    def export(state: steps.State) -> dict:
        return {"params": calibrated(network, state.params, odds)}

    # Once the held-out rows have set the length of training, they are learnt from too.
    return Plan([phase("training", taught), phase("settling", order)], state, export)
