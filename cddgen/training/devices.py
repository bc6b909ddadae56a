"""The device mesh, within a host and across hosts. JAX does all the communication."""

import contextlib
import logging
from collections.abc import Iterator

import jax
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, ArrayLike, PyTree

from cddgen.errors import UserError

AXIS = "data"


def join(coordinator: str | None, processes: int | None, process: int | None) -> None:
    """Joins the other hosts. What is not given comes from Slurm."""
    try:
        # Without a bind address, the coordinator would listen on every interface.
        jax.distributed.initialize(
            coordinator, processes, process, coordinator_bind_address=coordinator
        )
    except (ValueError, RuntimeError) as error:
        raise UserError(
            f"Cannot join the other hosts ({error}). Outside Slurm, give --coordinator, "
            "--processes and --process."
        ) from None
    if not is_leader():
        logging.getLogger("cddgen").setLevel(logging.WARNING)


def is_leader() -> bool:
    """The one process that writes."""
    return jax.process_index() == 0


@contextlib.contextmanager
def together() -> Iterator[None]:
    """No process goes on until all have left the block, and none if one of them failed."""
    failed = True
    try:
        yield
        failed = False
    finally:
        several = jax.process_count() > 1
        if several and multihost_utils.process_allgather(np.array(failed)).any() and not failed:
            raise UserError("Another process stopped with an error. See its message.")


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
