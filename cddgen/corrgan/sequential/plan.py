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
from cddgen.training.batches import capacity, pack, shuffled_rows
from cddgen.training.loop import Phase

MOST_HELD_OUT = 4096
REVIEWED_ROWS = 4096  # Fewer held-out rows are each reviewed with several parts hidden.
CHUNK_STEPS = (10, 100)
CHUNK_EPOCHS = 2


def size_odds(sizes: Int[np.ndarray, " rows"], floor: int) -> Float[np.ndarray, " sizes"]:
    """The log-share of each size, which tells no count below `floor` and no extreme size."""
    ordered, cut = np.sort(sizes), min(floor, (len(sizes) + 1) // 2)
    smallest, largest = ordered[cut - 1], max(ordered[-cut], 1)
    counts = np.bincount(np.clip(sizes, smallest, largest), minlength=largest + 1).astype(float)
    rare = (counts < floor) & (np.arange(largest + 1) >= smallest)
    counts[rare] = counts[rare].sum() / max(rare.sum(), 1)
    return np.where(counts > 0, np.log(np.maximum(counts, 1e-9) / len(sizes)), IMPOSSIBLE)


def first_params(network: Network, rows: Rows, sizes: np.ndarray, seed: int) -> dict:
    """Starts each decoder's bias at the log-share of what it decodes."""
    params = jax.jit(lambda key: network.init(key, method="code_of_nothing"))(jax.random.key(seed))
    labels = [
        np.bincount(column[column >= 0], minlength=values)
        for column, values in zip(rows.labels.T, network.label_sizes, strict=True)
    ]
    items, *labels = (np.log(counts / counts.sum()) for counts in (rows.sets.counts, *labels))
    heads = np.concatenate([np.maximum(sizes, -20), *labels])
    biases = {"item_bias": np.float32(items), "head_bias": np.float32(heads)}
    return dict(params["params"]) | biases


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    count, batch_size = len(rows.sets), config.batch_size
    sizes = size_odds(rows.sets.sizes, config.min_count)
    network, room = network_for(config, schema, len(sizes)), capacity(rows.sets.sizes, batch_size)

    def batches(numbers: Int[np.ndarray, "steps batch"]) -> Batch:
        sets = rows.sets.take(numbers.ravel())
        return Batch(pack(sets, batch_size, room), rows.labels[numbers].transpose(0, 2, 1))

    order = np.random.default_rng(config.seed).permutation(count)
    held, taught = np.split(order, [min(math.ceil(config.held_out * count), MOST_HELD_OUT)])
    held, taught = (part if len(part) else order for part in (held, taught))
    held_out = batches(np.resize(held, (math.ceil(REVIEWED_ROWS / batch_size), batch_size)))
    chunk_steps = int(np.clip(CHUNK_EPOCHS * len(taught) // batch_size, *CHUNK_STEPS))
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

    params = first_params(network, rows, sizes, config.seed)
    state = steps.State(
        params=params,
        optimizer=jax.jit(steps.optimizer(config, count).init)(params),
        average=jax.tree.map(np.array, params),
        best_loss=np.float32(np.finfo(np.float32).max),
        stale_reviews=np.int32(0),
        settling=np.False_,
        settle_from=np.int32(0),
        settle_steps=np.int32(1),
        steps=np.int32(0),
    )

    @jax.jit
    def export(state: steps.State) -> dict:
        """Shifts the size bias so that, given nothing, sizes come as they do in the data."""
        bound = network.bind({"params": state.params})
        learnt = bound.head_logits(bound.code_of_nothing())[0][0]
        shift = jnp.pad(sizes - learnt, (0, sum(network.label_sizes)))
        return {"params": state.params | {"head_bias": state.params["head_bias"] + shift}}

    # Once the held-out rows have set the length of training, they are learnt from too.
    return Plan([phase("training", taught), phase("settling", order)], state, export)
