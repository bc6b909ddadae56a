"""What Iterative Mimicking needs of a character model, which learns to mimic the word table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from jaxtyping import Array, Int, PyTree

from cddgen.words.skipgram import Tables
from cddgen.words.tables import Vectors

# How many occurrences stand behind each word's vector. A word with none is not mimicked.
Counts = Int[np.ndarray, " words"]


class Plan(NamedTuple):
    """One round of fitting a character model.

    Attributes:
        update: Maps the model's state, the target table, a batch and the share of the round that
            is done to a new state and the loss.
        batches: Maps a round and a chunk to that chunk's batches.
    """

    update: Callable[[PyTree, Array, PyTree, Array], tuple[PyTree, Array]]
    batches: Callable[[int, int], PyTree]
    chunks: int
    chunk_steps: int


@runtime_checkable
class Mimicker(Protocol):
    """Trains one kind of character model. Its `state` is that model's part of a checkpoint."""

    def initial_state(self) -> PyTree: ...

    def plan(self, counts: Counts) -> Plan: ...

    def prepare(self, state: PyTree, tables: Tables, counts: Counts) -> tuple[PyTree, Vectors]:
        """The state that a round starts from, and the table that it mimics."""
        ...

    def embed(self, state: PyTree, words: Sequence[str]) -> Vectors:
        """The character model's own vectors, in the space of the mimicked table."""
        ...

    def vocabulary_vectors(self, state: PyTree, target: Vectors, counts: Counts) -> Vectors:
        """The vocabulary's vectors after a round. The next round starts from them."""
        ...

    def export(self, state: PyTree, vectors: Vectors, counts: Counts) -> tuple[dict, dict]:
        """The arrays of a saved model: its table, and what gives an unseen word a vector."""
        ...
