"""Each run is a process of its own, because JAX fixes its devices when it starts."""

import os
import re
import shutil
import socket
import subprocess
import sys

import chex
import pytest

from cddgen.settings import flatten
from cddgen.training import store
from cddgen.training.run import Run
from experiments.made_up import corpus as made_up_text
from experiments.made_up import skills as made_up

JOBS = {
    "sets": "fit sets.csv --label label --set max_steps=10 --set width=16 --set hidden=16",
    "gan": "fit sets.csv --label label --preset paper --set width=8 --set noise=8 --set hidden=8 "
    "--set discriminator_widths=8,4 --set pretrain_epochs=1 --set epochs=2 --set batch_size=30",
    "words": "words train text.txt --preset gwr --set filters=8,8 --set dimensions=8 "
    "--set epochs=1 --set mimic_epochs=1 --set mimic_batch=30",
}


def start(folder, kind, out, *flags, devices=1):
    command = [sys.executable, "-m", "cddgen", *JOBS[kind].split(), "--out", out, *flags]
    env = os.environ | {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": str(devices)}
    env = {name: value for name, value in env.items() if not name.lower().endswith("_proxy")}
    return subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True)


def finish(*processes):
    try:
        messages = [process.communicate(timeout=200)[1] for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert not any(process.returncode for process in processes), messages
    return messages


def effective(arrays):
    """Batch norm cancels a filter's bias, so its gradient is rounding noise, which Adam follows."""
    cancelled = re.compile(r"width\d/bias$|norm/mean$")
    return {name: own for name, own in flatten(arrays, "/").items() if not cancelled.search(name)}


def assert_same(folder, job, other):
    kind = "words" if job == "words" else "sets"
    with store.opened(folder / "one", kind) as one, store.opened(folder / other, kind) as two:
        chex.assert_trees_all_close(effective(one[1]), effective(two[1]), atol=2e-3)


@pytest.fixture(scope="module", params=JOBS)
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    made_up.profiles(300).to_csv(folder / "sets.csv", index=False)
    (folder / "text.txt").write_text("\n".join(made_up_text.lines(300)))
    finish(start(folder, request.param, "one"), start(folder, request.param, "four", devices=4))
    return folder, request.param


def test_four_devices_train_as_one_does(trained):
    assert_same(*trained, "four")


def test_a_checkpoint_resumes_on_another_number_of_devices(trained):
    folder, kind = trained
    run = Run(shutil.copytree(folder / "four.run", folder / "moved.run"))
    shutil.rmtree(run.directory / "checkpoints" / str(run.steps()[-1]))
    assert run.steps()
    finish(start(folder, kind, "moved", devices=2))
    assert_same(folder, kind, "moved")


def test_two_processes_train_as_one_does_and_one_writes(trained):
    folder, kind = trained
    with socket.create_server(("127.0.0.1", 0)) as free:
        flags = ["--coordinator", f"127.0.0.1:{free.getsockname()[1]}", "--processes", "2"]
    leader, follower = finish(*(start(folder, kind, "two", *flags, "--process", n) for n in "01"))
    assert_same(folder, kind, "two")
    assert "Saved the model" in leader
    assert "steps" not in follower
    assert "Saved" not in follower
    assert len(list(folder.glob("two.run/metrics/*"))) == 1


def test_a_step_is_split_by_rows():
    code = """
import jax, numpy as np
from cddgen.training import batches
from cddgen.training import devices
with jax.set_mesh(devices.every_device()):
    batch = batches.Packed(np.arange(8), np.arange(8))
    product = jax.jit(lambda b: batches.densify(b, 8, 9) @ np.ones((9, 3)))(batch)
    print(product.addressable_data(0).shape)
"""
    env = os.environ | {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "4"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "(2, 3)\n"
