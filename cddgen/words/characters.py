"""Words as rows of character ids, in a few fixed widths."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from cddgen.records.sets import Sets

PAD, UNSEEN, FIRST_LETTER = 0, 1, 2
START, END = "<", ">"
WIDTHS = (9, 13, 24, 66)
LONGEST = WIDTHS[-1] - len(START + END)
CODE_POINTS = 2**21


class Bucket(NamedTuple):
    """The words of one width: their places among all the words, and their padded ids."""

    members: Int[np.ndarray, " members"]
    ids: Int[np.ndarray, "members width"]


def code_points(words: Sequence[str]) -> Sets:
    """Each word's first LONGEST characters, between START and END."""
    marked = [START + word[:LONGEST] + END for word in words]
    points = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), "<i4")
    lengths = np.fromiter(map(len, marked), int, len(marked))
    return Sets.from_sizes(points, lengths, CODE_POINTS)


def alphabet_of(words: Sequence[str]) -> Int[np.ndarray, " letters"]:
    """A character that occurs once stays out, so that UNSEEN is trained too."""
    points, counts = np.unique(code_points(words).ids, return_counts=True)
    return points[(counts > 1) | np.isin(points, [ord(START), ord(END)])]


def buckets(words: Sequence[str], alphabet: Int[np.ndarray, " letters"]) -> Iterator[Bucket]:
    """A bucket for each width in use, from the narrowest."""
    points = code_points(words)
    bucket_of_word = np.searchsorted(WIDTHS, points.sizes)
    for number in np.unique(bucket_of_word):
        members = np.flatnonzero(bucket_of_word == number)
        own = points.take(members)
        places = np.searchsorted(alphabet, own.ids).clip(max=len(alphabet) - 1)
        is_known = alphabet[places] == own.ids
        ids = np.full((len(members), WIDTHS[number]), PAD, np.int32)
        ids[own.rows, own.places] = np.where(is_known, places + FIRST_LETTER, UNSEEN)
        yield Bucket(members, ids)
