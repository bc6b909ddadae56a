import functools
import gzip
import http.server
import sys
import threading

import numpy as np
import pytest

from cddgen import UserError
from experiments.support.mnist import load_mnist

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="array_record needs Linux")
IMAGES = np.random.default_rng(0).integers(0, 256, (7, 28, 28), np.uint8)


@pytest.fixture
def folder(tmp_path):
    for prefix, images in {"train": IMAGES[:5], "t10k": IMAGES[5:]}.items():
        for part, array in {"images-idx3": images, "labels-idx1": images[:, 0, 0] % 10}.items():
            head = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
            (tmp_path / f"{prefix}-{part}-ubyte.gz").write_bytes(
                gzip.compress(head + array.tobytes())
            )
    return tmp_path


@pytest.fixture
def mirror(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("source", ["folder", "mirror"])
def test_idx_files_load_in_order_without_tensorflow(request, source):
    train, test = load_mnist(str(request.getfixturevalue(source)))
    assert (np.concatenate([train.images, test.images]) == IMAGES).all()
    assert (test.labels == IMAGES[5:, 0, 0] % 10).all()
    assert "tensorflow" not in sys.modules


def test_a_missing_file_is_named(folder, mirror):
    (folder / "t10k-labels-idx1-ubyte.gz").unlink()
    for source in (str(folder), mirror):
        with pytest.raises(UserError, match="t10k-labels-idx1-ubyte"):
            load_mnist(source)
