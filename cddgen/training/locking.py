"""Keeps a second run out of a folder, and lets one in once the first has died."""

import contextlib
import errno
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from cddgen.errors import UserError

LEASE_SECONDS = 60.0
NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
log = logging.getLogger("cddgen")


def acquired(directory: Path) -> filelock.BaseFileLock:
    """The kernel frees a lock when its holder dies. Without that, the holder renews a lease."""
    try:
        lock = filelock.FileLock(directory / ".lock", fallback_to_soft=False)
        lock.acquire(blocking=False)
        return lock
    except OSError as error:
        if error.errno not in NO_FLOCK:
            raise
    lease = filelock.SoftFileLease(directory / ".lease", lease_duration=LEASE_SECONDS)
    try:
        lease.acquire(blocking=False)
    except filelock.Timeout:
        log.info("Waiting to see whether the last run in %s is still alive.", directory)
        lease.acquire(timeout=1.25 * LEASE_SECONDS, poll_interval=LEASE_SECONDS / 60)
    return lease


@contextlib.contextmanager
def held(directory: Path) -> Iterator[Callable[[], None]]:
    """Yields a check to call before writing: a run that was suspended may have lost its lease."""
    try:
        lock = acquired(directory)
    except filelock.Timeout:
        raise UserError(f"Another run is using {directory}.") from None

    def require_held() -> None:
        if isinstance(lock, filelock.SoftFileLease) and lock.compromise:
            raise UserError(f"This run has lost its lock on {directory}, so it has stopped.")

    try:
        yield require_held
    finally:
        lock.release()
