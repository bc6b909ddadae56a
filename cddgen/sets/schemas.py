"""From the config's fields to the steps that learn a schema."""

import dataclasses
from collections.abc import Sequence

from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.conditions import declared_rules
from cddgen.records.learning import with_derived_heads, with_quantities
from cddgen.records.records import Records
from cddgen.records.rule_finding import find_rules
from cddgen.records.rules import Rule
from cddgen.records.schema import Schema
from cddgen.sets.methods.method import Method
from cddgen.sets.methods.registry import method_of


def learn_schema(
    config: ConfigDict, records: Records, never: Sequence[Sequence[str]] = ()
) -> Schema:
    """`never` has the pairs of "COLUMN=value" that the user keeps apart."""
    method, floor = method_of(config), config.min_count
    require_support(method, records, never)
    schema = Schema.learn(
        records,
        floor,
        config.label_bins,
        infer_types=config.infer_types,
        withheld_as_empty=config.withheld_as_empty,
        real_numbers=config.real_numbers,
        number_bins=config.number_bins if method.draws_each_label else config.label_bins,
    )
    if not config.learn_quantities:
        records = dataclasses.replace(records, sets=records.sets.without_quantities())
    rules: list[Rule] = [*declared_rules(schema, records, never)]
    rows = schema.encode(records)
    if method.draws_each_label:
        schema = with_derived_heads(schema, rows, floor)
        rules += find_rules(schema, rows, floor) if config.find_rules else ()
        rows = schema.encode(records) if schema.derived else rows
    return dataclasses.replace(with_quantities(schema, rows, floor), rules=rules)


def require_support(method: Method, records: Records, never: Sequence[Sequence[str]]) -> None:
    lists = len(records.layout.list_layouts)
    if lists != 1 and method.needs_one_list:
        raise UserError(
            f"This preset learns one list, and the data has {lists or 'none'}. "
            "Use the default preset, or name one list with --items."
        )
    if never and not method.draws_each_label:
        raise UserError("Only the default preset keeps rules. Leave out --never, or --preset.")
