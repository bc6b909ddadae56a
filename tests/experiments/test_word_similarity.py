import pytest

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
    assert scored(capsys, tmp_path, "--run=default") == {"default": own}
