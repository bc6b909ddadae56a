"""Made-up typing mistakes, for training."""

from collections.abc import Sequence

import numpy as np

SHORTEST = 4  # A typo in a shorter word makes another word.


def typos_at(word: str, place: int, letter: str) -> list[str]:
    """The word with a letter lost, added, changed, doubled, and swapped with the next."""
    before, here, after = word[:place], word[place], word[place + 1 :]
    return [
        before + after,
        before + letter + here + after,
        before + letter + after,
        before + here + here + after,
        before + after[:1] + here + after[1:],
    ]


def mistyped(words: Sequence[str], share: float | int, rng: np.random.Generator) -> list[str]:
    """Gives that share of the words one typo each, never in the first letter."""
    letters, changed = "".join(words), list(words)
    chosen = np.flatnonzero(rng.random(len(words)) < share).tolist()
    draws = rng.random((len(chosen), 3)).tolist()
    for n, (kind_draw, place_draw, letter_draw) in zip(chosen, draws, strict=True):
        if len(words[n]) >= SHORTEST:
            place = 1 + int(place_draw * (len(words[n]) - 1))
            typos = typos_at(words[n], place, letters[int(letter_draw * len(letters))])
            changed[n] = typos[int(kind_draw * len(typos))]
    return changed
