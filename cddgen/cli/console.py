"""How every entry point talks to the terminal: messages, and errors without a traceback."""

import contextlib
import io
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

from cddgen.errors import UserError
from cddgen.signals import signals_handled

# A terminal obeys these, or reorders the line for them. Tabs and line ends are harmless.
CONTROL_CHARACTERS = re.compile(
    r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)
SIGNAL_STATUS = 128  # A shell reports a signal as this plus its number.
BROKEN_PIPE_STATUS = 141


def printable(text: str) -> str:
    """Spells out control characters, so that a name from a file cannot command the terminal."""
    return CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


class PrintableOutput(io.TextIOBase):
    """Standard output, where it is a terminal. A file or a pipe gets the text as it is."""

    def __init__(self, terminal: Any) -> None:
        self.terminal = terminal

    def write(self, text: str) -> int:
        self.terminal.write(printable(text))
        return len(text)

    def flush(self) -> None:
        self.terminal.flush()

    def isatty(self) -> bool:
        return True


class PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@contextlib.contextmanager
def messages_shown() -> Iterator[None]:
    log, handler = logging.getLogger("cddgen"), logging.StreamHandler()
    handler.setFormatter(PrintableFormatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("absl").setLevel(logging.CRITICAL)  # orbax logs what it also raises.
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True


@contextlib.contextmanager
def stopped_quietly() -> Iterator[None]:
    """Turns a stop signal into an exception, so that drafts are removed on the way out."""
    received: list[int] = []
    usual_hook = sys.unraisablehook

    def stop(number: int) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def signal_again(lost: Any) -> None:
        # Python drops an exception in a callback of the garbage collector, and JAX has one.
        if received and lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, signal.raise_signal, received[-1:]).start()
        else:
            usual_hook(lost)

    sys.unraisablehook = signal_again
    try:
        with signals_handled(stop):
            yield
    except BaseException as error:
        # A library that is interrupted while it loads may raise an error of its own instead.
        if not (received or isinstance(error, KeyboardInterrupt)):
            raise
        print("\nStopped. The same command resumes a training run.", file=sys.stderr)
        sys.exit(SIGNAL_STATUS + (received[0] if received else signal.SIGINT))
    finally:
        sys.unraisablehook = usual_hook


@contextlib.contextmanager
def console() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    output: Any = PrintableOutput(sys.stdout) if sys.stdout.isatty() else sys.stdout
    try:
        with stopped_quietly(), messages_shown(), contextlib.redirect_stdout(output):
            yield
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(BROKEN_PIPE_STATUS)
    except (UserError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)
