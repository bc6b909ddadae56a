"""Algorithm 1 as two phases of the shared loop."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.errors import UserError
from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.conditions import count_conditions, one_hot
from cddgen.sets.methods.corrgan import steps
from cddgen.sets.methods.corrgan.epochs import Epochs
from cddgen.sets.methods.corrgan.model import Gan
from cddgen.sets.methods.corrgan.state import State, initial_state
from cddgen.sets.methods.method import Plan
from cddgen.training.batches import Packed, batch_capacity, pack, shuffled_rows
from cddgen.training.phase import Phase


def second_view(gan: Gan) -> Bool[np.ndarray, " inputs"]:
    """Equation 1's y: the labels, or every second item where there are none."""
    columns = np.arange(gan.inputs)
    return columns >= gan.items if gan.label_sizes else columns % 2 == 1


def pretraining(gan: Gan, rows: Rows) -> Phase:
    config, epochs = gan.config, Epochs(len(rows.sets), gan.batch_size)
    t = rows.sets.beside(one_hot(rows.labels, gan.label_sizes))
    order = shuffled_rows(config.seed, len(t), gan.batch_size)
    capacity = batch_capacity(t.sizes, gan.batch_size)

    def batches(chunk: int) -> Packed:
        chosen = order(chunk * epochs.chunk_steps, epochs.chunk_steps)
        return pack(t.take(chosen.ravel()), gan.batch_size, capacity)

    return Phase(
        name="pretraining",
        step=steps.pretraining_step(gan, jnp.asarray(second_view(gan))),
        batches=batches,
        chunks=epochs.chunks(config.pretrain_epochs),
        chunk_steps=epochs.chunk_steps,
    )


def adversarial(gan: Gan, rows: Rows) -> Phase:
    config, epochs = gan.config, Epochs(len(rows.sets), gan.batch_size)
    order = shuffled_rows(config.seed, len(rows.sets), gan.batch_size)
    capacity = batch_capacity(rows.sets.sizes, gan.batch_size)
    turns = config.discriminator_steps + 1

    def batches_of_turn(number: int) -> steps.Batch:
        chosen = order(number * epochs.chunk_steps, epochs.chunk_steps)
        sets = pack(rows.sets.take(chosen.ravel()), gan.batch_size, capacity)
        return steps.Batch(sets=sets, labels=rows.labels[chosen])

    view = jnp.asarray(second_view(gan))
    return Phase(
        name="adversarial",
        step=steps.adversarial_step(gan, view, epochs.steps(config.epochs)),
        batches=lambda chunk: [batches_of_turn(chunk * turns + turn) for turn in range(turns)],
        chunks=epochs.chunks(config.epochs),
        chunk_steps=epochs.chunk_steps,
        keep_every=epochs.chunks(config.keep_every_epochs),
    )


def first_state(gan: Gan, rows: Rows) -> State:
    counts = np.concatenate([rows.sets.counts, one_hot(rows.labels, gan.label_sizes).counts])
    # Half a row more on each side keeps the log-odds finite.
    frequencies = (counts + 0.5) / (len(rows.sets) + 1)
    key = jax.random.key(gan.config.seed)
    return jax.jit(initial_state, static_argnums=0)(gan, key, frequencies)


def weights(gan: Gan, state: State) -> dict:
    """What sampling needs. The encoder serves only to read given items."""
    encoder = {"encoder": state.params["encoder"]} if gan.config.given_share else {}
    return state.average | encoder


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    if config.given_share > 1:
        raise UserError("Config field 'given_share' must be 1 at most.")
    if config.given_view and (schema.label_sizes or not config.given_share):
        raise UserError("'given_view' needs data without labels, and a 'given_share' above 0.")
    gan = Gan(
        config=FrozenConfigDict(config),
        items=len(schema.items),
        label_sizes=schema.label_sizes,
        max_size=int(rows.sets.sizes.max()),
        batch_size=config.batch_size,
    )
    sizes = rows.sets.sizes if config.size_condition else np.zeros(len(rows.sets), int)
    table = count_conditions(rows.labels, sizes, config.min_count, rows.people)
    phases = [pretraining(gan, rows), adversarial(gan, rows)]
    return Plan(
        phases=[phase for phase in phases if phase.chunks],
        start=lambda: first_state(gan, rows),
        export=lambda state: {"conditions": table, "weights": weights(gan, state)},
    )
