"""Imports on first use, so that `cddgen --help` does not wait for JAX."""

import importlib
from collections.abc import Callable
from typing import Any


def on_first_use(package: str, **homes: str) -> Callable[[str], Any]:
    """A module's `__getattr__`. Each name's home is a module under `package`, or is that name."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = importlib.import_module(f"{package}.{homes[name]}")
        return module if homes[name] == name else getattr(module, name)

    return find
