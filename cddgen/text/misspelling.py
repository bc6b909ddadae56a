"""Made-up typing mistakes, for training."""

from collections.abc import Sequence

import numpy as np

SHORTEST = 4  # A slip in a shorter word makes another word.


def mistyped(words: Sequence[str], share: float, rng: np.random.Generator) -> list[str]:
    """Gives that share of the words one slip: a letter lost, added, changed, doubled or swapped."""
    letters, changed = "".join(words), list(words)
    chosen = np.flatnonzero(rng.random(len(words)) < share).tolist()
    for n, (kind, place, other) in zip(chosen, rng.random((len(chosen), 3)).tolist(), strict=True):
        word = words[n]
        if len(word) >= SHORTEST:
            at, letter = 1 + int(place * (len(word) - 1)), letters[int(other * len(letters))]
            here, after = word[at], word[at + 1 : at + 2]
            slips = after, letter + here + after, letter + after, 2 * here + after, after + here
            changed[n] = word[:at] + slips[int(kind * len(slips))] + word[at + 2 :]
    return changed
