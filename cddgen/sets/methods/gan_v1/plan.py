"""Algorithm 1 as phases of the shared loop."""

import math
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import count_conditions, one_hot
from cddgen.sets.methods.corrgan.epochs import Epochs
from cddgen.sets.methods.gan_v1 import steps
from cddgen.sets.methods.gan_v1.model import Gan, for_table
from cddgen.sets.methods.method import Plan
from cddgen.training.batches import Packed, batch_capacity, pack, shuffled_rows
from cddgen.training.phase import Phase, Step


def second_view(gan: Gan, seed: int) -> Bool[np.ndarray, " inputs"]:
    """Equation 1's y: the conditions, or a seeded half of the items where there are none."""
    if gan.conditions:
        return np.arange(gan.inputs) >= gan.items
    return np.random.default_rng(seed).permutation(gan.items) < gan.items // 2


def start(gan: Gan, t: Sets, seed: int) -> steps.State:
    initial = jax.jit(steps.initial_state, static_argnums=0)
    return initial(gan, jax.random.key(seed), t.counts / len(t))


def phases(gan: Gan, t: Sets, view: Bool[np.ndarray, " inputs"], seed: int) -> list[Phase]:
    config = gan.config
    lengths = Epochs(len(t), config.batch_size)
    chunk_steps = lengths.chunk_steps
    rows = shuffled_rows(seed, len(t), config.batch_size)
    capacity = batch_capacity(t.sizes, config.batch_size)

    def batches(*shape: int) -> Callable[[int], Packed]:
        def of_chunk(chunk: int) -> Packed:
            count = math.prod(shape)
            packed = pack(t.take(rows(chunk * count, count).ravel()), config.batch_size, capacity)
            return jax.tree.map(lambda leaf: leaf.reshape(*shape, capacity), packed)

        return of_chunk

    def phase(name: str, step: Step, epochs: int, *turns: int, keep_epochs: int = 0) -> Phase:
        return Phase(
            name=name,
            step=step,
            batches=batches(chunk_steps, *turns),
            chunks=lengths.chunks(epochs),
            chunk_steps=chunk_steps,
            keep_every=lengths.chunks(keep_epochs),
        )

    warmup = steps.warmup_step(gan, lengths.steps(config.warmup_epochs))
    planned = [
        phase(
            "pretraining", steps.pretraining_step(gan, jnp.asarray(view)), config.pretrain_epochs
        ),
        phase("warmup", warmup, config.warmup_epochs),
        phase(
            "adversarial",
            steps.adversarial_step(gan),
            config.epochs,
            config.discriminator_steps + 1,
            keep_epochs=config.keep_every_epochs,
        ),
    ]
    return [phase for phase in planned if phase.chunks]


def weights(state: steps.State) -> dict:
    """What generating needs of a training state."""
    return {name: state.params[name] for name in ("generator", "decoder")} | {"stats": state.stats}


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    table = count_conditions(rows.labels, rows.sets.sizes, config.min_count)
    gan = for_table(config, schema, table)
    t = rows.sets.beside(one_hot(rows.labels, schema.label_sizes))
    return Plan(
        phases=phases(gan, t, second_view(gan, config.seed), config.seed),
        start=lambda: start(gan, t, config.seed),
        export=lambda state: {"conditions": table, "weights": weights(state)},
    )
