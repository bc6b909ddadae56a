"""Words as rows of character ids, in a few fixed widths."""

from collections.abc import Iterator, Sequence

import numpy as np
from jaxtyping import Int

from cddgen.records.sets import Sets

PAD, UNSEEN, FIRST_LETTER = 0, 1, 2
START, END = "<", ">"  # No word holds either.
WIDTHS = (9, 13, 24, 66)
LONGEST = WIDTHS[-1] - 2


def code_points(words: Sequence[str]) -> Sets:
    """Each word's first LONGEST characters, between START and END."""
    marked = [START + word[:LONGEST] + END for word in words]
    points = np.frombuffer("".join(marked).encode("utf-32-le"), "<i4")
    return Sets.from_sizes(points, np.fromiter(map(len, marked), int, len(marked)), 2**21)


def alphabet_of(words: Sequence[str]) -> Int[np.ndarray, " letters"]:
    """A character that occurs once stays out, so that UNSEEN is trained too."""
    points, counts = np.unique(code_points(words).ids, return_counts=True)
    return points[(counts > 1) | np.isin(points, [ord(START), ord(END)])]


def buckets(
    words: Sequence[str], alphabet: Int[np.ndarray, " letters"]
) -> Iterator[tuple[Int[np.ndarray, " members"], Int[np.ndarray, "members width"]]]:
    """For each width in use: which of the words have it, and their ids."""
    points = code_points(words)
    bucket = np.searchsorted(WIDTHS, points.sizes)
    for number in np.unique(bucket):
        members = np.flatnonzero(bucket == number)
        own = points.take(members)
        places = np.searchsorted(alphabet, own.ids).clip(max=len(alphabet) - 1)
        ids = np.full((len(members), WIDTHS[number]), PAD, np.int32)
        ids[own.rows, own.places] = np.where(
            alphabet[places] == own.ids, places + FIRST_LETTER, UNSEEN
        )
        yield members, ids
