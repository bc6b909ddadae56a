"""The rows of the default's table: one for each known term, pairing and character n-gram."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence

import numpy as np

from cddgen.data.sets import Sets
from cddgen.titles.wording import Wording, pairings
from cddgen.words.ngrams import Hashes, ngram_ids
from cddgen.words.tables import Vectors, row_sums, unit


def side_by_side(parts: Sequence[Sets], width: int) -> Sets:
    """Joins bags of the same rows, keeping repeats."""
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    ids = np.concatenate([part.ids for part in parts])[order]
    return Sets.from_sizes(ids, np.sum([part.sizes for part in parts], axis=0), width)


@dataclasses.dataclass(frozen=True)
class Features:
    """`strings` are the terms, then the pairings. The n-grams' rows follow theirs."""

    strings: list[str]
    hashes: Hashes
    ngram_lengths: Sequence[int]

    def __len__(self) -> int:
        return len(self.strings) + len(self.hashes)

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return {string: row for row, string in enumerate(self.strings)}

    def of_strings(self, bags: Sequence[Sequence[str]]) -> Sets:
        rows = self.rows
        known = [[rows[string] for string in bag if string in rows] for bag in bags]
        ids = np.fromiter(itertools.chain(*known), np.int32)
        return Sets.from_sizes(ids, np.array(list(map(len, known)), int), len(self))

    def of_terms(self, terms: Sequence[str]) -> Sets:
        ngrams = ngram_ids(terms, self.ngram_lengths, self.hashes)
        shifted = Sets(ngrams.ids + len(self.strings), ngrams.offsets, len(self))
        return side_by_side([self.of_strings([[term] for term in terms]), shifted], len(self))

    def embed(self, table: dict, titles: Sequence[Wording], aside_weight: float) -> Vectors:
        """Unit vectors. Each distinct term is summed once."""
        bags, distinct = Sets.numbering([part for title in titles for part in title])
        sums = row_sums({"values": row_sums(table, self.of_terms(distinct))}, bags)
        ordered = row_sums(table, self.of_strings([pairings(title.main) for title in titles]))
        return unit(sums[::2] + ordered + np.float32(aside_weight) * sums[1::2])
