"""Each network can learn a small table whose spellings say nothing about its vectors."""

import numpy as np
import pytest

import cddgen
from cddgen.words import word2vec

SIZES = {
    "mimick": {"hidden": 24, "character_dimensions": 16},
    "gwr": {"filters": (8, 24, 32), "character_dimensions": 16},
}


@pytest.mark.parametrize("preset", SIZES)
def test_a_network_learns_a_small_table(preset, tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghijklmnop"), 7)) for _ in range(150)]
    # Far from the origin and from unit size, so that the targets need their standardizing.
    table = rng.normal(30, 5, (len(words), 8)).astype(np.float32)
    with (tmp_path / "v.txt").open("w") as stream:
        word2vec.write_rows(stream, words, table)

    settings = SIZES[preset] | {"mimic_epochs": 5, "mimic_rate": 0.01, "mimic_batch": 64}
    model = cddgen.words.train(
        vectors=tmp_path / "v.txt", preset=preset, settings=settings, progress=False
    )
    unexplained = np.mean((model.vectors(words) - table) ** 2) / table.var(axis=0).mean()
    assert unexplained < 0.1
