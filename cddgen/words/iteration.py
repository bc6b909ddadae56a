"""Iterative Mimicking as phases of the shared loop: train W, fit G to it, restart W from G."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, PRNGKeyArray, PyTree
from ml_collections import ConfigDict

from cddgen.training.phase import LossReport, Phase, Step, Verdict
from cddgen.words import skipgram
from cddgen.words.blocks import Batch, Blocks
from cddgen.words.corpus import Corpus
from cddgen.words.mimickers import Lessons, Mimicker, Vectors
from cddgen.words.vocabulary import Vocabulary

WATCHED_WORDS = 2048


class State(NamedTuple):
    """`watched` is G's vectors for a sample of the words, as the last round left them."""

    tables: skipgram.Tables
    mimicker: PyTree
    watched: Float[Array | np.ndarray, "watched dimensions"]
    rounds: Array | np.ndarray


class SkipgramReport(NamedTuple):
    error: Float[Array, ""]


class RoundReport(NamedTuple):
    gap: float
    change: float


def mimicker_for(config: ConfigDict, words: list[str]) -> Mimicker | None:
    """Imports only what is used: the plain skip-gram starts sooner without Flax."""
    if config.method == "table":
        return None
    if config.method == "ngrams":
        from cddgen.words.ngram_mimicker import NgramMimicker

        return NgramMimicker(config, words)
    from cddgen.words.network_mimicker import NetworkMimicker

    return NetworkMimicker(config, words)


def relative_distance(vectors: Vectors, reference: Vectors) -> float:
    return float(np.sum((vectors - reference) ** 2) / max(np.sum(reference**2), 1e-12))


def skipgram_step(config: ConfigDict, blocks: Blocks) -> Step:
    damped, steps = (
        jnp.asarray(skipgram.damping(config, blocks)),
        blocks.chunks * blocks.chunk_steps,
    )

    def step(
        key: PRNGKeyArray, state: State, batch: Batch, count: Array
    ) -> tuple[State, SkipgramReport]:
        rate = skipgram.rate_at(config, count / steps)
        tables, error = skipgram.update(config, state.tables, batch, rate, damped)
        return state._replace(tables=tables), SkipgramReport(error)

    return step


def mimicking_step(lessons: Lessons) -> Step:
    def step(
        key: PRNGKeyArray, state: State, batch: PyTree, count: Array
    ) -> tuple[State, LossReport]:
        done = count / (lessons.chunks * lessons.chunk_steps)
        mimicker, loss = lessons.update(
            state.mimicker, jnp.asarray(state.tables.words), batch, done
        )
        return state._replace(mimicker=mimicker), LossReport(loss)

    return step


class Iteration:
    """Given vectors are the first round's W as they are. A corpus then adds a round at least."""

    def __init__(self, config: ConfigDict, vocabulary: Vocabulary, corpus: Corpus | None) -> None:
        self.config, self.vocabulary = config, vocabulary
        self.blocks = Blocks(config, corpus, vocabulary) if corpus else None
        self.mimicker = mimicker_for(config, vocabulary.words)
        self.given = len(vocabulary.given)
        self.rounds = max(config.get("rounds", 1), 1 + bool(self.given)) if corpus else 1
        first_taught = self.given or len(vocabulary.words)
        self.watched = np.random.default_rng(0).permutation(first_taught)[:WATCHED_WORDS]

    def start(self) -> State:
        config, vocabulary = self.config, self.vocabulary
        return State(
            tables=skipgram.first_tables(config, len(vocabulary.words), vocabulary.given),
            mimicker=self.mimicker.start() if self.mimicker else None,
            watched=np.zeros((len(self.watched), config.dimensions), np.float32),
            rounds=np.zeros((), np.int32),
        )

    def has_corpus(self, round_: int) -> bool:
        return round_ > 1 or not self.given

    def evidence(self, round_: int) -> np.ndarray:
        return self.vocabulary.evidence(with_corpus=self.has_corpus(round_))

    def refined(self, mimicker: Mimicker, state: State) -> Vectors:
        table, evidence = np.asarray(state.tables.words), self.evidence(int(state.rounds))
        return mimicker.refined(state.mimicker, table, evidence)

    def restart(self, state: State) -> State:
        """A given word that the corpus lacks keeps its vector: nothing would correct G's."""
        if not (self.mimicker and state.rounds):
            return state
        words, absent = self.refined(self.mimicker, state), self.vocabulary.counts == 0
        words[absent] = np.asarray(state.tables.words)[absent]
        return state._replace(tables=state.tables._replace(words=words))

    def aim(self, mimicker: Mimicker, round_: int, state: State) -> State:
        words = mimicker.target(state.tables, self.evidence(round_))
        return state._replace(tables=state.tables._replace(words=words))

    def review(self, mimicker: Mimicker, state: State) -> tuple[State, Verdict]:
        """The second and third stopping rules. The first is that the phases run out."""
        now = mimicker.guess(state.mimicker, [self.vocabulary.words[n] for n in self.watched])
        gap = relative_distance(now, np.asarray(state.tables.words)[self.watched])
        change = relative_distance(np.asarray(state.watched), now)
        stop = gap < self.config.stop_gap or change < self.config.stop_change
        stop &= self.has_corpus(int(state.rounds) + 1)
        after = state._replace(watched=now, rounds=np.asarray(state.rounds) + np.int32(1))
        return after, Verdict(RoundReport(gap, change), stop)

    def phases(self) -> Iterator[Phase]:
        blocks, mimicker = self.blocks, self.mimicker
        step = skipgram_step(self.config, blocks) if blocks else None
        taught: dict[bool, tuple[Lessons, Step]] = {}
        for round_ in range(1, self.rounds + 1):
            if blocks and step and self.has_corpus(round_):
                yield Phase(
                    name="skipgram",
                    step=step,
                    batches=functools.partial(blocks.batches, round_),
                    chunks=blocks.chunks,
                    chunk_steps=blocks.chunk_steps,
                    begin=self.restart,
                )
            if mimicker:
                if self.has_corpus(round_) not in taught:
                    lessons = mimicker.lessons(self.evidence(round_))
                    taught[self.has_corpus(round_)] = lessons, mimicking_step(lessons)
                lessons, mimic = taught[self.has_corpus(round_)]
                yield Phase(
                    name="mimicking",
                    step=mimic,
                    batches=functools.partial(lessons.batches, round_),
                    chunks=lessons.chunks,
                    chunk_steps=lessons.chunk_steps,
                    begin=functools.partial(self.aim, mimicker, round_),
                    finish=functools.partial(self.review, mimicker),
                )

    def export(self, state: State) -> dict:
        if self.mimicker is None:
            return {"table": {"values": np.asarray(state.tables.words)}}
        return self.mimicker.export(state.mimicker, self.refined(self.mimicker, state))
