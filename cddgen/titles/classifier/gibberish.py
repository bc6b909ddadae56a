"""Tells words from keys hit at random, by a Markov chain of letters for each."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import numpy as np
from jaxtyping import Float

SYMBOLS = f" {ascii_lowercase}"
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
VOWELS = " aeiouy"
# So many pairs of letters stand behind the prior, which is that vowels and consonants alternate.
PRIOR_PAIRS = 30
NEIGHBOUR_SHARE = 0.6

type Transitions = Float[np.ndarray, "symbols symbols"]


def normalized(counts: Transitions) -> Transitions:
    return counts / counts.sum(axis=1, keepdims=True)


def pairs_of(words: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each symbol and the next. Any character but a letter counts as a space."""
    codes = np.frombuffer(f" {' '.join(words)} ".encode("ascii", "replace"), np.uint8)
    symbols = np.where(codes > ord("z"), 0, codes.astype(int) - ord("a") + 1).clip(min=0)
    return symbols[:-1], symbols[1:]


def letter_chain(words: Iterable[str]) -> Transitions:
    """The log probability of each symbol after each other, in these words."""
    is_vowel = np.array([symbol in VOWELS for symbol in SYMBOLS])
    prior = np.where(is_vowel[:, None] != is_vowel[None], 1, 0.2)
    counts = PRIOR_PAIRS * normalized(prior)
    np.add.at(counts, pairs_of(words), 1)
    return np.log(normalized(counts))


def typing_chains() -> list[Transitions]:
    """One hand hits any keys, and the other mostly repeats a key or runs along its row."""
    anywhere = normalized(np.ones((len(SYMBOLS), len(SYMBOLS))))
    near = np.eye(len(SYMBOLS))
    near[0] = 1
    for row in KEYBOARD:
        keys = [SYMBOLS.index(key) for key in row]
        near[keys[:-1], keys[1:]] = near[keys[1:], keys[:-1]] = 1
    along = NEIGHBOUR_SHARE * normalized(near) + (1 - NEIGHBOUR_SHARE) * anywhere
    return [np.log(anywhere), np.log(along)]


TYPING_CHAINS = typing_chains()


def gibberish_log_odds(words: Sequence[str], chain: Transitions) -> float:
    pairs = pairs_of(words)
    return float(max(typing[pairs].sum() for typing in TYPING_CHAINS) - chain[pairs].sum())
