"""Scores generated digits against real ones, with classifiers that learnt from real ones."""

import dataclasses
import functools

import jax.numpy as jnp
import numpy as np
from jaxtyping import Int
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from cddgen.sets import metrics
from cddgen.sets.methods.corrgan.corrnn import correlation
from experiments.support.mnist import Digits
from experiments.support.pixels import CLASSES, HALF, INK, Codes, Images, as_sets, flat

SURE = 0.9
SVM_C = 0.01
CLASSIFIER_UNITS = 128
CLASSIFIER_EPOCHS = 10
TRANSFER_FOLDS = 5

Scores = dict[str, float]


def with_top(images: Images, density: float) -> Images:
    """Replaces the top halves by noise, in which this share of the pixels is on."""
    noisy = images.copy()
    noisy[:, :HALF] = np.random.default_rng(0).random(noisy[:, :HALF].shape) < density
    return noisy


def transfer_accuracy(source: Codes, target: Codes, classes: Int[np.ndarray, " images"]) -> float:
    """CorrNet's measure: an SVM learns from one half's code, and is tested on the other's."""
    accuracies = [
        LinearSVC().fit(source[taught], classes[taught]).score(target[held], classes[held])
        for taught, held in KFold(TRANSFER_FOLDS).split(source)
    ]
    return float(np.mean(accuracies))


@dataclasses.dataclass
class DigitScorer:
    train: Digits
    test: Digits

    @functools.cached_property
    def train_images(self) -> Images:
        return self.train.images >= INK

    @functools.cached_property
    def test_images(self) -> Images:
        return self.test.images >= INK

    def fitted_svm(self, images: Images) -> LinearSVC:
        """The paper's SVM is right 92% of the time, which is what a linear one gets."""
        return LinearSVC(C=SVM_C, random_state=0).fit(as_sets(images).matrix(), self.train.labels)

    @functools.cached_property
    def svm(self) -> LinearSVC:
        return self.fitted_svm(self.train_images)

    @functools.cached_property
    def classifier(self) -> MLPClassifier:
        """It gives probabilities, which the SVM does not."""
        network = MLPClassifier((CLASSIFIER_UNITS,), random_state=np.random.RandomState(0))
        pixels = flat(self.train_images).astype(np.float32)
        for _ in range(CLASSIFIER_EPOCHS):
            network.partial_fit(pixels, self.train.labels, classes=np.arange(CLASSES))
        return network

    def svm_classes(self, images: Images) -> Int[np.ndarray, " images"]:
        return self.svm.predict(as_sets(images).matrix())

    def svm_accuracy(self, images: Images, classes: Int[np.ndarray, " images"]) -> float:
        return float(np.mean(self.svm_classes(images) == classes))

    def samples(self, images: Images) -> Scores:
        drawn, real = as_sets(images), as_sets(self.test_images)
        probabilities = self.classifier.predict_proba(flat(images).astype(np.float32))
        shares = np.bincount(probabilities.argmax(axis=1), minlength=CLASSES) / len(images)
        return {
            "frequency_mse": metrics.frequency_error(drawn, real),
            "cooccurrence_mae": metrics.cooccurrence_error(drawn, real),
            "sure_share": float(np.mean(probabilities.max(axis=1) >= SURE)),
            "rarest_class_share": float(shares.min()),
            "commonest_class_share": float(shares.max()),
        }

    def real(self) -> Scores:
        """What real test digits score, whole and with their top halves gone."""
        whole, classes = self.test_images, self.test.labels
        blank = with_top(whole, 0.0)
        bottom_svm = self.fitted_svm(with_top(self.train_images, 0.0))
        return self.samples(whole) | {
            "svm_accuracy": self.svm_accuracy(whole, classes),
            "svm_accuracy_top_blank": self.svm_accuracy(blank, classes),
            "svm_accuracy_top_noise": self.svm_accuracy(with_top(whole, 0.5), classes),
            "svm_trained_on_bottom_halves": bottom_svm.score(as_sets(blank).matrix(), classes),
        }

    def halves(self, left: Codes, right: Codes) -> Scores:
        return {
            "summed_correlation": float(correlation(jnp.asarray(left), jnp.asarray(right))),
            "transfer_left_to_right": transfer_accuracy(left, right, self.test.labels),
            "transfer_right_to_left": transfer_accuracy(right, left, self.test.labels),
        }
