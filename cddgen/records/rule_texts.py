"""The rules in words, and how many rows break each."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Int

from cddgen.records.labels import UNKNOWN, Date, Number
from cddgen.records.rules import ITEMS, Bans, Order, Rule, Within
from cddgen.records.schema import Rows, Schema

SHOWN_VALUES = 4


def described(schema: Schema, rule: Rule) -> str:
    names = [repr(label.name) for label in schema.labels]
    if isinstance(rule, Order):
        are_dates = isinstance(schema.labels[rule.low], Date)
        relations = ("never after", "before") if are_dates else ("at most", "below")
        return f"{names[rule.low]} is {relations[rule.strict]} {names[rule.high]}"
    if isinstance(rule, Within):
        return f"{names[rule.column]} decides {names[rule.parent]}"
    first, second = side(schema, rule.first, rule.firsts), side(schema, rule.second, rule.seconds)
    return f"{first} never goes with {second}"


def side(schema: Schema, column: int, places: Sequence[int]) -> str:
    if column == ITEMS:
        return listed([repr(schema.items[place]) for place in places])
    label = schema.labels[column]
    texts = [repr(label.values[place]) for place in places if place >= label.bins]
    bins = np.array([place for place in places if place < label.bins], int)
    if isinstance(label, Number) and len(bins):
        support = label.support
        for run in np.split(np.sort(bins), 1 + np.flatnonzero(np.diff(np.sort(bins)) > 1)):
            own = np.isin(support.bins, run)
            ends = np.unique([support.first[own].min(), support.last[own].max()])
            texts.insert(0, " to ".join(label.spelt(ends)))
    return f"{label.name} {listed(texts)}"


def listed(texts: Sequence[str]) -> str:
    more = len(texts) - SHOWN_VALUES
    return " or ".join([*texts[:SHOWN_VALUES], *([f"{more:,} more"] if more > 0 else [])])


def breaking(schema: Schema, rule: Rule, rows: Rows) -> Bool[np.ndarray, " rows"]:
    """Marks the rows that break a rule. They are those of `schema.encode`."""
    if isinstance(rule, Order):
        assert rows.numbers is not None
        return rule.is_broken(rows.numbers)
    if isinstance(rule, Within):
        barred = Bans([rule], schema.label_sizes).barred(rule.parent, rows.labels)
        parents = rows.labels[:, rule.parent]
        return barred[np.arange(len(parents)), parents] & (parents != UNKNOWN)
    firsts, seconds = held(rows, rule.first, rule.firsts), held(rows, rule.second, rule.seconds)
    shared = np.intersect1d(rule.firsts, rule.seconds) if rule.first == rule.second else ()
    return firsts * seconds > held(rows, rule.first, list(shared))


def held(rows: Rows, column: int, places: Sequence[int]) -> Int[np.ndarray, " rows"]:
    if column == ITEMS:
        return rows.sets.keep(np.isin(rows.sets.ids, places)).sizes
    return np.isin(rows.labels[:, column], places).astype(int)
