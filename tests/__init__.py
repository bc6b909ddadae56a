"""Settings that must be in place before JAX and cddgen are imported."""

import os
from pathlib import Path

import jaxtyping

from tests import annotations

# Workers and subprocesses inherit these, so a step that several tests take is compiled once.
os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(Path(__file__).parents[1] / ".jax_cache"))
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
os.environ["JAX_NUMPY_RANK_PROMOTION"] = "raise"

# Every annotated type and shape is checked on each call.
jaxtyping.install_import_hook("cddgen", f"{annotations.__name__}.checked")
