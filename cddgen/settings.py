"""Presets and overrides of config fields, with errors that name the choices."""

import ast
import dataclasses
import itertools
import json
import math
from collections.abc import Collection, Mapping
from typing import Any

from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown

# The version of the models and runs that this release writes. See docs/formats.md.
FORMAT_VERSION = 3
SEED_LIMIT = 2**32

Fields = Mapping[str, Any]


@dataclasses.dataclass(frozen=True)
class Presets:
    """Named settings, the ranges of their fields, and what they were in earlier formats.

    Attributes:
        named: Each preset's fields. One of them is `method`.
        positive: The fields that must be above 0. No field may be negative.
        fractions: The fields that must be below 1.
        earlier: By format version and then by preset, the values that version trained with,
            where the next version's differ. A field that was a constant then, and still has
            that value, needs no entry. An entry that names a `method` is a whole preset.
    """

    named: Mapping[str, Fields]
    positive: Collection[str] = ()
    fractions: Collection[str] = ()
    earlier: Mapping[int, Mapping[str, Fields]] = dataclasses.field(default_factory=dict)

    def fields(self, preset: str, version: int = FORMAT_VERSION) -> dict[str, Any]:
        """The fields of a preset, as they were in a format version."""
        if preset not in self.named:
            raise unknown("preset", preset, self.named)
        fields = dict(self.named[preset])
        for older in reversed(range(version, FORMAT_VERSION)):
            then = self.earlier.get(older, {}).get(preset, {})
            fields = dict(then) if "method" in then else fields | dict(then)
        return fields

    def config(
        self,
        preset: str = "default",
        changes: Fields | None = None,
        seed: int | None = None,
        version: int = FORMAT_VERSION,
    ) -> ConfigDict:
        """Returns the locked settings of a preset, with `changes` applied."""
        fields, changes = self.fields(preset, version), dict(changes or {})
        if seed is not None:
            if converted("seed", changes.get("seed", seed), 0) != seed:
                raise UserError("The seed is given twice, as an option and as a config field.")
            changes["seed"] = seed
        config = override(ConfigDict(fields), changes)
        if config.method != fields["method"]:
            raise UserError(f"The preset sets the method. Choose from: {', '.join(self.named)}.")
        return self.checked(config)

    def migrated(self, stored: Fields, version: int) -> ConfigDict:
        """A stored config, whose missing fields get the values that it was trained with."""
        # A method that has been replaced stands only among the presets of an older version.
        for older, preset in itertools.product(range(version, 0, -1), self.named):
            fields = self.fields(preset, older)
            if fields["method"] == stored["method"]:
                return from_json(fields | dict(stored))
        raise unknown("method", stored["method"], {own["method"] for own in self.named.values()})

    def checked(self, config: ConfigDict) -> ConfigDict:
        for name, value in config.items():
            numbers = value if isinstance(value, tuple) else (value,)
            if name in self.positive and not (numbers and all(numbers)):
                raise UserError(f"Config field {name!r} must be above 0.")
            if name in self.fractions and value >= 1:
                raise UserError(f"Config field {name!r} must be below 1.")
        if config.seed >= SEED_LIMIT:
            raise UserError(f"The seed must be below {SEED_LIMIT}.")
        return config


def flatten(tree: Fields, separator: str = ".", prefix: str = "") -> dict[str, Any]:
    """Turns nested mappings into one, whose names are paths joined by `separator`."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, separator, prefix + name + separator)
        else:
            flat[prefix + name] = value
    return flat


def from_json(stored: Fields) -> ConfigDict:
    """The locked config that was stored as JSON, which turns tuples into lists."""
    config = ConfigDict()
    for name, value in stored.items():
        if isinstance(value, Mapping):
            config[name] = from_json(value)
        else:
            config[name] = tuple(value) if isinstance(value, list) else value
    return config.lock()


def differences(before: Fields, now: Fields) -> list[str]:
    """The dotted names whose values differ once both are stored as JSON."""
    old, new = (flatten(json.loads(json.dumps(tree))) for tree in (before, now))
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def override(config: ConfigDict, changes: Fields) -> ConfigDict:
    """Returns a locked copy of `config` with dotted fields changed. Values may be text."""
    fields = flatten(config.to_dict())
    changed = ConfigDict(config.to_dict())
    for name, value in flatten(changes).items():
        if name not in fields:
            raise unknown("config field", name, fields)
        changed.update_from_flattened_dict({name: converted(name, value, fields[name])})
    return changed.lock()


def parsed(text: str, like: Any) -> Any:
    """The value that `text` spells, for a field whose value is `like`; None if it spells none."""
    try:
        return ast.literal_eval(text.capitalize() if isinstance(like, bool) else text)
    except ValueError, SyntaxError:
        # A tuple of names needs no quotes: paper,medgan.
        return text.strip("()").split(",") if isinstance(like, tuple) else None


def converted(name: str, given: Any, current: Any) -> Any:
    """Gives a value the type of the field's `current` one. No setting is negative."""
    value = given.item() if hasattr(given, "item") else given  # A NumPy scalar.
    if isinstance(given, str) and not isinstance(current, str):
        value = parsed(given, current)
    if isinstance(current, float) and type(value) is int:
        value = float(value)
    if isinstance(current, tuple) and value is not None:
        parts = value if isinstance(value, list | tuple) else [value]
        return tuple(converted(name, part, current[0]) for part in parts)
    if type(value) is not type(current):
        raise UserError(f"Config field {name!r} takes a value like {current!r}, not {given!r}.")
    if isinstance(value, int | float) and not 0 <= value < math.inf:
        raise UserError(f"Config field {name!r} must be finite and not negative, not {given!r}.")
    return value
