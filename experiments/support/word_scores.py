"""How well vectors agree with people's ratings of word pairs, and how they take misspellings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.files.text import read_lines
from cddgen.words.tables import Vectors, unit

TABLE2_SETS = ("rg65", "simlex999", "wordsim353", "rw", "men")
RESAMPLES = 1000
TYPOS_AT_ONCE = 512
Embed = Callable[[list[str]], Vectors]
# A figure over every pair, followed by the same figure over each bootstrap resample.
Bootstrapped = Float[np.ndarray, " one_plus_resamples"]
Correlations = dict[str, Bootstrapped]


class Rated(NamedTuple):
    first: list[str]
    second: list[str]
    ratings: Float[np.ndarray, " pairs"]


def read_rated(path: Path) -> Rated:
    """Each line has two words and a rating. An underscore stands for a space."""
    rows = [line.lower().split() for line in read_lines(path) if line.strip()]
    try:
        first, second, ratings = zip(*rows, strict=True)
        return Rated(
            first=[word.replace("_", " ") for word in first],
            second=[word.replace("_", " ") for word in second],
            ratings=np.array(ratings, float),
        )
    except ValueError:
        raise UserError(f"Each line of {path} should hold two words and a number.") from None


def read_rated_sets(folder: Path) -> dict[str, Rated]:
    return {path.stem: read_rated(path) for path in sorted(folder.iterdir())}


def pearson(a: Float[np.ndarray, "*rows n"], b: Float[np.ndarray, "*rows n"]) -> np.ndarray:
    a, b = a - a.mean(-1, keepdims=True), b - b.mean(-1, keepdims=True)
    return (a * b).sum(-1) / np.maximum(np.sqrt((a * a).sum(-1) * (b * b).sum(-1)), 1e-30)


def correlations(embed: Embed, rated: Rated) -> Bootstrapped:
    """Pearson's, between cosines and ratings. All models get the same resamples."""
    cosines = np.sum(unit(embed(rated.first)) * unit(embed(rated.second)), axis=1, dtype=float)
    count = len(cosines)
    picks = np.random.default_rng(count).integers(count, size=(1 + RESAMPLES, count))
    picks[0] = np.arange(count)
    return pearson(cosines[picks], rated.ratings[picks])


def correlations_by_set(embed: Embed, sets: dict[str, Rated]) -> Correlations:
    """Adds the mean of Table 2's five sets, or of all the sets if those are not there."""
    by_set = {name: correlations(embed, rated) for name, rated in sets.items()}
    averaged = TABLE2_SETS if set(TABLE2_SETS) <= set(sets) else sets
    return by_set | {"mean": np.mean([by_set[name] for name in averaged], axis=0)}


def margin(values: Bootstrapped) -> float:
    """Half the width of the 95% interval."""
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return float(high - low) / 2


def with_intervals(by_set: Correlations) -> dict[str, float]:
    """Each figure, and the ends of its 95% interval."""
    figures: dict[str, float] = {}
    for name, values in by_set.items():
        low, high = np.quantile(values[1:], [0.025, 0.975])
        figures |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
    return {name: round(float(value), 4) for name, value in figures.items()}


def typo_ranks(
    embed: Embed, words: list[str], pairs: Sequence[Sequence[str]]
) -> Int[np.ndarray, " counted"]:
    """The rank of each misspelling's word among `words`, where only the word is among them."""
    rows = {word: row for row, word in enumerate(words)}
    pairs = [(typo, word) for typo, word in pairs if word in rows and typo not in rows]
    table, ranks = unit(embed(words)), []
    for first in range(0, len(pairs), TYPOS_AT_ONCE):
        typos, meant = zip(*pairs[first : first + TYPOS_AT_ONCE], strict=True)
        cosines = embed(list(typos)) @ table.T
        of_meant = cosines[np.arange(len(typos)), [rows[word] for word in meant]]
        ranks.append(np.sum(cosines >= of_meant[:, None], axis=1))
    return np.concatenate(ranks)
