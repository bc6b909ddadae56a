"""Stopping cleanly on Ctrl-C, and on SIGTERM, which schedulers and containers send."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextlib.contextmanager
def signals_handled(handle: Callable[[int], None]) -> Iterator[None]:
    """Calls `handle` with the number of each stop signal that is not being ignored."""
    earlier = {}
    if threading.current_thread() is threading.main_thread():  # Only it may set a handler.
        for number in STOP_SIGNALS:
            # None stands for a handler that was set outside Python, and cannot be put back.
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                earlier[number] = signal.signal(number, lambda received, _: handle(received))
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def signals_postponed() -> Iterator[list[int]]:
    """Lets the block finish first. It can see what has been received, and add to that."""
    received: list[int] = []
    try:
        with signals_handled(received.append):
            yield received
    finally:
        if received:
            signal.raise_signal(received[0])
