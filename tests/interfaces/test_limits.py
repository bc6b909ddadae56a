import gzip
import json
import subprocess
import sys
import tracemalloc

import pytest

from tests.helpers import coins

pytest.importorskip("resource")
CAPPED = """
import resource, sys
from cddgen.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
main(sys.argv[1:])
"""
CLEAN = "profiles clean {} --title t --skills s"
NESTED = '[{{"t": "x", "s": {}"a"{}}}]'
CASES = {
    "deep.json": (CLEAN, lambda: NESTED.format("[" * 60, "]" * 60), "more than 50 deep"),
    "deeper.json": (CLEAN, lambda: NESTED.format("[" * 10**6, "]" * 10**6), "as JSON"),
    "line.csv": (CLEAN, lambda: "t,s\n" + "x" * 70_000_000, "longer than the limit"),
    "set.jsonl": (
        "fit {} --layout baskets",
        lambda: f"{json.dumps(list(range(5001)))}\n" * 5,
        "limit is 5,000",
    ),
    "wide.txt": ("words train --vectors {}", lambda: "a" + " 1" * 5000, "2 to 4,096 numbers"),
}


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_within_capped_memory_and_time(tmp_path, name):
    command, content, message = CASES[name]
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content().encode(), 1))
    words = [sys.executable, "-c", CAPPED, *command.format(f"{name}.gz").split(), "--out", "out"]
    ended = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, message in ended.stderr) == (2, True), ended.stderr
    assert not (tmp_path / "out").exists()


def test_one_row_of_long_sets_takes_the_memory_of_one_row():
    model = coins([list(map(str, range(500)))] * 5)
    tracemalloc.start()
    try:
        assert len(model.sample(1)["items"][0]) == 500
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * 2**20  # The ids alone of a whole block of rows take 31 MiB.
