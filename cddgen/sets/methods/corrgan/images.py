"""The GAN on binary images, whose two views are their halves."""

import dataclasses
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool, Float, Int
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.errors import UserError
from cddgen.records.sets import Sets
from cddgen.sets.methods.conditions import one_hot
from cddgen.sets.methods.corrgan import plan, steps
from cddgen.sets.methods.corrgan.corrnn import Encoder, view_codes
from cddgen.sets.methods.corrgan.model import Gan
from cddgen.sets.methods.corrgan.sampling import generate
from cddgen.sets.methods.registry import presets
from cddgen.training.batches import pack
from cddgen.training.run import Run
from cddgen.training.run_record import digest_of
from cddgen.training.trainer import Trainer

Images = Bool[np.ndarray, "images height width"]


def as_sets(images: Images) -> Sets:
    return Sets.from_dense(images.reshape(len(images), -1))


class ImageTraining:
    """The views are the top and the bottom half, or the pixels and the class.

    The generator is given the class if there are `classes`, the bottom half to `complete`, and
    otherwise nothing.
    """

    def __init__(
        self,
        config: ConfigDict,
        images: Images,
        classes: Int[np.ndarray, " images"] | None = None,
        *,
        complete: bool = False,
    ) -> None:
        if config.size_condition or config.top_size:
            raise UserError("Images are rounded: turn off size_condition and top_size.")
        self.config, self.shape, self.t = config, images.shape[1:], as_sets(images)
        split = self.shape[0] // 2 * self.shape[1]
        items = split if complete else self.t.width
        if classes is not None:
            split = items
            self.t = self.t.beside(one_hot(classes[:, None], [classes.max() + 1]))
        self.second_view = np.arange(self.t.width) >= split
        self.gan = Gan(
            config=FrozenConfigDict(config),
            items=items,
            conditions=self.t.width - items,
            max_size=items,
        )
        self.start = plan.start(self.gan, self.t, config.seed)

    def run(self, workdir: Path) -> None:
        phases = plan.phases(self.gan, self.t, self.second_view, self.config.seed)
        digest = digest_of(self.t.ids, self.t.offsets)
        Trainer(
            presets=presets(),
            config=self.config,
            data_digest=digest,
            phases=phases,
            start=lambda: self.start,
            export=lambda state: state,
        ).run(workdir)

    def state_at(self, workdir: Path, step: int | None = None) -> steps.State:
        return Run(workdir).restore(self.start, step)[0]

    def draw(self, state: steps.State, count: int) -> Images:
        """If the generator is given a class, the classes take turns."""
        classes = self.gan.conditions
        y = np.arange(count)[:, None] % max(classes, 1) == np.arange(classes)
        return self._generate(state, y).reshape(count, *self.shape)

    def complete(self, state: steps.State, images: Images, noise_scale: float = 1) -> Images:
        """Keeps each bottom half and draws a top half: with no noise, the typical one."""
        given = images.reshape(len(images), -1)[:, self.second_view]
        return np.hstack([self._generate(state, given, noise_scale), given]).reshape(images.shape)

    def _generate(
        self, state: steps.State, y: Bool[np.ndarray, "images conditions"], noise_scale: float = 1
    ) -> np.ndarray:
        key, sizes = jax.random.key(self.config.seed), np.zeros(len(y), int)
        gan = dataclasses.replace(self.gan, noise_scale=noise_scale)
        return generate(gan, plan.weights(state), key, Sets.from_dense(y), sizes).dense()

    def codes(self, state: steps.State, images: Images) -> list[Float[np.ndarray, "images width"]]:
        """The CorrNN's code of each half alone."""
        sets = as_sets(images)
        batch = jax.tree.map(lambda leaf: leaf[0], pack(sets, len(sets), len(sets.ids)))
        encoder = Encoder(sets.width, self.config.width, len(sets))
        codes = view_codes(encoder, state.params["encoder"], batch, jnp.asarray(self.second_view))
        return [np.asarray(code) for code in codes]
