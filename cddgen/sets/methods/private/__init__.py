"""The default's network, learnt with differential privacy. See docs/differential_privacy.md."""

import dataclasses

from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods import autoregressive
from cddgen.sets.methods.method import Plan
from cddgen.sets.methods.private.presets import PRESETS


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    from cddgen.sets.methods.private import plan

    return plan.plan(config, schema, rows)


METHOD = dataclasses.replace(autoregressive.METHOD, name="private", presets=PRESETS, plan=make_plan)
