"""What should never be in synthetic rows: invented values, numbers out of range, broken rules."""

import dataclasses
from typing import NamedTuple

import numpy as np

from cddgen.files.cells import folded, numbered
from cddgen.records.labels import MISSING_NUMBERS, Label, Number
from cddgen.records.records import Records
from cddgen.records.rule_texts import breaking, described
from cddgen.records.schema import Rows, Schema
from cddgen.sets import metrics


class Faults(NamedTuple):
    """How many distinct values no training row holds, and the share of numbers past their range."""

    invented: int = 0
    out_of_range: float | None = None


def share_outside(numbers: np.ndarray, real: np.ndarray) -> float:
    real = real[~np.isnan(real)]
    outside = (numbers < real.min(initial=np.inf)) | (numbers > real.max(initial=-np.inf))
    return float(outside.sum() / max(len(numbers), 1))


def label_faults(label: Label, train: Records, synthetic: Records) -> Faults:
    (_, known), (places, texts) = (
        numbered(own.table[next(name for name in own.layout.labels if is_named(label, name))])
        for own in (train, synthetic)
    )
    if not isinstance(label, Number):
        return Faults(len(set(texts) - {"", *known}))
    numbers = label.numbers(texts)
    words = set(np.compress(np.isnan(numbers), texts).tolist()) - set(known)
    invented = sum(word.lower() not in MISSING_NUMBERS for word in words)
    return Faults(invented, share_outside(numbers[places], label.numbers(known)))


def is_named(label: Label, name: str) -> bool:
    return folded(name) == folded(label.name)


def invented_items(train: Records, synthetic: Records) -> int:
    """Names are compared as items are, so another letter case invents nothing."""
    used = np.compress(synthetic.sets.counts > 0, synthetic.names).tolist()
    return len(set(train.layout.item_keys(used)) - set(train.layout.item_keys(train.names)))


def faults_by_column(schema: Schema, train: Records, synthetic: Records) -> list[Faults]:
    """In the order of `facets.columns_of`."""
    lists = zip(train.lists(), synthetic.lists(), strict=True)
    faults = [Faults(invented_items(real, made)) for (_, real), (_, made) in lists]
    faults += [label_faults(label, train, synthetic) for label in schema.labels]
    if train.sets.quantities is not None:
        faults.append(
            Faults(0, share_outside(metrics.quantities(synthetic.sets), train.sets.quantities))
        )
    return faults


def encoded(schema: Schema, records: Records) -> Rows:
    """A label that the schema lacks is dropped."""
    known = {folded(label.name) for label in schema.labels}
    labels = [name for name in records.layout.labels if folded(name) in known]
    layout = dataclasses.replace(records.layout, labels=labels)
    return schema.encode(dataclasses.replace(records, layout=layout))


def broken_rules(schema: Schema, **sources: Records) -> list[dict[str, str | float]]:
    """Each of the schema's rules in words, with the share of each source's rows that break it."""
    rows_of = {name: encoded(schema, own) for name, own in sources.items() if schema.rules}
    return [
        {"rule": described(schema, rule)}
        | {name: float(breaking(schema, rule, rows).mean()) for name, rows in rows_of.items()}
        for rule in schema.rules
    ]
