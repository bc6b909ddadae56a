"""Progress bars on standard error."""

import sys
import threading
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

# Each redrawing is one more line in a log, so a log gets few.
SECONDS_IN_A_TERMINAL, SECONDS_IN_A_LOG = 1.0, 300.0


class Bar(tqdm):
    """tqdm's own lock is shared among processes, and making it starts a second Python."""


Bar.set_lock(threading.RLock())


def progress_bar(steps: Iterable | None = None, *, shown: bool, **options: Any) -> tqdm:
    """A tqdm bar over `steps`, or one to update by hand. `options` are tqdm's."""
    interval = SECONDS_IN_A_TERMINAL if sys.stderr.isatty() else SECONDS_IN_A_LOG
    return Bar(steps, disable=not shown, mininterval=interval, maxinterval=interval, **options)
