"""The GAN that `paper` and `medgan` were in format version 1. No preset trains it afresh.

It is here only so that its stored models answer as they did, and its stored runs resume. Its
names, shapes and random keys must therefore never change. Today's method is in ../corrgan.
"""

from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.sets.methods.method import Method, Plan, Sampler
from cddgen.settings import Presets

# Each part is imported when it is used, so that sampling does not wait for training's libraries.


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    from cddgen.sets.methods.gan_v1 import plan

    return plan.plan(config, schema, rows)


def make_sampler(config: ConfigDict, schema: Schema, arrays: dict) -> Sampler:
    from cddgen.sets.methods.gan_v1 import sampling

    return sampling.Sampler(config, schema, arrays)


METHOD = Method(name="gan", presets=Presets({}), plan=make_plan, sampler=make_sampler)
