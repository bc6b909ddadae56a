import numpy as np

import cddgen
from cddgen.records.sets import Sets
from cddgen.training.batches import Packed, pack

TINY = {"width": 16, "hidden": 16, "batch_size": 32, "max_steps": 20}


def coins(data, **options):
    """The quickest model, for tests of what goes in and what comes out."""
    options.setdefault("settings", {"min_count": 1})
    return cddgen.fit(data, preset="independent", progress=False, **options)


def named(records):
    """Each row's items by name."""
    names = np.array(records.names, object)
    return [set(names[row]) for row in np.split(records.sets.ids, records.sets.offsets[1:-1])]


def item_sets(table, column="items"):
    return [set(cell.split(";")) - {""} for cell in table[column]]


def packed(dense, spare=5):
    sets = Sets.from_dense(dense)
    batch = pack(sets, len(dense), len(sets.ids) + spare)
    return Packed(batch.rows[0], batch.ids[0])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
