"""Iterative Mimicking, as phases of the shared loop.

A round trains the word table by skip-gram, and then fits a character model to it. The next round
starts its table from the character model's vectors.
"""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, PyTree
from ml_collections import ConfigDict

from cddgen.training.phase import LossReport, Phase, Step, Verdict
from cddgen.words import skipgram
from cddgen.words.blocks import Batch, Blocks
from cddgen.words.corpus import Corpus
from cddgen.words.methods import METHODS
from cddgen.words.mimicker import Counts, Mimicker, Plan
from cddgen.words.tables import Vectors
from cddgen.words.vocabulary import Vocabulary

WATCHED_WORDS = 2048  # The stopping rules look at a sample. Its size is part of a checkpoint.


class State(NamedTuple):
    """What a checkpoint holds.

    Attributes:
        mimicker: The character model's state, or None where there is only the table.
        watched: Its vectors for a sample of the words, as the last round left them.
        rounds: How many rounds are finished.
    """

    tables: skipgram.Tables
    mimicker: PyTree
    watched: Float[Array | np.ndarray, "watched dimensions"]
    rounds: Int[Array | np.ndarray, ""]

    def with_words(self, words: Vectors) -> "State":
        return self._replace(tables=self.tables._replace(words=words))


class SkipgramReport(NamedTuple):
    error: Float[Array, ""]


class RoundReport(NamedTuple):
    """The character model's relative distance from the table, and from its last round."""

    gap: float
    change: float


def relative_distance(vectors: Vectors, reference: Vectors) -> float:
    return float(np.sum((vectors - reference) ** 2) / max(np.sum(reference**2), 1e-12))


def skipgram_step(config: ConfigDict, blocks: Blocks) -> Step:
    damping = jnp.asarray(skipgram.damping(config, blocks))
    steps = blocks.chunks * blocks.chunk_steps

    def step(key: Array, state: State, batch: Batch, count: Array) -> tuple[State, SkipgramReport]:
        rate = skipgram.learning_rate(config, count / steps)
        tables, error = skipgram.update(config, state.tables, batch, rate, damping)
        return state._replace(tables=tables), SkipgramReport(error)

    return step


def mimicking_step(plan: Plan) -> Step:
    steps = plan.chunks * plan.chunk_steps

    def step(key: Array, state: State, batch: PyTree, count: Array) -> tuple[State, LossReport]:
        target = jnp.asarray(state.tables.words)
        mimicker, loss = plan.update(state.mimicker, target, batch, count / steps)
        return state._replace(mimicker=mimicker), LossReport(loss)

    return step


class Iteration:
    """The phases of every round. Rounds are numbered from 1.

    Given vectors are the first round's table as they are, so a corpus is then read from round 2.
    """

    def __init__(self, config: ConfigDict, vocabulary: Vocabulary, corpus: Corpus | None) -> None:
        self.config, self.vocabulary = config, vocabulary
        self.blocks = Blocks(config, corpus, vocabulary) if corpus else None
        character_model = METHODS[config.method]
        self.mimicker = character_model and character_model.mimicker(config, vocabulary.words)
        self.first_corpus_round = 2 if len(vocabulary.given) else 1
        self.rounds = max(config.get("rounds", 1), self.first_corpus_round) if corpus else 1
        mimicked_first = len(vocabulary.given) or len(vocabulary.words)
        shuffled = np.random.default_rng(0).permutation(mimicked_first)
        self.watched_rows = shuffled[:WATCHED_WORDS]

    def initial_state(self) -> State:
        config, vocabulary = self.config, self.vocabulary
        return State(
            tables=skipgram.initial_tables(config, len(vocabulary.words), vocabulary.given),
            mimicker=self.mimicker.initial_state() if self.mimicker else None,
            watched=np.zeros((len(self.watched_rows), config.dimensions), np.float32),
            rounds=np.zeros((), np.int32),
        )

    def phases(self) -> Iterator[Phase]:
        # Rounds share their step functions, so that each is compiled once.
        table_phase = mimicking_phase = None
        for round_ in range(1, self.rounds + 1):
            if self.blocks and round_ >= self.first_corpus_round:
                table_phase = table_phase or self._skipgram_phase(self.blocks)
                yield table_phase(round_)
            if self.mimicker:
                if mimicking_phase is None or round_ == self.first_corpus_round:
                    mimicking_phase = self._mimicking_phase(self.mimicker, self._counts(round_))
                yield mimicking_phase(round_)

    def export(self, state: State) -> tuple[dict, dict]:
        """The arrays of the table, and those of the character model if there is one."""
        if self.mimicker is None:
            return {"values": np.asarray(state.tables.words)}, {}
        vectors = self._vocabulary_vectors(self.mimicker, state)
        return self.mimicker.export(state.mimicker, vectors, self._counts(int(state.rounds)))

    def _skipgram_phase(self, blocks: Blocks) -> Callable[[int], Phase]:
        step = skipgram_step(self.config, blocks)
        return lambda round_: Phase(
            name="skipgram",
            step=step,
            batches=functools.partial(blocks.batches, round_),
            chunks=blocks.chunks,
            chunk_steps=blocks.chunk_steps,
            begin=self._restart_table,
        )

    def _mimicking_phase(self, mimicker: Mimicker, counts: Counts) -> Callable[[int], Phase]:
        plan = mimicker.plan(counts)
        step = mimicking_step(plan)

        def set_target(state: State) -> State:
            prepared, target = mimicker.prepare(state.mimicker, state.tables, counts)
            return state._replace(mimicker=prepared).with_words(target)

        return lambda round_: Phase(
            name="mimicking",
            step=step,
            batches=functools.partial(plan.batches, round_),
            chunks=plan.chunks,
            chunk_steps=plan.chunk_steps,
            begin=set_target,
            finish=functools.partial(self._finish_round, mimicker),
        )

    def _counts(self, round_: int) -> Counts:
        """A file of vectors has no counts, so each of its words is credited with a fixed one."""
        vocabulary = self.vocabulary
        is_given = np.arange(len(vocabulary.words)) < len(vocabulary.given)
        counts = is_given * self.config.given_count
        return counts + vocabulary.counts if round_ >= self.first_corpus_round else counts

    def _vocabulary_vectors(self, mimicker: Mimicker, state: State) -> Vectors:
        target, counts = np.asarray(state.tables.words), self._counts(int(state.rounds))
        return mimicker.vocabulary_vectors(state.mimicker, target, counts)

    def _restart_table(self, state: State) -> State:
        """A given word that the corpus lacks keeps its vector, as no text would correct it."""
        if self.mimicker is None or not state.rounds:
            return state
        words = self._vocabulary_vectors(self.mimicker, state)
        is_absent = self.vocabulary.counts == 0
        words[is_absent] = np.asarray(state.tables.words)[is_absent]
        return state.with_words(words)

    def _finish_round(self, mimicker: Mimicker, state: State) -> tuple[State, Verdict]:
        """Applies the second and third stopping rules. The first is that the rounds run out."""
        words = [self.vocabulary.words[row] for row in self.watched_rows]
        vectors = mimicker.embed(state.mimicker, words)
        gap = relative_distance(vectors, np.asarray(state.tables.words)[self.watched_rows])
        change = relative_distance(np.asarray(state.watched), vectors)
        finished = int(state.rounds) + 1
        has_settled = gap < self.config.stop_gap or change < self.config.stop_change
        stop = has_settled and finished >= self.first_corpus_round
        state = state._replace(watched=vectors, rounds=np.array(finished, np.int32))
        return state, Verdict(RoundReport(gap, change), stop)
