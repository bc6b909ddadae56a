"""What the config files share."""

from collections.abc import Callable, Mapping
from typing import Any

from ml_collections import ConfigDict

from cddgen.errors import unknown
from cddgen.sets.methods import registry
from cddgen.settings import Presets, override

Add = Callable[[dict[str, Any]], None]
SETS = registry.presets()


def method(preset: str, subject: Presets = SETS, /, **changes: Any) -> dict[str, Any]:
    """A method's section of a config. The experiment's own seed serves all of its methods."""
    section = subject.config(preset, changes).to_dict()
    del section["seed"]
    return section


def with_preset(
    fields: dict[str, Any], presets: Mapping[str, Mapping[str, Any]], preset: str
) -> ConfigDict:
    if preset not in presets:
        raise unknown("config preset", preset, presets)
    return override(ConfigDict(fields), presets[preset])
