"""CorrGAN's Figures 3 and 4 on MNIST, scored by an SVM, and the CorrNN beside CorrNet."""

import functools
import logging
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
from ml_collections import ConfigDict
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from cddgen.files.atomic import replacing
from cddgen.sets import metrics
from cddgen.sets.methods import registry
from cddgen.sets.methods.corrgan.corrnn import correlation
from cddgen.sets.methods.corrgan.images import Images, ImageTraining, as_sets
from cddgen.sets.methods.corrgan.plan import epoch_saves
from cddgen.sets.methods.corrgan.steps import State
from experiments.support import launch, mnist_figures
from experiments.support.mnist import load_mnist

INK = 128  # A pixel this bright or brighter is on.
HALF = 14
SHOWN = 20
PRESETS = registry.presets()
log = logging.getLogger("cddgen")


def store_data(config: ConfigDict, workdir: Path) -> None:
    """Keeps the binary images in the work directory, so that it can be scored from there alone."""
    if launch.has_trained(workdir) and (workdir / "digits.npz").exists():
        return
    arrays: dict[str, Any] = {}
    for part, digits in zip(("train", "test"), load_mnist(config.source), strict=True):
        arrays[part] = digits.images[: config.most_images] >= INK
        arrays[f"{part}_classes"] = digits.labels[: config.most_images]
    with replacing(workdir / "digits.npz") as draft:
        np.savez_compressed(draft, **arrays)


def svm(features: Any, classes: np.ndarray) -> LinearSVC:
    """The paper's SVM is right 92% of the time, which is what a linear one gets."""
    return LinearSVC(C=0.01, random_state=0).fit(features, classes)


class Study:
    """The real digits, and scores against them."""

    def __init__(self, config: ConfigDict, workdir: Path) -> None:
        self.config = config
        with np.load(workdir / "digits.npz") as stored:
            self.train, self.test = stored["train"], stored["test"]
            self.train_classes, self.test_classes = stored["train_classes"], stored["test_classes"]

    def training(self, method: str) -> ImageTraining:
        # CorrNet's views are the left and the right half.
        images = self.train.transpose(0, 2, 1) if method == "corrnet" else self.train
        own = launch.method_config(self.config, method)
        classes = self.train_classes if method.endswith("by_class") else None
        return ImageTraining(own, images, classes, complete=method.endswith("completion"))

    @functools.cached_property
    def reader(self) -> LinearSVC:
        return svm(as_sets(self.train).matrix(), self.train_classes)

    def read(self, images: Images) -> np.ndarray:
        return self.reader.predict(as_sets(images).matrix())

    def accuracy(self, images: Images) -> float:
        return float(np.mean(self.read(images) == self.test_classes))

    def with_top(self, ink: float) -> Images:
        """The test digits, with noise of that density for their top halves."""
        images = self.test.copy()
        images[:, :HALF] = np.random.default_rng(0).random(images[:, :HALF].shape) < ink
        return images

    def floors(self) -> dict[str, float]:
        train, test = (as_sets(images[:, HALF:]).matrix() for images in (self.train, self.test))
        return self.sample_scores(self.train) | {
            "svm_accuracy": self.accuracy(self.test),
            "svm_accuracy_top_blank": self.accuracy(self.with_top(0)),
            "svm_accuracy_top_noise": self.accuracy(self.with_top(0.5)),
            "svm_trained_on_bottom_halves": svm(train, self.train_classes).score(
                test, self.test_classes
            ),
        }

    def sample_scores(self, images: Images) -> dict[str, float]:
        drawn, real = as_sets(images), as_sets(self.test)
        return {
            "frequency_mse": metrics.frequency_error(drawn, real),
            "cooccurrence_mae": metrics.cooccurrence_error(drawn, real),
            "rarest_class_share": np.bincount(self.read(images), minlength=10).min() / len(images),
        }

    def corrnet_scores(self, training: ImageTraining, state: State) -> dict[str, float]:
        """Transfer: an SVM learns from one half's code and is tested on the other's, five-fold."""
        left, right = training.codes(state, self.test.transpose(0, 2, 1))
        classes, folds = self.test_classes, list(KFold(5).split(left))

        def transfer(source: np.ndarray, target: np.ndarray) -> float:
            each = [
                LinearSVC().fit(source[a], classes[a]).score(target[b], classes[b])
                for a, b in folds
            ]
            return float(np.mean(each))

        return {
            "summed_correlation": float(correlation(jnp.asarray(left), jnp.asarray(right))),
            "transfer_left_to_right": transfer(left, right),
            "transfer_right_to_left": transfer(right, left),
        }

    def scores(self, method: str, training: ImageTraining, state: State) -> dict[str, float]:
        if method == "corrnet":
            return self.corrnet_scores(training, state)
        if method.endswith("completion"):
            return {
                "svm_accuracy": self.accuracy(training.complete(state, self.test)),
                "svm_accuracy_at_zero_noise": self.accuracy(training.complete(state, self.test, 0)),
            }
        drawn = training.draw(state, len(self.test))
        scores = self.sample_scores(drawn)
        if method.endswith("by_class"):
            scores["svm_accuracy"] = float(np.mean(self.read(drawn) == np.arange(len(drawn)) % 10))
        return scores


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study = Study(config, workdir)
    results, by_epoch, completed, drawn = {"real": study.floors()}, {}, {}, {}
    for method in config.methods:
        log.info("Method %s", method)
        training = study.training(method)
        training.run(workdir / method)
        state = training.state_at(workdir / method)
        results[method] = study.scores(method, training, state)
        if method.endswith("completion"):
            completed[f"{method}, and the SVM's class"] = training.complete(
                state, study.test[:SHOWN]
            )
        elif method != "corrnet":
            drawn[method] = training.draw(state, 2 * SHOWN)
            if training.config.keep_every_epochs:
                by_epoch[method] = {
                    epoch: training.draw(training.state_at(workdir / method, step), SHOWN)
                    for epoch, step in epoch_saves(training.config, len(study.train)).items()
                }
    if drawn:
        mnist_figures.strips(dict(reversed(drawn.items())), {}, SHOWN).savefig(
            workdir / "digits.png"
        )
    if by_epoch:
        mnist_figures.figure3(by_epoch).savefig(workdir / "figure3.png")
    if completed:
        rows = {"original": study.test[:SHOWN], "given": study.with_top(0.5)[:SHOWN]} | completed
        captions = {title: study.read(images).tolist() for title, images in completed.items()}
        captions["original"] = study.test_classes[:SHOWN].tolist()
        mnist_figures.strips(rows, captions, SHOWN).savefig(workdir / "figure4.png")
    return results


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, float]:
    study = Study(config, workdir)
    training = study.training(method)
    return study.scores(method, training, training.state_at(workdir / method, step))


if __name__ == "__main__":
    launch.main("mnist_corrgan", __doc__)
