"""CorrGAN, and medGAN, which it builds on."""

from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.corrgan.presets import PRESETS
from cddgen.sets.methods.method import Method, Plan, Sampler

# Each part is imported when it is used, so that sampling does not wait for training's libraries.


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    from cddgen.sets.methods.corrgan import plan

    return plan.plan(config, schema, rows)


def make_sampler(config: ConfigDict, schema: Schema, arrays: dict) -> Sampler:
    from cddgen.sets.methods.corrgan import sampling

    return sampling.Sampler(config, schema, arrays)


METHOD = Method(name="gan", presets=PRESETS, plan=make_plan, sampler=make_sampler)
