import pytest

import cddgen
from configs.word_similarity import get_config
from experiments.support import word_scores
from tests.experiments.running import scored, start


def test_word_similarity(tmp_path, capsys):
    results = start("word_similarity", tmp_path)
    own = results["default"]
    assert own["mean_low"] < own["mean"] < own["mean_high"]
    gain = results["mimick_im"]["mean"] - results["mimick"]["mean"]
    assert results["mimick_im minus mimick"]["mean"] == pytest.approx(gain, abs=2e-4)
    assert "| mimick_im |" in (tmp_path / "table2.md").read_text("utf-8")
    assert (tmp_path / "neighbours.md").read_text().count("| roasting |") == 2
    assert (tmp_path / "rounds.png").exists()
    rated = word_scores.read_rated(tmp_path / "data" / "pairs" / "made_up.tsv")
    for method, rounds in (("mimick", 1), ("mimick_im", 3)):
        model = cddgen.words.load(tmp_path / "models" / method)
        assert model.rounds == model.config.rounds == rounds
        correlation = word_scores.correlations(model.vectors, rated)[0]
        assert correlation == pytest.approx(results[method]["mean"], abs=1e-4)
    assert not (tmp_path / "mimick").exists()  # It is the first round of mimick_im.
    assert scored(capsys, tmp_path, "--run=default") == {"default": own}


@pytest.mark.parametrize("network", ["mimick", "gwr"])
def test_a_control_has_all_the_rounds_epochs_in_one(network):
    config = get_config()
    iterated = config[f"{network}_im"].to_dict()
    totals = {name: iterated[name] * iterated["rounds"] for name in ("epochs", "mimic_epochs")}
    assert config[f"{network}_control"].to_dict() == iterated | totals | {"rounds": 1}
