"""The default's network, learnt with differential privacy. See docs/differential_privacy.md."""

from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.autoregressive import make_adviser, make_sampler
from cddgen.sets.methods.method import Method, Plan
from cddgen.sets.methods.private.presets import PRESETS


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    from cddgen.sets.methods.private import plan

    return plan.plan(config, schema, rows)


METHOD = Method(
    name="private",
    presets=PRESETS,
    plan=make_plan,
    sampler=make_sampler,
    adviser=make_adviser,
    needs_one_list=False,
    draws_each_label=True,
)
