"""How every entry point talks to the terminal: messages, and errors without a traceback."""

import contextlib
import io
import logging
import os
import signal
import sys
from collections.abc import Iterator

from cddgen.errors import UserError


@contextlib.contextmanager
def console() -> Iterator[None]:
    log, handler = logging.getLogger("cddgen"), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("absl").setLevel(logging.CRITICAL)  # orbax logs what it also raises.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes a training run.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    finally:
        log.removeHandler(handler)
        log.propagate = True
