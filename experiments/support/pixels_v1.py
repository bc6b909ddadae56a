"""Reads and resumes the MNIST runs of format version 1. A new run never comes here."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import one_hot
from cddgen.sets.methods.corrgan.corrnn import view_codes
from cddgen.sets.methods.gan_v1 import plan, sampling, steps
from cddgen.sets.methods.gan_v1.model import Gan
from cddgen.sets.methods.registry import presets
from cddgen.training.run_record import digest_of
from cddgen.training.trainer import Trainer
from experiments.support.mnist import Digits
from experiments.support.pixels import INK, PIXELS, SIDE, Codes, Images, as_sets, flat

SPLIT = PIXELS // 2


@dataclasses.dataclass(frozen=True)
class EarlierModel:
    gan: Gan
    state: steps.State

    def draw(self, count: int) -> Images:
        classes = self.gan.conditions
        y = np.arange(count)[:, None] % max(classes, 1) == np.arange(classes)
        return self.generate(y).reshape(count, SIDE, SIDE)

    def complete(self, images: Images) -> Images:
        given = flat(images)[:, SPLIT:]
        return np.hstack([self.generate(given), given]).reshape(images.shape)

    def codes(self, digits: Digits) -> tuple[Codes, Codes]:
        rows = jnp.asarray(flat(digits.images.transpose(0, 2, 1) >= INK), float)
        second_view = jnp.arange(PIXELS) >= SPLIT
        params = jax.device_put(self.state.params)
        return jax.device_get(view_codes(self.gan.encoder, params, rows, second_view))

    def generate(self, y: np.ndarray) -> np.ndarray:
        key, sizes = jax.random.key(self.gan.config.seed), np.zeros(len(y), int)
        weights = plan.weights(self.state)
        return sampling.generate(self.gan, weights, key, Sets.from_dense(y), sizes).dense()


def earlier_trainer(config: ConfigDict, method: str, digits: Digits) -> Trainer[EarlierModel]:
    images = digits.images >= INK
    t, split = as_sets(images.transpose(0, 2, 1) if method == "corrnet" else images), SPLIT
    if method.endswith("by_class"):
        t, split = t.beside(one_hot(digits.labels[:, None], [int(digits.labels.max()) + 1])), PIXELS
    items = SPLIT if method.endswith("completion") else PIXELS
    gan = Gan(
        config=FrozenConfigDict(config), items=items, conditions=t.width - items, max_size=items
    )
    return Trainer(
        presets=presets(),
        config=config,
        data_digest=digest_of(t.ids, t.offsets),
        phases=plan.phases(gan, t, np.arange(t.width) >= split, config.seed),
        start=lambda: plan.start(gan, t, config.seed),
        export=lambda state: EarlierModel(gan, state),
    )
