"""Counts each item's rate among the rows of each label. There is nothing to train."""

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import Plan


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    """Rows whose combination of labels is rare form one group, the last, and keep their share.

    That group's labels are drawn one by one, from `rare_labels`.
    """
    floor = config.min_count
    combinations, groups, sizes = np.unique(
        rows.labels, axis=0, return_inverse=True, return_counts=True
    )
    is_common = (sizes >= floor) & (combinations != UNKNOWN).all(axis=1)
    arrays: dict = {"conditions": {"labels": combinations[is_common], "counts": sizes[is_common]}}
    common = int(is_common.sum())
    groups = np.where(is_common, np.cumsum(is_common) - 1, common)[groups]
    totals = np.bincount(groups)
    rare_labels = rows.labels[groups == common]
    if len(rare_labels) >= floor:
        arrays["rare_count"] = np.array(len(rare_labels))
        arrays["rare_labels"] = {
            str(column): label_shares(rare_labels[:, column], size, floor)
            for column, size in enumerate(schema.label_sizes)
        }
    elif common:
        totals = totals[:common]
    else:
        raise UserError(f"The data has fewer than {floor} sets.")
    members = Sets.from_pairs(groups, np.arange(len(groups)), common + 1, len(groups))
    counts = (members.matrix() @ rows.sets.matrix()).toarray()[: len(totals)]
    arrays["rates"] = floored_rates(counts, totals, floor)
    return Plan(phases=[], start=dict, export=lambda _: arrays)


def floored_rates(
    counts: Float[np.ndarray, "groups values"], totals: Int[np.ndarray, " groups"], floor: int
) -> Float[np.ndarray, "groups values"]:
    """Counts below the floor share one rough rate, so that none can be read from the model."""
    is_low = counts < floor
    low_rate = counts[is_low].sum() / max(is_low.sum(axis=1) @ totals, 1)
    rough_rate = float(f"{low_rate:.1g}")
    return np.where(is_low, rough_rate, counts / totals[:, None]).astype(np.float32)


def label_shares(
    places: Int[np.ndarray, " rows"], size: int, floor: int
) -> Float[np.ndarray, " values"]:
    counts = np.bincount(places[places != UNKNOWN], minlength=size).astype(float)
    rates = floored_rates(counts[None], np.array([len(places)]), floor)[0].astype(float)
    return rates / rates.sum() if rates.any() else np.full(size, 1 / size)
