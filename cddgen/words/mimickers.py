"""What Iterative Mimicking needs of a character model G."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from jaxtyping import Array, Float, Int, PyTree

from cddgen.words.skipgram import Tables

Vectors = Float[np.ndarray, "words dimensions"]


class Lessons(NamedTuple):
    """`batches` maps a round and a chunk to batches. `update` maps G's state, the table W, a
    batch and the share of the round that is done to a new state and the loss.
    """

    update: Callable[[PyTree, Array, PyTree, Array], tuple[PyTree, Array]]
    batches: Callable[[int, int], PyTree]
    chunks: int
    chunk_steps: int


class Mimicker(Protocol):
    def start(self) -> PyTree: ...

    def lessons(self, evidence: Int[np.ndarray, " words"]) -> Lessons:
        """Teaches the words that have some evidence."""
        ...

    def target(self, tables: Tables, evidence: Int[np.ndarray, " words"]) -> Vectors:
        """The W to mimic."""
        ...

    def guess(self, state: PyTree, words: Sequence[str]) -> Vectors: ...

    def refined(
        self, state: PyTree, table: Vectors, evidence: Int[np.ndarray, " words"]
    ) -> Vectors:
        """The vocabulary's vectors once G is fitted. The next round starts from them."""
        ...

    def export(self, state: PyTree, refined: Vectors) -> dict:
        """The arrays of a saved model."""
        ...
