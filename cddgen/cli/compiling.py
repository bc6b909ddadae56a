"""How the commands have JAX compile: repeatably on a GPU, and once for many runs.

These are environment variables, which JAX reads when a command first imports it. A program that
calls cddgen keeps its own settings.
"""

import contextlib
import os
import re
import stat
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

REPEATABLE = "--xla_gpu_deterministic_ops=true --xla_gpu_enable_scatter_determinism_expander=true"
CACHE_SETTINGS = {
    "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    # With a limit, JAX also locks the cache, so that two runs can share it.
    "JAX_COMPILATION_CACHE_MAX_SIZE": str(2**28),
    # XLA's own caches for GPUs would escape both the limit and the lock.
    "JAX_PERSISTENT_CACHE_ENABLE_XLA_CACHES": "none",
}
CACHE_FAULT = re.compile(r"Error (?:reading|writing) persistent compilation cache .*?'(.*?)':")


def private_cache() -> Path | None:
    """Compiled programs are run as they are found, so nobody else may be able to write there."""
    folder = Path(os.environ.get("CDDGEN_CACHE") or platformdirs.user_cache_dir("cddgen"))
    folder /= "compiled"
    try:
        folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    is_private = os.name != "posix" or (
        status.st_uid == os.getuid() and stat.S_IMODE(status.st_mode) & 0o777 == stat.S_IRWXU
    )
    return folder if is_private else None


@contextlib.contextmanager
def faulty_entries_dropped(cache: Path) -> Iterator[None]:
    """JAX compiles afresh if an entry was cut short, but would warn of it on every later run."""
    show_as_usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **named: Any) -> None:
        if fault := CACHE_FAULT.match(str(message)):
            with contextlib.suppress(OSError):
                for entry in cache.iterdir():
                    if entry.name.startswith(f"{fault[1]}-"):
                        entry.unlink()
        else:
            show_as_usual(message, *details, **named)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", CACHE_FAULT.pattern)
        warnings.showwarning = show
        yield


def jax_set_up() -> contextlib.AbstractContextManager[None]:
    """Whatever the user has set for JAX or XLA is kept."""
    flags = os.environ.get("XLA_FLAGS", "")
    if "determinis" not in flags and (not flags or flags.lstrip().startswith("--")):  # Or a file.
        os.environ["XLA_FLAGS"] = f"{REPEATABLE} {flags}"
    # A step closes over rows, such as those held out. As arguments, they stay out of any cache.
    os.environ.setdefault("JAX_EMBEDDED_CONSTANTS_MAX_BYTES", "0")
    if "JAX_COMPILATION_CACHE_DIR" in os.environ or not (cache := private_cache()):
        return contextlib.nullcontext()
    for name, value in (CACHE_SETTINGS | {"JAX_COMPILATION_CACHE_DIR": str(cache)}).items():
        os.environ.setdefault(name, value)
    return faulty_entries_dropped(cache)
