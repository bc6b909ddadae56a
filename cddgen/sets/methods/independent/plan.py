"""Counts each item's rate among the rows of each label. There is nothing to train."""

import numpy as np
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.conditions import count_conditions
from cddgen.sets.methods.method import Plan


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    table = count_conditions(rows.labels, np.zeros(len(rows.sets), int), config.min_count)
    members = (np.flatnonzero((rows.labels == labels).all(axis=1)) for labels in table["labels"])
    counts = np.array([rows.sets.take(chosen).counts for chosen in members], float)
    totals = table["counts"][:, None]
    # Counts below the floor share one rate, so that none of them can be read from the model.
    low = counts < config.min_count
    pooled = counts[low].sum() / max((low * totals).sum(), 1)
    rates = np.where(low, float(f"{pooled:.1g}"), counts / totals).astype(np.float32)
    return Plan(phases=[], start=dict, export=lambda _: {"conditions": table, "rates": rates})
