"""CorrGAN (Patel et al., 2018), and medGAN (Choi et al., 2017), which it builds on.

An autoencoder learns a continuous code for sets. A generator then learns to draw codes that the
decoder turns into sets which a discriminator cannot tell from real ones. Equation numbers are
the CorrGAN paper's, and docs/papers.md lists the choices that it leaves open.
"""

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


METHOD = Method(name="corrgan", presets=PRESETS, plan=make_plan, sampler=make_sampler)
