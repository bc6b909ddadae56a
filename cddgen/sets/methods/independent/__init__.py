"""A baseline: a coin flip for each item, given the labels."""

from cddgen.sets.methods.independent import plan, sampling
from cddgen.sets.methods.method import Method
from cddgen.settings import Presets

METHOD = Method(
    name="independent",
    presets=Presets({"independent": {}}),
    plan=plan.plan,
    sampler=sampling.Sampler,
    needs_one_list=False,
)
