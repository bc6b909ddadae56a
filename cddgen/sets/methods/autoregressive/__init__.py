"""The default method: an autoregressive model that draws a set one item at a time."""

from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive.presets import PRESETS
from cddgen.sets.methods.method import Adviser, Method, Plan, Sampler

# Each part is imported when it is used, so that sampling does not wait for training's libraries.


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    from cddgen.sets.methods.autoregressive import plan

    return plan.plan(config, schema, rows)


def make_sampler(config: ConfigDict, schema: Schema, arrays: dict) -> Sampler:
    from cddgen.sets.methods.autoregressive import sampling

    return sampling.Sampler(config, schema, arrays)


def make_adviser(config: ConfigDict, schema: Schema, arrays: dict) -> Adviser:
    from cddgen.sets.methods.autoregressive import advice

    return advice.Adviser(config, schema, arrays)


METHOD = Method(
    name="sequential",
    presets=PRESETS,
    plan=make_plan,
    sampler=make_sampler,
    adviser=make_adviser,
    needs_one_list=False,
    draws_each_label=True,
)
