"""What was read and what is withheld, in words. It quotes records, so it is never saved."""

from collections.abc import Iterator

import numpy as np

from cddgen.files.cells import numbered
from cddgen.records import lists
from cddgen.records.labels import UNKNOWN, Label, Number
from cddgen.records.records import Records
from cddgen.records.rule_texts import described, listed
from cddgen.records.schema import Rows, Schema

SHOWN_RULES = 12


def what_was_read(records: Records) -> Iterator[str]:
    layout = records.layout
    how = f"{layout.kind} layout"
    if layout.kind == "spread":
        how = f"one list in {len(layout.spread):,} columns"
    elif layout.kind in ("list", "baskets") and not lists.is_unmistakable(layout.separator):
        how += f", separated by {layout.separator!r}"
    if layout.kind == "table":
        yield f"Read {len(records.sets):,} records of {len(layout.columns):,} columns."
    else:
        yield f"Read {len(records.sets):,} sets of {len(records.names):,} distinct items ({how})."
    yield "The first records, as they were understood:"
    yield from (f"  {line}" for line in records.shown())
    yield from records.notes
    used = {"", *layout.named}
    unused = [name for name in records.table.columns if name not in used]
    for own in layout.list_layouts:
        if own.kind in ("wide", "baskets") or own is not layout:
            unused = [name for name in unused if name in own.ignored]
    if unused:
        yield f"Columns left out: {', '.join(map(repr, unused))}. --label keeps one."


def what_is_learnt(schema: Schema) -> Iterator[str]:
    for column in schema.item_lists:
        if column.name:
            yield f"The column {column.name!r} is a list, with {len(column.values):,} items."
    for label in schema.labels:
        yield f"The label {label.name!r} is a {label.type}, {extent(label)}."
    if schema.quantities:
        yield f"A quantity is a number {extent(schema.quantities.number)}."
    yield from listed_rules(schema)


def what_is_kept(records: Records, schema: Schema, rows: Rows, floor: int) -> Iterator[str]:
    yield from what_is_learnt(schema)
    enough = f"{floor} rows" if records.people is None else f"{floor} people"
    if floor == 1:
        yield "Nothing is withheld: this model can reveal what a single row holds."
        return
    rare = len(records.names) - len(schema.items)
    if records.names:
        share = 1 - len(rows.sets.ids) / len(records.sets.ids)
        yield f"Withheld {rare:,} items held by fewer than {enough}: {share:.1%} of all entries."
    for label in schema.labels:
        yield from withheld_values(label, records, enough)


def extent(label: Label) -> str:
    if not (isinstance(label, Number) and label.bins):
        return f"with {len(label.values):,} {'bins and other values' if label.binned else 'values'}"
    low, high = label.spelt(np.array(label.limits))
    texts = [repr(text) for text in label.values[label.bins :]]
    return f"from {low} to {high}" + (f", or {listed(texts)}" if texts else "")


def listed_rules(schema: Schema) -> Iterator[str]:
    if schema.rules:
        yield "Rules that every sampled row keeps:"
    yield from (f"  {described(schema, rule)}" for rule in schema.rules[:SHOWN_RULES])
    if len(schema.rules) > SHOWN_RULES:
        yield f"  and {len(schema.rules) - SHOWN_RULES:,} more, which `cddgen rules MODEL` lists"


def withheld_values(label: Label, records: Records, enough: str) -> Iterator[str]:
    places, texts = numbered(records.table[label.name])
    is_withheld = label.places_of(texts) == UNKNOWN
    if is_withheld.any():
        yield (
            f"Withheld {is_withheld.sum():,} values of {label.name!r} held by fewer than {enough}: "
            f"{np.mean(is_withheld[places]):.1%} of the rows."
            + (" Samples have empty cells in their place." if label.pooled else "")
        )
