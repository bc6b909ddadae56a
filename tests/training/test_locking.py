import errno
import shutil
import socket
import time

import pytest

from cddgen import UserError
from cddgen.training import locking

fcntl = pytest.importorskip("fcntl")


@pytest.fixture(autouse=True, params=[errno.ENOSYS, errno.ENOLCK])
def without_flock(request, monkeypatch):
    def flock(*_):
        raise OSError(request.param, "no flock here")

    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(locking, "LEASE_SECONDS", 1.0)


def test_a_live_run_keeps_its_folder(tmp_path):
    with locking.held(tmp_path) as require_held:
        with pytest.raises(UserError, match="Another run"), locking.held(tmp_path):
            pass
        require_held()


def test_a_run_that_was_killed_on_another_host_frees_its_folder(tmp_path):
    with locking.held(tmp_path):
        marker = (tmp_path / ".lease").read_text()
    assert socket.gethostname() in marker
    (tmp_path / ".lease").write_text(marker.replace(socket.gethostname(), "elsewhere"))
    with locking.held(tmp_path):
        assert "elsewhere" not in (tmp_path / ".lease").read_text()


def test_a_run_whose_lease_was_taken_does_not_write(tmp_path):
    with locking.held(tmp_path) as require_held:
        shutil.copy(tmp_path / ".lease", tmp_path / "theirs").replace(tmp_path / ".lease")
        with pytest.raises(UserError, match="lost its lock"):
            for _ in range(1000):
                time.sleep(0.02)
                require_held()
