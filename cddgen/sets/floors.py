"""Rows that know nothing of what goes with what. A generator should do much better."""

import functools

import numpy as np

from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.independent.sampling import flip


def coin_flips(train: Rows, count: int) -> Rows:
    """Rows with the training rows' labels, and each item flipped alone at its label's rate."""
    combinations, groups = np.unique(train.labels, axis=0, return_inverse=True)
    rng = np.random.default_rng(0)
    drawn = train.take(chosen := rng.choice(len(groups), count))
    members = Sets.from_pairs(groups, np.arange(len(groups)), len(combinations), len(groups))
    rates = (members.matrix() @ train.sets.matrix()).toarray() / members.sizes[:, None]
    sets = flip(rates, groups[chosen], [0, 1])
    if train.sets.quantities is not None:
        quantities = rng.choice(train.sets.quantities, len(sets.ids))
        sets = Sets(sets.ids, sets.offsets, sets.width, quantities)
    return drawn._replace(sets=sets, people=None)


def shuffled_columns(schema: Schema, train: Rows) -> Rows:
    """The training rows, with each label and each list in an order of its own."""
    assert train.numbers is not None
    rng, count = np.random.default_rng(0), len(train.sets)
    orders = rng.random(train.labels.shape).argsort(axis=0)
    lists = [own.take(rng.permutation(count)) for own in train.sets.parts(schema.list_sizes)]
    return Rows(
        functools.reduce(Sets.beside, lists) if lists else train.sets,
        np.take_along_axis(train.labels, orders, axis=0),
        numbers=np.take_along_axis(train.numbers, orders, axis=0),
    )
