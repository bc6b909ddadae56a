import numpy as np
import pytest

import cddgen
from experiments import mnist_corrgan
from experiments.support import digit_scores, pixels
from experiments.support.mnist import Digits
from tests.experiments.running import scored, start
from tests.helpers import item_sets

METHODS = ("paper", "paper_completion", "corrnet")
TINY = {"width": 16, "hidden": 8, "blocks": 1, "discriminator_widths": "(8,)"}


def bars(count, seed):
    """Made-up digits: class n is two upright bars, one in each half of the image."""
    rng = np.random.default_rng(seed)
    classes = np.arange(count) % 10
    images = np.zeros((count, 28, 28), np.uint8)
    for column in (classes + 2, classes + 16):
        images[np.arange(count), :, column] = rng.integers(100, 256, (count, 28))
    return Digits(images, classes)


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    workdir = tmp_path_factory.mktemp("mnist")
    flags = [f"--config.{m}.{name}={value}" for m in METHODS for name, value in TINY.items()]
    flags += [f"--config.methods={','.join(METHODS)}", "--config.corrnet.epochs=0"]
    flags += ["--config.corrnet.pretrain_epochs=30"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mnist_corrgan, "load_mnist", lambda _: (bars(200, 0), bars(100, 1)))
        return workdir, start("mnist_corrgan", workdir, *flags)


def test_it_draws_the_figures_and_a_saved_step_scores_the_same_again(experiment, capsys):
    workdir, results = experiment
    assert {path.stem for path in workdir.glob("*.png")} == {"digits", "figure3", "figure4"}
    assert results["real"]["svm_accuracy"] == 1
    again = scored(capsys, workdir, "--run=paper_completion")
    assert again == {"paper_completion": results["paper_completion"]}


def test_the_corrnn_learns_that_the_halves_agree(experiment):
    """Untrained, the 16 units' correlations would sum to about 0, and transfer would be chance."""
    scores = experiment[1]["corrnet"]
    assert scores["summed_correlation"] > 13
    assert min(scores["transfer_left_to_right"], scores["transfer_right_to_left"]) > 0.9


def test_each_method_leaves_a_sets_model_whose_items_are_pixels(experiment):
    models = {method: cddgen.load(experiment[0] / "models" / method) for method in METHODS}
    assert all(sorted(model.schema.items) == pixels.NAMES for model in models.values())
    assert models["paper"].schema.items[:2] == ["r00c00", "r14c00"]
    assert models["corrnet"].schema.items[:2] == ["r00c00", "r00c14"]
    drawn = models["paper_completion"].sample(3, given=["r20c00"])
    assert all("r20c00" in row for row in item_sets(drawn, "pixels"))


def test_a_drawn_image_shows_the_pixels_that_the_saved_model_names(experiment):
    model = cddgen.load(experiment[0] / "models" / "paper")
    inked = np.zeros(784, np.float32)
    inked[[model.schema.items.index(name) for name in ("r03c20", "r25c01")]] = 1
    model.arrays["weights"]["decoder"]["bias"] = 1000 * (2 * inked - 1)
    (image,) = pixels.PixelModel(model, pixels.pixel_order("paper")).draw(1)
    assert np.argwhere(image).tolist() == [[3, 20], [25, 1]]


def test_a_completion_keeps_the_bottom_half_and_never_sees_the_top(experiment):
    model = cddgen.load(experiment[0] / "models" / "paper_completion")
    complete = pixels.PixelModel(model, pixels.pixel_order("paper_completion")).complete
    images = bars(5, 2).images >= pixels.INK
    assert (complete(images)[:, 14:] == images[:, 14:]).all()
    assert (complete(images) == complete(digit_scores.with_top(images, 0.5))).all()


def test_sample_scores_tell_a_collapsed_generator():
    scorer = digit_scores.DigitScorer(bars(2000, 0), bars(100, 1))
    real, collapsed = (scorer.samples(scorer.test_images[::step]) for step in (1, 10))
    assert (real["rarest_class_share"], real["commonest_class_share"]) == (0.1, 0.1)
    assert (collapsed["rarest_class_share"], collapsed["commonest_class_share"]) == (0, 1)
    blots = np.zeros((10, 28, 28), bool)
    assert (real["sure_share"], scorer.samples(blots)["sure_share"]) == (1, 0)
