"""The poster's method: titles as words of their descriptions, and the nearest category under G."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from ml_collections import ConfigDict

from cddgen import words
from cddgen.text.tokens import spelling
from cddgen.titles.ranking import SHORTLIST, TILE, Ranking, best_first
from cddgen.words.corpus import LINE_END, Corpus
from cddgen.words.tables import Vectors

POSTINGS_AT_ONCE = 1024
# The poster gives no confidence. This softmax is on a scale set by the distances themselves.
RELATIVE_TEMPERATURE = 0.1


class Postings(NamedTuple):
    titles: list[str]
    descriptions: list[str]


def with_titles_inserted(postings: Postings, seed: int) -> Corpus:
    """Each title is one word, at a random place in its description."""
    corpus, rng = Corpus(), np.random.default_rng(seed)
    for first in range(0, len(postings.titles), POSTINGS_AT_ONCE):
        part = slice(first, first + POSTINGS_AT_ONCE)
        lines = (text.replace("\n", " ") + "\n" for text in postings.descriptions[part])
        ids = corpus.encode("".join(lines))
        ends = np.flatnonzero(ids == LINE_END)
        places = rng.integers(np.concatenate([[0], ends[:-1] + 1]), ends + 1)
        titles = [spelling(title) for title in postings.titles[part]]
        named = np.array(list(map(bool, titles)))
        corpus.append(np.insert(ids, places[named], corpus.ids_of(list(filter(None, titles)))))
    return corpus


def embed(model: words.Model, titles: Sequence[str]) -> Vectors:
    return model.word_vectors([spelling(title) for title in titles])


def nearest(titles: Vectors, categories: Vectors, depth: int) -> Ranking:
    """By Euclidean distance."""
    titles, categories, parts = titles.astype(float), categories.astype(float), []
    for tile in np.split(titles, range(TILE, len(titles), TILE)):
        squares = (tile**2).sum(1)[:, None] - 2 * tile @ categories.T + (categories**2).sum(1)
        parts.append(best_first(-np.maximum(squares, 0), max(depth, SHORTLIST)))
    places, scores = map(np.vstack, zip(*parts, strict=True))
    scale = 1e-12 - RELATIVE_TEMPERATURE * scores[:, :SHORTLIST].mean(axis=1, keepdims=True)
    odds = np.exp((scores - scores[:, :1]) / scale)
    shares = odds / odds[:, :SHORTLIST].sum(axis=1, keepdims=True)
    return Ranking(places[:, :depth], shares[:, :depth])


def export(model: words.Model, categories: Sequence[str]) -> dict:
    """W is discarded, as on the poster."""
    return {"guesser": model.arrays["guesser"], "categories": embed(model, categories)}


class Nearest:
    def __init__(self, config: ConfigDict, arrays: dict) -> None:
        self.config, self.arrays = config, arrays

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        from cddgen.words.network_guess import guess

        vectors = guess(self.config, self.arrays["guesser"], list(map(spelling, titles)))
        return nearest(vectors, self.arrays["categories"], depth)
