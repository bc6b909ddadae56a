"""The methods that `fit` offers, and the presets that pick them."""

import collections

from ml_collections import ConfigDict

from cddgen.sets.methods import autoregressive, corrgan, gan_v1, independent, private, shared_fields
from cddgen.sets.methods.method import Method
from cddgen.settings import Fields, Presets

METHODS = [
    autoregressive.METHOD,
    private.METHOD,
    corrgan.METHOD,
    independent.METHOD,
    gan_v1.METHOD,
]


def method_of(config: ConfigDict) -> Method:
    return next(method for method in METHODS if method.name == config.method)


class MethodPresets(Presets):
    def checked(self, config: ConfigDict) -> ConfigDict:
        """Two methods can have a field of one name, each with its own range."""
        own = method_of(config).presets
        return Presets({}, (*shared_fields.POSITIVE, *own.positive), own.fractions).checked(config)


def presets() -> Presets:
    """Every method's presets, each with the shared fields and the name of its method."""
    named: dict[str, Fields] = {}
    earlier: dict[int, dict[str, Fields]] = collections.defaultdict(dict)
    for method in METHODS:
        own = method.presets
        for preset, fields in own.named.items():
            named[preset] = {**shared_fields.FIELDS, "method": method.name, **fields}
            for version in {*shared_fields.EARLIER, *own.earlier}:
                then = own.earlier.get(version, {}).get(preset, {})
                whole = shared_fields.FIELDS if "method" in then else {}
                earlier[version][preset] = {
                    **whole,
                    **shared_fields.EARLIER.get(version, {}),
                    **then,
                }
    return MethodPresets(named, earlier=earlier)
