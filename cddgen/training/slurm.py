"""What Slurm tells a task about its job step, through the environment."""

import dataclasses
import os
import re

from cddgen.errors import UserError

FIRST_PORT = 61_440  # Above the ports that Linux hands to outgoing connections.
PORTS = 4_093  # A prime, so that jobs use every port in turn.
STEPS_APART = 16


@dataclasses.dataclass(frozen=True, kw_only=True)
class Task:
    """`nodes` are the step's, in order. `gpus` are this task's share, or None for all it sees."""

    process: int
    processes: int
    nodes: list[str]
    port: int
    gpus: list[int] | None


def is_task() -> bool:
    return "SLURM_STEP_NODELIST" in os.environ


def this_task() -> Task:
    step = STEPS_APART * int(os.environ["SLURM_JOB_ID"]) + int(os.environ["SLURM_STEP_ID"])
    return Task(
        process=int(os.environ["SLURM_PROCID"]),
        processes=int(os.environ["SLURM_STEP_NUM_TASKS"]),
        nodes=node_names(os.environ["SLURM_STEP_NODELIST"]),
        port=FIRST_PORT + step % PORTS,
        gpus=share_of_gpus(),
    )


def node_names(nodes: str) -> list[str]:
    """Spells out a list such as "gpu[08-10,12],big"."""
    names = []
    for pattern in re.findall(r"(?:[^,\[]|\[.*?\])+", nodes):
        if not (found := re.fullmatch(r"(.*?)\[(.*?)\](.*)", pattern)):
            names.append(pattern)
            continue
        before, spans, after = found.groups()
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", spans):
            for number in range(int(first), int(last or first) + 1):
                names += node_names(f"{before}{number:0{len(first)}}{after}")
    return names


def tasks_on_this_node() -> int:
    """Slurm writes two tasks on each of three nodes, and one on a fourth, as "2(x3),1"."""
    runs = re.findall(r"(\d+)(?:\(x(\d+)\))?", os.environ["SLURM_STEP_TASKS_PER_NODE"])
    counts = [int(tasks) for tasks, nodes in runs for _ in range(int(nodes or 1))]
    return counts[int(os.environ["SLURM_NODEID"])]


def share_of_gpus() -> list[int] | None:
    """The tasks of a node split its GPUs, unless Slurm has given each its own."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES") or os.environ.get("ROCR_VISIBLE_DEVICES")
    gpus, tasks = len(visible.split(",")) if visible else 0, tasks_on_this_node()
    on_node = int(os.environ.get("SLURM_GPUS_ON_NODE", gpus))
    if tasks == 1 or not gpus or gpus < on_node:
        return None
    if gpus % tasks:
        raise UserError(
            f"{tasks} tasks cannot share {gpus} GPUs evenly. Give srun --ntasks-per-node=1."
        )
    first = int(os.environ["SLURM_LOCALID"]) * gpus // tasks
    return list(range(first, first + gpus // tasks))
