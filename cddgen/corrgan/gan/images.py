"""The GAN on binary images, whose two views are their halves."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool, Float
from ml_collections import ConfigDict, FrozenConfigDict

from cddgen.corrgan.gan import plan, steps
from cddgen.corrgan.gan.corrnn import Encoder, view_codes
from cddgen.corrgan.gan.model import Gan
from cddgen.corrgan.gan.sampling import generate
from cddgen.data.sets import Sets
from cddgen.errors import UserError
from cddgen.training.batches import pack
from cddgen.training.loop import train
from cddgen.training.run import Run, digest_of

Images = Bool[np.ndarray, "images height width"]


def as_sets(images: Images) -> Sets:
    return Sets.from_dense(images.reshape(len(images), -1))


class ImageTraining:
    """The views are the top and the bottom half. To `complete`, the bottom half is given."""

    def __init__(self, config: ConfigDict, images: Images, *, complete: bool) -> None:
        if complete and (config.size_condition or config.top_size):
            raise UserError(
                "A missing half has no known size: turn off size_condition and top_size."
            )
        self.config, self.shape, self.pixels = config, images.shape[1:], as_sets(images)
        top = self.shape[0] // 2 * self.shape[1]
        self.bottom = np.arange(self.pixels.width) >= top
        items = top if complete else self.pixels.width
        self.gan = Gan(
            config=FrozenConfigDict(config),
            items=items,
            conditions=self.pixels.width - items,
            max_size=int(self.pixels.sizes.max()),
        )
        self.start = plan.start(self.gan, self.pixels, config.seed)

    def run(self, workdir: Path) -> None:
        phases = plan.phases(self.gan, self.pixels, self.bottom, self.config.seed)
        digest = digest_of(self.pixels.ids, self.pixels.offsets)
        with Run.start(workdir, self.config.to_dict(), digest) as run:
            train(phases, self.start, self.config.seed, run)

    def state_at(self, workdir: Path, step: int | None = None) -> steps.State:
        return Run(workdir).restore(self.start, step)[0]

    def draw(self, state: steps.State, count: int) -> Images:
        sizes = np.random.default_rng(self.config.seed).choice(self.pixels.sizes, count)
        nothing = Sets.from_dense(np.zeros((count, 0), bool))
        return self._generate(state, nothing, sizes).reshape(count, *self.shape)

    def complete(self, state: steps.State, images: Images) -> Images:
        """Keeps each bottom half and draws a top half for it."""
        given = images.reshape(len(images), -1)[:, self.bottom]
        top = self._generate(state, Sets.from_dense(given), np.zeros(len(images), int))
        return np.hstack([top, given]).reshape(images.shape)

    def _generate(self, state: steps.State, y: Sets, sizes: np.ndarray) -> np.ndarray:
        key = jax.random.key(self.config.seed)
        return generate(self.gan, plan.weights(state), key, y, sizes).dense()

    def codes(self, state: steps.State, images: Images) -> list[Float[np.ndarray, "images width"]]:
        """The CorrNN's code of each half alone."""
        sets = as_sets(images)
        batch = jax.tree.map(lambda leaf: leaf[0], pack(sets, len(sets), len(sets.ids)))
        encoder = Encoder(sets.width, self.config.width, len(sets))
        codes = view_codes(encoder, state.params["encoder"], batch, jnp.asarray(self.bottom))
        return [np.asarray(code) for code in codes]
