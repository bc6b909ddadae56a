import filecmp
import signal
import subprocess
import sys
import time

import pytest

from experiments.made_up import corpus as made_up_text
from tests.helpers import coins

resource = pytest.importorskip("resource")
TRAIN = "words train text.txt --set rounds=4 --set epochs=2 --set dimensions=32 --out"
# As on a full disk, a write past the limit fails with an OSError.
LIMITED = """
import os, resource, sys
os.environ.pop("JAX_COMPILATION_CACHE_DIR", None)  # It would leave cut entries for other tests.
from cddgen.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
main(sys.argv[1:])
"""


def start(folder, words, *, disk_full=False):
    program = ["-c", LIMITED] if disk_full else ["-m", "cddgen"]
    return subprocess.Popen(
        [sys.executable, *program, *words.split()],
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        # A test that runs in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def ended(process):
    messages = process.communicate(timeout=200)[1]
    assert "Traceback" not in messages
    return process.returncode, messages


def wait_for(process, folder, pattern):
    before = set(folder.glob(pattern))
    while set(folder.glob(pattern)) <= before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (folder / "text.txt").write_text("\n".join(made_up_text.lines(1000)))
    assert ended(start(folder, f"{TRAIN} unbroken"))[0] == 0
    return folder


@pytest.mark.filterwarnings("ignore:os.fork")
def test_after_every_kind_of_fault_the_same_command_gives_the_unbroken_model(folder):
    # TensorStore's other writes may print their own failures too.
    process = start(folder, f"{TRAIN} m", disk_full=True)
    assert "m.run/checkpoints: File too large." in process.communicate(timeout=200)[1]
    assert process.returncode == 1

    for stop, moment in {signal.SIGINT: "*[0-9]", signal.SIGTERM: "*tmp*/*"}.items():
        process = start(folder, f"{TRAIN} m")
        wait_for(process, folder, f"m.run/checkpoints/{moment}")
        process.send_signal(stop)
        status, messages = ended(process)
        assert (status, "The same command resumes" in messages) == (128 + stop, True)

    process = start(folder, f"{TRAIN} m")
    wait_for(process, folder, "m.run/checkpoints/*tmp*/*")
    process.kill()
    ended(process)
    assert not (folder / "m").exists()

    assert ended(start(folder, f"{TRAIN} m"))[0] == 0
    assert filecmp.cmp(folder / "m/model.json", folder / "unbroken/model.json", shallow=False)


@pytest.mark.filterwarnings("ignore:os.fork")
def test_a_full_disk_leaves_the_earlier_output(folder):
    (folder / "v.txt").write_text("earlier")
    before = set(folder.iterdir())
    assert ended(start(folder, "words vectors unbroken --out v.txt", disk_full=True))[0] == 1
    assert ((folder / "v.txt").read_text(), set(folder.iterdir())) == ("earlier", before)


@pytest.mark.filterwarnings("ignore:os.fork")
def test_sigterm_leaves_no_draft(tmp_path):
    coins([["tea", "milk"]] * 6, out=tmp_path / "m")
    before = set(tmp_path.iterdir())
    process = start(tmp_path, "sample m --rows 1000000000 --out s.csv")
    while not any(tmp_path.glob(".cddgen-*/s.csv")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    process.terminate()
    assert (ended(process)[0], set(tmp_path.iterdir())) == (143, before)


def test_a_place_that_cannot_be_written_is_refused_before_training(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    code, _, messages = cli(*TRAIN.split(), "text.txt/m")
    assert (code, "steps" in messages, "text.txt" in messages) == (1, False, True)
