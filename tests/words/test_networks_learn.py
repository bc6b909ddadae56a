"""Each network can learn a small table whose spellings say nothing about its vectors."""

import jax.numpy as jnp
import numpy as np
import pytest

import cddgen
from cddgen.words import word2vec
from cddgen.words.network_mimicker import optimizer
from cddgen.words.presets import PRESETS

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


def test_muon_moves_the_hidden_layers_orthogonally_and_adam_the_rest():
    rng = np.random.default_rng(0)
    grads = {name: {"kernel": jnp.asarray(rng.normal(size=(8, 32)))} for name in ("inner", "outer")}
    config = PRESETS.config("mimick", {"muon_iterations": 8})
    muon = optimizer(config)
    directions, _ = muon.update(grads, muon.init(grads), grads)

    left, _, right = np.linalg.svd(grads["inner"]["kernel"], full_matrices=False)
    orthogonal = left @ right * config.muon_scale * np.sqrt(32)
    # The iterations leave each singular value between about 0.7 and 1.2.
    assert np.linalg.norm(directions["inner"]["kernel"] - orthogonal) < 0.3 * np.linalg.norm(
        orthogonal
    )
    signs = np.sign(directions["outer"]["kernel"])
    np.testing.assert_array_equal(signs, np.sign(grads["outer"]["kernel"]))
    assert np.ptp(np.abs(directions["outer"]["kernel"])) < 1e-3
