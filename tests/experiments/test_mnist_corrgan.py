from tests.experiments.running import scored, start


def test_mnist(tmp_path, capsys):
    results = start("mnist_corrgan", tmp_path, "--config.methods=paper,warmed_completion,corrnet")
    assert {path.stem for path in tmp_path.glob("*.png")} == {"digits", "figure3", "figure4"}
    assert results["real"]["svm_accuracy"] > results["real"]["svm_accuracy_top_noise"]
    assert results["corrnet"]["summed_correlation"] < 50
    assert scored(capsys, tmp_path, "--run=warmed_completion") == {
        "warmed_completion": results["warmed_completion"]
    }
