"""The words that get a row of the table, from a corpus, a file of vectors, or both."""

import dataclasses
from collections.abc import Iterable

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.text.tokens import spelling
from cddgen.words.corpus import LINE_END, Corpus
from cddgen.words.word2vec import Row

LONGEST_WORD = 200


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    """The given words come first, then the corpus's from the commonest down.

    Attributes:
        counts: In the corpus.
        given: The first rows of the first table.
        rows: The row of each of the corpus's ids, or -1.
    """

    words: list[str]
    counts: Int[np.ndarray, " words"]
    given: Float[np.ndarray, "given dimensions"]
    rows: Int[np.ndarray, " ids"]


def given_vectors(rows: Iterable[Row], most: int) -> dict[str, np.ndarray]:
    """Where two names spell the same words, as "Paris" and "paris" do, the first is kept."""
    vectors: dict[str, np.ndarray] = {}
    for name, vector in rows:
        if word := spelling(name):
            vectors.setdefault(word, vector)
        if len(vectors) == most:
            break
    if not vectors:
        raise UserError("The file of vectors holds no words.")
    return vectors


def build(config: ConfigDict, corpus: Corpus | None, given: dict[str, np.ndarray]) -> Vocabulary:
    names, counts = (corpus.words, corpus.counts.copy()) if corpus else (["\n"], np.zeros(1, int))
    counts[LINE_END] = 0
    if corpus and not counts.any():
        raise UserError("The corpus has no words.")
    frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= config.min_count)]
    own = [names[n] for n in frequent[: config.max_words] if len(names[n]) <= LONGEST_WORD]
    row_of = {word: row for row, word in enumerate(dict.fromkeys([*given, *own]))}
    rows = np.array([row_of.get(name, -1) for name in names], np.int32)
    if corpus and rows.max() < 0:
        raise UserError(
            f"No word of the corpus occurs {config.min_count} times or more, in {LONGEST_WORD} "
            "characters or fewer. Give more text, or --set min_count=1."
        )
    totals = np.zeros(len(row_of), int)
    totals[rows[rows >= 0]] = counts[rows >= 0]
    table = np.array(list(given.values()), np.float32).reshape(len(given), config.dimensions)
    return Vocabulary(words=list(row_of), counts=totals, given=table, rows=rows)
