import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest

from cddgen import UserError
from cddgen.training import hosts, slurm
from cddgen.training.run import Run

# As Slurm 22.05 sets them for the second of two tasks on one node.
TASK = {
    "SLURM_JOB_ID": "6",
    "SLURM_STEP_ID": "0",
    "SLURM_PROCID": "1",
    "SLURM_LOCALID": "1",
    "SLURM_NODEID": "0",
    "SLURM_STEP_NUM_TASKS": "2",
    "SLURM_STEP_NODELIST": "n1",
    "SLURM_STEP_TASKS_PER_NODE": "2",
    "SLURM_GPUS_ON_NODE": "4",
    "CUDA_VISIBLE_DEVICES": "0,1,2,3",
}
ALONE = {"SLURM_STEP_TASKS_PER_NODE": "2(x2),1", "SLURM_NODEID": "2", "SLURM_LOCALID": "0"}
# Two hosts on a private cable. Each has a name that resolves to loopback.
TWO_HOSTS = """
hostname localhost; ip link set lo up
ip link add name near type veth peer name far
unshare --net sh -c '
  touch apart; until ip link set far up 2>/dev/null; do sleep 0.1; done
  ip link set lo up; ip address add 10.77.0.2/24 dev far
  exec "$0" -m tests.training.walker 10.77.0.1:7001 1' "$0" >/dev/null &
follower=$!
until test -e apart; do sleep 0.1; done
ip link set dev far netns $follower; ip address add 10.77.0.1/24 dev near; ip link set near up
mkfifo said; "$0" -m tests.training.walker 10.77.0.1:7001 0 >said &
leader=$!
grep -q training said; kill -TERM $follower
wait $leader; echo $?; wait $follower; echo $?
"""
NAMESPACES = ["unshare", "--map-root-user", "--net", "--uts", "--pid", "--fork", "--kill-child"]
ENV = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
ENV |= {"JAX_PLATFORMS": "cpu", "PYTHONPATH": str(Path(__file__).parents[2])}


@pytest.fixture
def task_with(monkeypatch):
    def task(changes):
        for name, value in (TASK | changes).items():
            monkeypatch.setenv(name, value)
        return slurm.this_task()

    return task


@pytest.mark.parametrize(
    ("changes", "gpus"),
    [({}, [2, 3]), (ALONE, None), ({"CUDA_VISIBLE_DEVICES": "2,3"}, None)],
)
def test_the_tasks_of_a_node_use_all_its_gpus(task_with, changes, gpus):
    assert task_with(changes).gpus == gpus


def test_gpus_that_do_not_divide_are_refused(task_with):
    with pytest.raises(UserError, match="3 tasks cannot share 4 GPUs"):
        task_with({"SLURM_STEP_TASKS_PER_NODE": "3"})


def test_two_steps_of_a_job_have_their_own_ports(task_with):
    assert task_with({}).port != task_with({"SLURM_STEP_ID": "1"}).port


def test_a_list_of_nodes_is_spelt_out():
    names = "gpu09 gpu10 gpu12 big r1n3 r1n4 r2n3 r2n4"
    assert slurm.node_names("gpu[09-10,12],big,r[1-2]n[3-4]") == names.split()


@pytest.mark.parametrize(("nodes", "address"), [("n1", "127.0.0.1"), ("n[1-2]", "10.0.0.1")])
def test_slurms_coordinator_listens_on_one_address(task_with, monkeypatch, nodes, address):
    def initialize(endpoint, *_, coordinator_bind_address, **options):
        raise SystemExit((endpoint, coordinator_bind_address))

    port = task_with({"SLURM_STEP_NODELIST": nodes}).port
    names = {"n1": "127.0.1.1", "n2": "10.0.0.2"}
    monkeypatch.setattr(hosts, "resolved", lambda host: names.get(host, host))
    monkeypatch.setattr(hosts, "own_address_towards", {"10.0.0.2": "10.0.0.1"}.get)
    monkeypatch.setattr(jax.distributed, "initialize", initialize)
    with pytest.raises(SystemExit) as called:
        hosts.join(None, None, None)
    assert called.value.code == (f"{address}:{port}",) * 2


def test_a_name_for_loopback_is_refused_unless_it_is_localhost(monkeypatch):
    monkeypatch.setattr(hosts, "resolved", lambda host: "127.0.1.1")
    assert hosts.coordinator_address("localhost", []) == "127.0.1.1"
    with pytest.raises(UserError, match=r"n1 means 127\.0\.1\.1, which other hosts cannot reach"):
        hosts.join("n1:7001", 2, 0)


@pytest.mark.parametrize("coordinator", ["n1", "n1:", ":7001", "n1:70000"])
def test_a_coordinator_needs_a_host_and_a_port(coordinator):
    with pytest.raises(UserError, match="takes HOST:PORT"):
        hosts.join(coordinator, 2, 0)


def test_sigterm_to_one_of_two_hosts_saves_and_stops_both(tmp_path):
    trial = [*NAMESPACES, "ip", "link", "add", "type", "veth"]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs network namespaces and iproute2")
    (tmp_path / "run").mkdir()
    command = [*NAMESPACES, "sh", "-c", TWO_HOSTS, sys.executable]
    ended = subprocess.run(
        command, cwd=tmp_path, env=ENV, capture_output=True, text=True, timeout=200
    )
    assert ended.stdout.split() == ["143", "143"], ended.stderr
    state, at = Run(tmp_path / "run").restore({"x": np.float32(0)})
    assert state["x"] == at.step >= 6


def test_a_leader_that_cannot_write_stops_the_other_process(tmp_path):
    (tmp_path / "run").write_text("not a folder")
    with socket.create_server(("127.0.0.1", 0)) as free:
        walker = [sys.executable, "-m", "tests.training.walker"]
        walker.append(f"127.0.0.1:{free.getsockname()[1]}")
    options = {"cwd": tmp_path, "env": ENV, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([*walker, number], **options) for number in "01"]
    try:
        leader, follower = (process.communicate(timeout=200)[1] for process in processes)
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [1, 2]
    assert "Not a directory" in leader
    assert "Another process has stopped" in follower
