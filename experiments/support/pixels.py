"""Digits as sets of their inked pixels, so that they train and save as any sets model does."""

import dataclasses
from typing import Protocol

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd
from jaxtyping import Bool, Float, Int, UInt8
from ml_collections import ConfigDict

from cddgen.records.layouts import Layout
from cddgen.records.records import Records
from cddgen.records.schema import Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.fitting import trainer_on
from cddgen.sets.methods.corrgan import corrnn
from cddgen.sets.methods.corrgan.epochs import Epochs
from cddgen.sets.methods.corrgan.sampling import Sampler
from cddgen.sets.model import Model
from cddgen.training.batches import shuffled_rows
from cddgen.training.trainer import Trainer
from experiments.support.mnist import Digits

SIDE, HALF = 28, 14
PIXELS = SIDE * SIDE
CLASSES = 10
INK = 128  # A pixel this bright or brighter is on.
NAMES = [f"r{row:02}c{column:02}" for row in range(SIDE) for column in range(SIDE)]
LABEL = "digit"

Images = Bool[np.ndarray, "images 28 28"]
Codes = Float[np.ndarray, "images width"]


def flat(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), PIXELS)


def as_sets(images: Images) -> Sets:
    return Sets.from_dense(flat(images))


def pixel_order(method: str) -> Int[np.ndarray, " pixels"]:
    """The model's items. Its two views are the even and the odd ones, so the halves alternate.

    CorrNet's halves are the left and the right one, and CorrGAN's the top and the bottom.
    """
    pixels = np.arange(PIXELS).reshape(SIDE, SIDE)
    first, second = np.split(pixels, 2, axis=1 if method == "corrnet" else 0)
    return np.column_stack([first.ravel(), second.ravel()]).ravel()


def grey_rows(
    images: UInt8[np.ndarray, "images 28 28"], order: Int[np.ndarray, " pixels"]
) -> Float[np.ndarray, "images pixels"]:
    return flat(images)[:, order] / np.float32(255)


class DigitModel(Protocol):
    """What the experiment asks of a trained method."""

    def draw(self, count: int) -> Images:
        """If the generator is given a class, the classes take turns."""
        ...

    def complete(self, images: Images) -> Images:
        """Keeps each bottom half, and draws a top half for it."""
        ...

    def codes(self, digits: Digits) -> tuple[Codes, Codes]:
        """The CorrNN's code of each half alone."""
        ...


@dataclasses.dataclass(frozen=True)
class PixelModel:
    model: Model
    order: Int[np.ndarray, " pixels"]

    def draw(self, count: int) -> Images:
        seed = self.model.config.seed
        if not self.model.schema.label_sizes:
            return self.images(Rows.stack(list(self.model.draw(count, seed=seed))).sets)
        classes = np.arange(count)[:, None] % CLASSES
        return self.generate(np.zeros((count, SIDE, SIDE), bool), classes)

    def complete(self, images: Images) -> Images:
        completed = images.copy()
        completed[:, :HALF] = False
        no_labels = np.zeros((len(images), 0), int)
        completed[:, :HALF] = self.generate(completed, no_labels)[:, :HALF]
        return completed

    def codes(self, digits: Digits) -> tuple[Codes, Codes]:
        rows = jnp.asarray(grey_rows(digits.images, self.order))
        encoder = corrnn.Encoder(PIXELS, self.model.config.width, len(rows))
        second_view = jnp.arange(PIXELS) % 2 == 1
        weights = jax.device_put(self.model.arrays["weights"])
        return jax.device_get(corrnn.view_codes(encoder, weights, rows, second_view))

    def generate(self, given: Images, labels: Int[np.ndarray, "images columns"]) -> Images:
        model = self.model
        sampler = Sampler(model.config, model.schema, model.arrays)
        rows = Rows(Sets.from_dense(flat(given)[:, self.order]), labels)
        no_sizes = np.zeros(len(given), int)
        return self.images(sampler.complete(jax.random.key(model.config.seed), rows, no_sizes))

    def images(self, sets: Sets) -> Images:
        return sets.renumber(self.order, PIXELS).dense().reshape(-1, SIDE, SIDE)


def records_of(digits: Digits, *, labelled: bool) -> Records:
    labels = [LABEL] if labelled else []
    return Records(
        sets=as_sets(digits.images >= INK),
        names=NAMES,
        table=pd.DataFrame({LABEL: digits.labels.astype(str)})[labels],
        layout=Layout(kind="list", columns=[*labels, "pixels"], items="pixels", labels=labels),
    )


def with_grey_pretraining(trainer: Trainer, rows: Float[np.ndarray, "images pixels"]) -> Trainer:
    """CorrNet's published figures are from grey pixels."""
    config = trainer.config
    steps = Epochs(len(rows), config.batch_size).chunk_steps
    order = shuffled_rows(config.seed, len(rows), config.batch_size)
    phases = [
        dataclasses.replace(phase, batches=lambda chunk: rows[order(chunk * steps, steps)])
        if phase.name == "pretraining"
        else phase
        for phase in trainer.phases
    ]
    return dataclasses.replace(trainer, phases=phases)


def pixel_trainer(config: ConfigDict, method: str, digits: Digits) -> Trainer[PixelModel]:
    records = records_of(digits, labelled=method.endswith("by_class"))
    order = pixel_order(method)
    schema = Schema.learn(records, config.min_count, bins=0)
    every_pixel = dataclasses.replace(schema.item_list, values=[NAMES[pixel] for pixel in order])
    schema = dataclasses.replace(schema, columns=[every_pixel, *schema.labels])
    trainer: Trainer = trainer_on(config, schema, schema.encode(records))
    if method == "corrnet":
        trainer = with_grey_pretraining(trainer, grey_rows(digits.images, order))
    return dataclasses.replace(
        trainer, export=lambda state: PixelModel(trainer.export(state), order)
    )
