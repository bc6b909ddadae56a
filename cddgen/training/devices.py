"""The device mesh, within a host and across hosts. JAX does all the communication."""

import contextlib
import threading
from collections.abc import Iterator

import jax
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, ArrayLike, PyTree

from cddgen.errors import UserError

AXIS = "data"
FAILED = 255  # Above the number of every signal.
# Set once every process knows of a failure. The others would never answer a second telling.
failure_shared = threading.Event()


def is_leader() -> bool:
    """The one process that writes."""
    return jax.process_index() == 0


def check_in(status: int = 0) -> int:
    """Waits for every process, and returns the number of a signal that any has received, or 0.

    Every meeting is this same exchange, so processes that have parted ways still meet.
    """
    if jax.process_count() == 1:
        return status
    try:
        highest = int(multihost_utils.process_allgather(np.int32(status)).max())
    except jax.errors.JaxRuntimeError, ValueError:  # A process has died.
        highest = FAILED
    if highest == FAILED:
        failure_shared.set()
        if status != FAILED:
            raise UserError("Another process has stopped. See its message.")
    return highest


@contextlib.contextmanager
def together() -> Iterator[None]:
    """No process goes on until all have left the block, and none if one of them failed."""
    failure_shared.clear()
    try:
        yield
    except BaseException:
        if not failure_shared.is_set():
            check_in(FAILED)
        raise
    check_in()


def every_device() -> Mesh:
    return Mesh(np.array(jax.devices()), (AXIS,))


def replicated(tree: PyTree, mesh: Mesh) -> PyTree:
    """Every process builds the same values, so none are sent."""
    everywhere = NamedSharding(mesh, PartitionSpec())

    def place(leaf: ArrayLike) -> Array:
        if mesh.size == 1 or getattr(leaf, "sharding", None) == everywhere:
            return jax.device_put(leaf, everywhere)
        whole = np.asarray(leaf)
        return jax.make_array_from_callback(whole.shape, everywhere, lambda _: whole)

    return jax.tree.map(place, tree)


def by_rows(batch: Array) -> Array:
    """Splits a batch's rows, and so the work that follows from them, over the loop's mesh."""
    if jax.sharding.get_abstract_mesh().size <= 1:
        return batch
    return jax.lax.with_sharding_constraint(batch, PartitionSpec(AXIS))
