"""CorrGAN's Figures 3 and 4 on MNIST, scored by classifiers, and the CorrNN beside CorrNet."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from cddgen.files.atomic import replacing
from cddgen.sets.methods import gan_v1, registry
from cddgen.training.trainer import Trainer
from experiments.support import launch, mnist_figures, saves
from experiments.support.digit_scores import DigitScorer, Scores, with_top
from experiments.support.mnist import Digits, load_mnist
from experiments.support.pixels import CLASSES, DigitModel, Images, PixelModel, pixel_trainer
from experiments.support.pixels_v1 import earlier_trainer
from experiments.support.workdir import has_trained

DATA = "digits.npz"
COLUMNS = 20  # How many digits stand side by side in a picture.
SAMPLE_ROWS = 3
PRESETS = registry.presets()
log = logging.getLogger("cddgen")


def store_data(config: ConfigDict, workdir: Path) -> None:
    """Keeps the images in the work directory, so that it can be scored from there alone."""
    if has_trained(workdir) and (workdir / DATA).exists():
        return
    arrays: dict[str, Any] = {}
    for part, digits in zip(("train", "test"), load_mnist(config.source), strict=True):
        arrays[part] = digits.images[: config.most_images]
        arrays[f"{part}_classes"] = digits.labels[: config.most_images]
    with replacing(workdir / DATA) as draft:
        np.savez_compressed(draft, **arrays)


def stored_digits(workdir: Path, part: str) -> Digits:
    with np.load(workdir / DATA) as stored:
        images, classes = stored[part], stored[f"{part}_classes"]
    # The first release kept only whether each pixel is on.
    return Digits(images * np.uint8(255) if images.dtype == bool else images, classes)


def scorer_in(workdir: Path) -> DigitScorer:
    return DigitScorer(stored_digits(workdir, "train"), stored_digits(workdir, "test"))


def trainer_of(config: ConfigDict, method: str, digits: Digits) -> Trainer:
    own = launch.method_config(config, method)
    make = earlier_trainer if own.method == gan_v1.METHOD.name else pixel_trainer
    return make(own, method, digits)


def scores(scorer: DigitScorer, method: str, model: DigitModel) -> Scores:
    classes = scorer.test.labels
    if method == "corrnet":
        return scorer.halves(*model.codes(scorer.test))
    if method.endswith("completion"):
        return {"svm_accuracy": scorer.svm_accuracy(model.complete(scorer.test_images), classes)}
    drawn = model.draw(len(classes))
    found = scorer.samples(drawn)
    if method.endswith("by_class"):
        found["svm_accuracy"] = scorer.svm_accuracy(drawn, np.arange(len(drawn)) % CLASSES)
    return found


def draw_samples(models: dict[str, DigitModel], path: Path) -> None:
    """The first digits that each generator draws, unselected."""
    drawn = {
        method: model.draw(SAMPLE_ROWS * COLUMNS)
        for method, model in models.items()
        if method != "corrnet" and not method.endswith("completion")
    }
    if drawn:
        mnist_figures.strips(drawn, {}, COLUMNS).savefig(path)


def draw_completions(models: dict[str, DigitModel], scorer: DigitScorer, path: Path) -> None:
    """Figure 4, for the first test digits."""
    originals = scorer.test_images[:COLUMNS]
    completed = {
        f"{method}, and the SVM's class": model.complete(originals)
        for method, model in models.items()
        if method.endswith("completion")
    }
    if completed:
        captions = {title: scorer.svm_classes(rows).tolist() for title, rows in completed.items()}
        captions["original"] = scorer.test.labels[:COLUMNS].tolist()
        rows = {"original": originals, "given": with_top(originals, 0.5)} | completed
        mnist_figures.strips(rows, captions, COLUMNS).savefig(path)


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    scorer = scorer_in(workdir)
    results = {"real": scorer.real()}
    models: dict[str, DigitModel] = {}
    by_epoch: dict[str, dict[int, Images]] = {}
    for method in config.methods:
        log.info("Method %s", method)
        trainer = trainer_of(config, method, scorer.train)
        models[method] = model = trainer.run(workdir / method)
        if isinstance(model, PixelModel):
            saves.save_model(model.model, workdir, method)
        results[method] = scores(scorer, method, model)
        kept = saves.kept_epochs(trainer.config, len(scorer.train.labels))
        if kept and not method.endswith("completion"):
            by_epoch[method] = {
                epoch: trainer.at(workdir / method, step).draw(mnist_figures.PANEL_SIDE**2)
                for epoch, step in kept.items()
            }
    draw_samples(models, workdir / "digits.png")
    draw_completions(models, scorer, workdir / "figure4.png")
    if by_epoch:
        mnist_figures.figure3(by_epoch).savefig(workdir / "figure3.png")
    return results


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> Scores:
    scorer = scorer_in(workdir)
    model = trainer_of(config, method, scorer.train).at(workdir / method, step)
    return scores(scorer, method, model)


if __name__ == "__main__":
    launch.main("mnist_corrgan", __doc__)
