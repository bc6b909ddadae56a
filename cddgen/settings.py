"""Presets and overrides of config fields, with errors that name the choices."""

import ast
import dataclasses
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown


@dataclasses.dataclass(frozen=True)
class Presets:
    """A subject's named settings, and the ranges of their fields."""

    named: Mapping[str, Mapping[str, Any]]
    positive: Sequence[str]
    fractions: Sequence[str] = ()

    def config(
        self,
        preset: str = "default",
        changes: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> ConfigDict:
        """Returns the locked settings of a preset, with `changes` applied."""
        if preset not in self.named:
            raise unknown("preset", preset, self.named)
        changes = {**(changes or {}), **({} if seed is None else {"seed": seed})}
        config = override(ConfigDict(self.named[preset]), changes)
        if config.method != self.named[preset]["method"]:
            raise UserError(f"The preset sets the method. Choose from: {', '.join(self.named)}.")
        return self.checked(config)

    def checked(self, config: ConfigDict) -> ConfigDict:
        for name, value in config.items():
            parts = value or [0] if isinstance(value, tuple) else [value]
            if name in self.positive and not all(parts):
                raise UserError(f"Config field {name!r} must be above 0.")
            if name in self.fractions and value >= 1:
                raise UserError(f"Config field {name!r} must be below 1.")
        if config.seed >= 2**32:
            raise UserError(f"The seed must be below {2**32}.")
        return config


def flatten(tree: Mapping[str, Any], mark: str = ".", prefix: str = "") -> dict[str, Any]:
    """Turns nested mappings into one, whose names are paths joined by `mark`."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        nested = isinstance(value, Mapping)
        flat |= flatten(value, mark, prefix + name + mark) if nested else {prefix + name: value}
    return flat


def from_json(stored: Mapping[str, Any]) -> ConfigDict:
    """The locked config that was stored as JSON, which turns tuples into lists."""
    fields = {
        name: from_json(v) if isinstance(v, Mapping) else tuple(v) if isinstance(v, list) else v
        for name, v in stored.items()
    }
    return ConfigDict(fields).lock()


def differences(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """The dotted names whose values differ once both are stored as JSON."""
    old, new = (flatten(json.loads(json.dumps(tree))) for tree in (before, now))
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def override(config: ConfigDict, changes: Mapping[str, Any]) -> ConfigDict:
    """Returns a locked copy of `config` with dotted fields changed. Values may be text."""
    fields = flatten(config.to_dict())
    changed = ConfigDict(config.to_dict())
    for name, value in flatten(changes).items():
        if name not in fields:
            raise unknown("config field", name, fields)
        changed.update_from_flattened_dict({name: converted(name, value, fields[name])})
    return changed.lock()


def converted(name: str, value: Any, current: Any) -> Any:
    """Gives `value` the type of the field's `current` value. No setting is negative."""
    parsed = value.item() if hasattr(value, "item") else value
    if isinstance(value, str) and not isinstance(current, str):
        try:
            parsed = ast.literal_eval(value.capitalize() if isinstance(current, bool) else value)
        except (ValueError, SyntaxError):
            parsed = value.strip("()").split(",") if isinstance(current, tuple) else None
    if isinstance(current, float) and type(parsed) is int:
        parsed = float(parsed)
    if isinstance(current, tuple) and parsed is not None:
        parts = parsed if isinstance(parsed, list | tuple) else [parsed]
        return tuple(converted(name, part, current[0]) for part in parts)
    if type(parsed) is not type(current):
        raise UserError(f"Config field {name!r} takes a value like {current!r}, not {value!r}.")
    if isinstance(parsed, int | float) and not 0 <= parsed < math.inf:
        raise UserError(f"Config field {name!r} must be finite and not negative, not {value!r}.")
    return parsed
