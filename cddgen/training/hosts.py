"""Joins the processes of one run. Each listens on one address, which the others can reach."""

import contextlib
import ipaddress
import logging
import socket
from collections import Counter
from collections.abc import Iterator

import jax
import jax.extend

from cddgen.errors import UserError
from cddgen.training import devices, slurm

LOOPBACK = "127.0.0.1"


def resolved(host: str) -> str:
    """Prefers IPv4, so that every process picks the same address of a host that has both."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror, UnicodeError:
        raise UserError(
            f"Cannot find the host {host!r}. Give --coordinator ADDRESS:PORT."
        ) from None
    return str(min(found, key=lambda one: one[0] != socket.AF_INET)[4][0])


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def own_address_towards(address: str) -> str:
    """Asks the routing table. Connecting a datagram socket sends nothing."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as route:
        route.connect((address, 1))
        return route.getsockname()[0]


def coordinator_address(host: str, nodes: list[str]) -> str:
    """Debian, among others, has a machine resolve its own name to a loopback address."""
    address = resolved(host)
    if not is_loopback(address) or host in (address, "localhost") or len(nodes) == 1:
        return address
    if nodes:
        return own_address_towards(resolved(nodes[1]))
    raise UserError(
        f"Here {host} means {address}, which other hosts cannot reach. Give --coordinator this "
        "host's network address, or localhost if every process runs on this machine."
    )


def host_and_port(coordinator: str) -> tuple[str, int]:
    host, _, port = coordinator.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise UserError(f"--coordinator takes HOST:PORT, not {coordinator!r}.")
    return host.strip("[]"), int(port)


def exchange_arrays_at(address: str) -> None:
    """Between CPUs, JAX would listen wherever the machine's name resolves, loopback included.

    It has no public setting for that address.
    """
    from jax._src import distributed, xla_bridge
    from jaxlib._jax import make_gloo_tcp_collectives

    def cpu_client() -> object:
        collectives = make_gloo_tcp_collectives(distributed.global_state.client, hostname=address)
        return xla_bridge.make_cpu_client(collectives)

    jax.extend.backend.register_backend_factory("cpu", cpu_client, fail_quietly=False)


def join(coordinator: str | None, processes: int | None, process: int | None) -> None:
    """What is not given comes from Slurm."""
    task = slurm.this_task() if slurm.is_task() else None
    nodes = task.nodes if task else []
    if task:
        coordinator = coordinator or f"{LOOPBACK if len(nodes) == 1 else nodes[0]}:{task.port}"
        processes = task.processes if processes is None else processes
        process = task.process if process is None else process
    if coordinator is None or processes is None or process is None:
        raise UserError(
            "Cannot join the other hosts. Start --slurm with srun, or give --coordinator, "
            "--processes and --process."
        )
    host, port = host_and_port(coordinator)
    address = coordinator_address(host, nodes if processes == (task and task.processes) else [])
    endpoint = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"

    jax.config.update("jax_enable_preemption_service", False)  # It would swallow SIGTERM.
    try:
        jax.distributed.initialize(
            endpoint,
            processes,
            process,
            local_device_ids=task.gpus if task else None,
            cluster_detection_method="deactivate",  # It would give each process a single GPU.
            coordinator_bind_address=endpoint,
        )
    except (ValueError, RuntimeError) as error:
        raise UserError(f"Cannot join the other hosts: {error}") from None
    if jax.config.jax_cpu_collectives_implementation == "gloo":
        exchange_arrays_at(own_address_towards(address))
    counts = Counter(device.process_index for device in jax.devices())
    if len(set(counts.values())) > 1:
        raise UserError(
            f"Each process needs the same number of devices, not {sorted(counts.values())}."
        )
    if not devices.is_leader():
        logging.getLogger("cddgen").setLevel(logging.WARNING)


@contextlib.contextmanager
def joined(coordinator: str | None, processes: int | None, process: int | None) -> Iterator[None]:
    """If one process fails or is stopped within the block, the others stop too."""
    join(coordinator, processes, process)
    with devices.together():
        yield
