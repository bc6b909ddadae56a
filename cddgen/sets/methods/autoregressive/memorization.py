"""What keeps the network from remembering single rows. docs/privacy.md has the measurements."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive.network import is_table
from cddgen.sets.methods.conditions import one_hot
from cddgen.sets.metrics import row_hashes

# These were found by experiment.
FREE_NAMES_POWER, RARITY_POWER, MOST_LIMIT_GROWTH = 1.25, 4, 2.5


def twins(sets: Sets) -> tuple[Int[np.ndarray, " rows"], Int[np.ndarray, " rows"]]:
    """For each row, the first row with the same items, and how many rows have just those."""
    _, first, group, counts = np.unique(
        row_hashes(sets), return_index=True, return_inverse=True, return_counts=True
    )
    return first[group], counts[group]


def expected_by_chance(sets: Sets) -> Float[np.ndarray, " rows"]:
    """How many rows would hold all of each row's items, if items were independent."""
    log_shares = np.log(np.maximum(sets.counts, 1) / len(sets))
    return len(sets) * np.exp(np.bincount(sets.rows, log_shares[sets.ids], len(sets)))


def whole_rows(config: ConfigDict, schema: Schema, rows: Rows) -> Sets:
    """What tells one record from another: in a table, its labels as well as its items."""
    if not is_table(config, schema):
        return rows.sets
    return rows.sets.beside(one_hot(rows.labels, schema.label_sizes))


def is_unlikely_repeat(config: ConfigDict, sets: Sets) -> Bool[np.ndarray, " rows"]:
    first, copies = twins(sets)
    is_repeat = (first != np.arange(len(first))) & (copies < config.min_count)
    return is_repeat & (expected_by_chance(sets) < config.repeat_chance)


def without_repeats(config: ConfigDict, schema: Schema, rows: Rows) -> Rows:
    """Keeps one copy of an unlikely row that occurs fewer times than the floor.

    Such a row is probably one person's, entered again. Each copy would teach it once more.
    """
    by_items, by_whole = (
        is_unlikely_repeat(config, sets) for sets in (rows.sets, whole_rows(config, schema, rows))
    )
    return rows.take(np.flatnonzero(~(by_items | by_whole)))


def capped_by_person(config: ConfigDict, rows: Rows) -> Rows:
    """Keeps a random few of the rows of a person who has far more than the others."""
    people = rows.person_numbers()
    usual = np.quantile(np.bincount(people), config.person_quantile, method="lower")
    numbers = np.arange(len(people))
    rows_by_person = Sets.from_pairs(people, numbers, people.max() + 1, len(people))
    priorities = np.random.default_rng(config.seed).random(len(people))
    kept = rows_by_person.capped(int(max(usual, config.min_count - 1)), priorities)
    return rows.take(np.sort(kept.ids))


def caution(config: ConfigDict, schema: Schema) -> float:
    """In a table, each name has more to go with, and so can tell more."""
    return config.table_caution if is_table(config, schema) else 1.0


def smallness(config: ConfigDict, schema: Schema, rows: Rows) -> float:
    """Few people's sets tell of them however few the names are. A table has its `caution`."""
    people = len(np.unique(rows.person_numbers()))
    return 0.0 if is_table(config, schema) else config.few_people / people


def prior_limit(config: ConfigDict, schema: Schema, rows: Rows) -> float:
    return config.prior_limit * min(1 + smallness(config, schema, rows) / 2, MOST_LIMIT_GROWTH)


def unique_share(config: ConfigDict, schema: Schema, rows: Rows) -> float:
    return float(np.mean(twins(whole_rows(config, schema, rows))[1] == 1))


def prior_scale(config: ConfigDict, schema: Schema, rows: Rows) -> float:
    """How many times their own values the priors are.

    A network remembers more of each row the more names it has weights for, and the fewer rows
    share those weights. A row that others repeat tells nothing of one person, so data that is
    mostly such rows is hardly held back. The power of the rows was found by experiment.
    """
    names = len(schema.items) + sum(schema.label_sizes)
    growth = config.prior_growth * caution(config, schema) * names / len(rows.sets) ** 1.5
    growth += smallness(config, schema, rows) ** 2
    return 1 + unique_share(config, schema, rows) * (config.unique_prior + growth)


class RarePriors(NamedTuple):
    """For each item and then each label's value: a precision, and the limit of its pull."""

    precisions: Float[np.ndarray, " names"]
    limits: Float[np.ndarray, " names"]


def rare_priors(config: ConfigDict, schema: Schema, rows: Rows) -> RarePriors:
    """What keeps a rare name from learning more of what it goes with than chance could show.

    A prior on all names alike shrinks what samples tell of a person, and equally the variety that
    hides it. So few rows teach freely only the commonest names, and any that enough rows hold.
    """
    counts = np.maximum(whole_rows(config, schema, rows).counts, 1)
    ranks = 1 + np.argsort(np.argsort(-counts, kind="stable"))
    free_names = config.free_names * (len(rows.sets) / 1000) ** FREE_NAMES_POWER
    rarity = np.minimum(ranks / free_names, config.enough_holders / counts)
    times = caution(config, schema)
    priors = RarePriors(
        config.rare_prior * unique_share(config, schema, rows) * (times * rarity) ** RARITY_POWER,
        config.rare_limit * times * np.sqrt(counts),
    )
    # A set's one label has no such prior.
    unranked = len(schema.items) + sum(schema.label_sizes) - len(counts)
    return RarePriors(*(np.pad(own, (0, unranked)) for own in priors))
