import pytest

import cddgen
from experiments.support import word_scores
from tests.experiments.running import scored, start


def test_word_similarity(tmp_path, capsys):
    results = start("word_similarity", tmp_path)
    own = results["default"]
    assert own["mean_low"] < own["mean"] < own["mean_high"]
    gain = results["mimick_im"]["mean"] - results["mimick"]["mean"]
    assert results["mimick_im minus mimick"]["mean"] == pytest.approx(gain, abs=2e-4)
    assert "| mimick_control |" in (tmp_path / "table2.md").read_text("utf-8")
    assert (tmp_path / "neighbours.md").read_text().count("| roasting |") == 2
    assert (tmp_path / "rounds.png").exists()
    rated = word_scores.read_rated(tmp_path / "data" / "pairs" / "made_up.tsv")
    for method, rounds in (("mimick", 1), ("mimick_im", 3), ("mimick_control", 1)):
        model = cddgen.words.load(tmp_path / "models" / method)
        assert model.rounds == model.config.rounds == rounds
        correlation = word_scores.correlations(model.vectors, rated)[0]
        assert correlation == pytest.approx(results[method]["mean"], abs=1e-4)
    assert not (tmp_path / "mimick").exists()  # It is the first round of mimick_im.
    assert scored(capsys, tmp_path, "--run=default") == {"default": own}
