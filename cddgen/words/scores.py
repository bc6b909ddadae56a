"""How well vectors agree with people's ratings of word pairs, and how they take misspellings."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from cddgen.errors import UserError
from cddgen.files.text import read_lines
from cddgen.words.tables import Vectors, unit

RESAMPLES = 1000
Embed = Callable[[list[str]], Vectors]


class Rated(NamedTuple):
    first: list[str]
    second: list[str]
    ratings: Float[np.ndarray, " pairs"]


def read_rated(path: Path) -> Rated:
    """Each line has two words and a rating. An underscore stands for a space."""
    rows = [line.lower().split() for line in read_lines(path) if line.strip()]
    try:
        first, second, ratings = zip(*rows, strict=True)
        spaced = ([word.replace("_", " ") for word in words] for words in (first, second))
        return Rated(next(spaced), next(spaced), np.array(ratings, float))
    except ValueError:
        raise UserError(f"Each line of {path} should hold two words and a number.") from None


def pearson(a: Float[np.ndarray, "*rows n"], b: Float[np.ndarray, "*rows n"]) -> np.ndarray:
    a, b = a - a.mean(-1, keepdims=True), b - b.mean(-1, keepdims=True)
    return (a * b).sum(-1) / np.maximum(np.sqrt((a * a).sum(-1) * (b * b).sum(-1)), 1e-30)


def correlations(embed: Embed, rated: Rated) -> Float[np.ndarray, " one_plus_resamples"]:
    """Pearson's over every pair, then over each resample. All models get the same resamples."""
    cosines = np.sum(unit(embed(rated.first)) * unit(embed(rated.second)), axis=1, dtype=float)
    count = len(cosines)
    picks = np.random.default_rng(count).integers(count, size=(1 + RESAMPLES, count))
    picks[0] = np.arange(count)
    return pearson(cosines[picks], rated.ratings[picks])


def with_intervals(drawn: Mapping[str, np.ndarray]) -> dict[str, float]:
    """Each figure, and the ends of its 95% bootstrap interval."""
    return {
        name + suffix: round(float(value), 4)
        for name, values in drawn.items()
        for suffix, value in zip(
            ("", "_low", "_high"),
            (values[0], *np.quantile(values[1:], [0.025, 0.975])),
            strict=True,
        )
    }


def typo_ranks(embed: Embed, words: list[str], pairs: Sequence[Sequence[str]]) -> np.ndarray:
    """The rank of each misspelling's word among `words`, where only the word is among them."""
    rows = {word: row for row, word in enumerate(words)}
    pairs = [(typo, word) for typo, word in pairs if word in rows and typo not in rows]
    table, ranks = unit(embed(words)), []
    for first in range(0, len(pairs), 512):
        typos, meant = zip(*pairs[first : first + 512], strict=True)
        cosines = embed(list(typos)) @ table.T
        own = cosines[np.arange(len(typos)), [rows[word] for word in meant]]
        ranks.append(np.sum(cosines >= own[:, None], axis=1))
    return np.concatenate(ranks)
