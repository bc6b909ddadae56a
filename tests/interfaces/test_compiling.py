"""Each run is a process of its own, because JAX reads its settings when it is imported."""

import os
import subprocess
import sys
from compression import zstd

import numpy as np
import pytest

from cddgen.cli import compiling

SECRET = np.array([19_590_412, 19_830_727, 20_010_203], np.int32)
PROGRAM = f"""
from cddgen.cli.compiling import jax_set_up
with jax_set_up():
    import jax, numpy as np
    jax.monitoring.register_event_listener(lambda event: print(event.split("/")[-1]))
    rows = np.array({SECRET.tolist()}, np.int32)
    print(jax.jit(lambda x: rows @ x)(np.array([1, -1, 0], np.int32)))
"""


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    others = ["JAX_COMPILATION_CACHE_DIR", "JAX_EMBEDDED_CONSTANTS_MAX_BYTES", "XLA_FLAGS"]
    for name in [*compiling.CACHE_SETTINGS, *others]:
        monkeypatch.setenv(name, "")  # So that what a test sets is undone.
        monkeypatch.delenv(name)
    monkeypatch.setenv("CDDGEN_CACHE", str(tmp_path))


def hits(runs=1):
    """Whether each of some runs at once found its program. All must answer, without a warning."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", PROGRAM], **options) for _ in range(runs)]
    said = [process.communicate(timeout=200)[0] for process in processes]
    assert all(one.endswith("-240315\n") and "Warning" not in one for one in said), said
    return ["cache_hits" in one for one in said]


def test_the_cache_is_shared_holds_no_rows_and_mends_a_cut_entry(tmp_path):
    assert not all(hits(runs=2))
    [entry] = (tmp_path / "compiled").glob("*lambda*-cache")
    program = zstd.decompress(entry.read_bytes())
    assert not any(number.tobytes() in program for number in SECRET)
    entry.write_bytes(entry.read_bytes()[:100])
    assert hits() + hits() == [False, True]


def test_a_cache_that_cannot_be_made_or_is_open_to_others_is_not_used(tmp_path):
    (tmp_path / "compiled").touch()
    assert compiling.private_cache() is None
    (tmp_path / "compiled").unlink()
    assert compiling.private_cache() == tmp_path / "compiled"
    for mode in (0o777, 0o500):
        (tmp_path / "compiled").chmod(mode)
        assert compiling.private_cache() is None


def test_a_users_own_settings_are_kept(monkeypatch, tmp_path):
    monkeypatch.setenv("JAX_COMPILATION_CACHE_DIR", "theirs")
    monkeypatch.setenv("XLA_FLAGS", "--xla_gpu_deterministic_ops=false")
    monkeypatch.setenv("JAX_EMBEDDED_CONSTANTS_MAX_BYTES", "64")
    before = dict(os.environ)
    with compiling.jax_set_up():
        assert (dict(os.environ), list(tmp_path.iterdir())) == (before, [])
