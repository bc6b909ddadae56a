"""The words that get a row of the table, from a corpus, a file of vectors, or both."""

import dataclasses
from collections.abc import Mapping

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.words.corpus import LINE_END, Corpus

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


def frequent_words(config: ConfigDict, corpus: Corpus) -> list[str]:
    """The corpus's words that earn a row, from the commonest down."""
    counts, words = corpus.counts.copy(), corpus.words
    counts[LINE_END] = 0
    if not counts.any():
        raise UserError("The corpus has no words.")
    most = min(np.count_nonzero(counts >= config.min_count), config.max_words)
    commonest = (words[n] for n in np.argsort(-counts, kind="stable")[:most])
    return [word for word in commonest if len(word) <= LONGEST_WORD]


def build(config: ConfigDict, corpus: Corpus | None, given: Mapping[str, np.ndarray]) -> Vocabulary:
    table = np.array(list(given.values()), np.float32).reshape(len(given), config.dimensions)
    if corpus is None:
        return Vocabulary(list(given), np.zeros(len(given), int), table, np.zeros(0, np.int32))
    words = list(dict.fromkeys([*given, *frequent_words(config, corpus)]))
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.array([row_of.get(word, -1) for word in corpus.words], np.int32)
    has_row = rows >= 0
    if not has_row.any():
        raise UserError(
            f"No word of the corpus occurs {config.min_count} times or more, in {LONGEST_WORD} "
            "characters or fewer. Give more text, or --set min_count=1."
        )
    counts = np.zeros(len(words), int)
    counts[rows[has_row]] = corpus.counts[has_row]
    return Vocabulary(words, counts, table, rows)
