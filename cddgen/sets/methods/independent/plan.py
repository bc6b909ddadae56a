"""Counts each item's rate among the rows of each label. There is nothing to train."""

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.holdings import headcounts
from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import Plan


def plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    """Rows whose combination of labels is rare form one group, the last, and keep their share.

    That group's labels are drawn one by one, from `rare_labels`.
    """
    floor = config.min_count
    people = rows.person_numbers()
    combinations, groups, sizes = np.unique(
        rows.labels, axis=0, return_inverse=True, return_counts=True
    )
    holders = headcounts(groups, people, len(combinations))
    is_common = (holders >= floor) & (combinations != UNKNOWN).all(axis=1)
    arrays: dict = {"conditions": {"labels": combinations[is_common], "counts": sizes[is_common]}}
    is_rare = ~is_common[groups]
    groups = np.where(is_rare, is_common.sum(), np.cumsum(is_common)[groups] - 1)
    kept = np.arange(len(groups))
    if len(np.unique(people[is_rare])) >= floor:
        arrays["rare_count"] = np.array(is_rare.sum())
        arrays["rare_labels"] = {
            str(column): label_shares(rows.labels[is_rare, column], size, people[is_rare], floor)
            for column, size in enumerate(schema.label_sizes)
        }
    else:
        kept = kept[~is_rare]
    if not len(kept):
        raise UserError(f"The data has the sets of fewer than {floor} people.")
    arrays["rates"] = floored_rates(rows.sets.take(kept), groups[kept], people[kept], floor)
    return Plan(phases=[], start=dict, export=lambda _: arrays)


def group_counts(sets: Sets, groups: Int[np.ndarray, " rows"]) -> Int[np.ndarray, "groups width"]:
    cells = groups[sets.rows].astype(np.int64) * sets.width + sets.ids
    count = groups.max() + 1
    return np.bincount(cells, minlength=count * sets.width).reshape(count, sets.width)


def floored_rates(
    sets: Sets, groups: Int[np.ndarray, " rows"], people: Int[np.ndarray, " rows"], floor: int
) -> Float[np.ndarray, "groups width"]:
    """What too few of a group's people hold has one rough rate, so no such count can be read."""
    counts, totals = group_counts(sets, groups), np.bincount(groups)
    members, member_of_row = np.unique(np.c_[groups, people], axis=0, return_inverse=True)
    holders = group_counts(sets.merged(member_of_row), members[:, 0])
    is_low = holders < floor
    low_rate = holders[is_low].sum() / max(is_low.sum(axis=1) @ totals, 1)
    rough_rate = float(f"{low_rate:.1g}")
    return np.where(is_low, rough_rate, counts / totals[:, None]).astype(np.float32)


def label_shares(
    places: Int[np.ndarray, " rows"], size: int, people: Int[np.ndarray, " rows"], floor: int
) -> Float[np.ndarray, " values"]:
    is_known = places != UNKNOWN
    one_hot = Sets.from_sizes(places[is_known], is_known, size)
    rates = floored_rates(one_hot, np.zeros(len(places), int), people, floor)[0].astype(float)
    return rates / rates.sum() if rates.any() else np.full(size, 1 / size)
