"""cddgen learns from discrete records: it generates correlated sets and says what a set lacks."""

import importlib
from typing import TYPE_CHECKING, Any

from cddgen.errors import UserError

if TYPE_CHECKING:
    from cddgen.corrgan.advice import suggest
    from cddgen.corrgan.fitting import fit
    from cddgen.corrgan.model import Model, load
    from cddgen.reports.evaluation import evaluate

__all__ = ["Model", "UserError", "evaluate", "fit", "load", "suggest"]
__version__ = "0.1.0"

_HOMES = {
    "Model": "cddgen.corrgan.model",
    "load": "cddgen.corrgan.model",
    "fit": "cddgen.corrgan.fitting",
    "suggest": "cddgen.corrgan.advice",
    "evaluate": "cddgen.reports.evaluation",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `cddgen --help` does not wait for JAX."""
    if name not in _HOMES:
        raise AttributeError(f"module 'cddgen' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
