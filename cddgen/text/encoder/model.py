"""A sentence encoder as plain arrays, which a saved model can hold."""

import dataclasses
import functools
import importlib.util
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jaxtyping import Float

from cddgen.errors import UserError
from cddgen.progress import progress_bar

# A text is padded to the next of these lengths, each of which compiles once, or cut at the last.
LENGTHS = (4, 6, 8, 12, 16, 24, 32, 64)
TILE_TOKENS = 384


def require_libraries(*modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise UserError("An encoder needs more libraries: pip install 'cddgen[encoder]'.")


@dataclasses.dataclass(frozen=True)
class Encoder:
    """Gives any text a vector of unit length, which does not depend on the other texts.

    Attributes:
        about: Its `name`, and BERT's `heads`, `epsilon` and `pooling`.
        arrays: The bytes of the `tokenizer`'s JSON, the `tokens`' vectors and the `network`.
    """

    about: Mapping[str, Any]
    arrays: dict = dataclasses.field(repr=False)

    @property
    def dimensions(self) -> int:
        return self.arrays["tokens"].shape[1]

    @functools.cached_property
    def tokenizer(self) -> Any:
        require_libraries("tokenizers")
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_str(self.arrays["tokenizer"].tobytes().decode())
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=LENGTHS[-1])
        return tokenizer.compile()

    @functools.cached_property
    def _network(self) -> Any:
        import jax  # A model that seldom needs its encoder starts sooner without JAX.

        from cddgen.text.encoder.bert import pooled_states

        weights = jax.tree.map(lambda array: array.astype(np.float32), self.arrays["network"])
        options = {name: self.about[name] for name in ("heads", "epsilon", "pooling")}
        return functools.partial(pooled_states, jax.device_put(weights), **options)

    def embed(
        self, texts: Sequence[str], *, progress: bool = False
    ) -> Float[np.ndarray, "texts dimensions"]:
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch(list(texts))]
        padded = np.take(LENGTHS, np.searchsorted(LENGTHS, list(map(len, ids))))
        vectors = np.empty((len(ids), self.dimensions), np.float32)
        with progress_bar(shown=progress, desc="encoder", total=len(ids), unit=" texts") as bar:
            for length in np.unique(padded).tolist():
                rows, size = np.flatnonzero(padded == length), TILE_TOKENS // length
                for first in range(0, len(rows), size):
                    tile = rows[first : first + size]
                    vectors[tile] = self._embed_tile([ids[row] for row in tile], size, length)
                    bar.update(len(tile))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _embed_tile(
        self, ids: Sequence[Sequence[int]], size: int, length: int
    ) -> Float[np.ndarray, "texts dimensions"]:
        tile, sizes = np.zeros((size, length), int), np.ones(size, int)
        for row, own in enumerate(ids):
            tile[row, : len(own)], sizes[row] = own, len(own)
        is_token = np.arange(length)[None] < sizes[:, None]
        pooled = self._network(self.arrays["tokens"][tile].astype(np.float32), is_token)
        return np.asarray(pooled)[: len(ids)]
