"""The teacher's vector of a title: from the table that mimics it, or from the encoder itself."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from rapidfuzz import fuzz

from cddgen.text.encoder.model import Encoder
from cddgen.titles.parsing import title_text
from cddgen.words.tables import unit

TWIN_LIKENESS = 70  # Of 100.


def without_second_gender(text: str) -> str:
    """Of "meeresbiologe/meeresbiologin", the first says all, and the encoder reads it better."""
    first, slash, rest = (part.strip() for part in text.partition("/"))
    length, others = len(first.split()), rest.split()
    if slash and fuzz.ratio(first, " ".join(others[:length])) >= TWIN_LIKENESS:
        return " ".join([first, *others[length:]])
    return text


def encoder_text(title: str) -> str:
    """In lower case, which a cased encoder reads far better than capitals."""
    return without_second_gender(" ".join(title_text(title).split()))


def affine(
    vectors: Float[np.ndarray, "rows inputs"], layer: dict
) -> Float[np.ndarray, "rows outputs"]:
    """Unlike a matrix product, this gives a row the same result in any batch."""
    return np.einsum("ri,io->ro", vectors, layer["weights"]) + layer["biases"]


class Opinion(NamedTuple):
    vectors: Float[np.ndarray, "titles dimensions"]
    non_job_log_odds: Float[np.ndarray, " titles"]


class Teacher(NamedTuple):
    """`arrays` has the mimicking `table`, and two layers on the encoder: `tuned` and `non_job`."""

    encoder: Encoder
    arrays: dict

    def read(self, titles: Sequence[str]) -> Opinion:
        pooled = self.encoder.embed(list(map(encoder_text, titles)))
        return Opinion(
            vectors=unit(affine(pooled, self.arrays["tuned"])),
            non_job_log_odds=affine(pooled, self.arrays["non_job"])[:, 0],
        )
