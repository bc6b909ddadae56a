"""The rows of the default's table: one for each known term, pairing and character n-gram."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from string import ascii_lowercase

import numpy as np

from cddgen.records.sets import Sets
from cddgen.titles.wording import Wording, pairings, read_title, singular
from cddgen.words.ngrams import Hashes, ngram_ids
from cddgen.words.tables import Vectors, row_sums, unit

MENDED_LENGTHS = range(5, 31)
REMEMBERED_TERMS = 2**17


def side_by_side(parts: Sequence[Sets], width: int) -> Sets:
    """Joins bags of the same rows, keeping repeats."""
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    ids = np.concatenate([part.ids for part in parts])[order]
    return Sets.from_sizes(ids, np.sum([part.sizes for part in parts], axis=0), width)


@dataclasses.dataclass(frozen=True)
class Features:
    """`strings` are the terms, commonest first, then the pairings. The n-grams' rows follow."""

    strings: list[str]
    hashes: Hashes
    ngram_lengths: Sequence[int]

    def __len__(self) -> int:
        return len(self.strings) + len(self.hashes)

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return {string: row for row, string in enumerate(self.strings)}

    def mended(self, term: str) -> list[str]:
        """The commonest known term that is one slip away, or two known terms run together."""
        rows = self.rows
        if term in rows or len(term) not in MENDED_LENGTHS or not term.isalpha():
            return [term]
        cuts = [(term[:n], term[n:]) for n in range(1, len(term) + 1)]
        near = [a + b[1:] for a, b in cuts] + [a + b[1::-1] + b[2:] for a, b in cuts]
        near += [a + c + rest for a, b in cuts for rest in (b, b[1:]) for c in ascii_lowercase]
        if known := rows.keys() & near:
            return [min(known, key=rows.__getitem__)]
        pairs = ((singular(a), b) for a, b in cuts[2:-3])
        return list(next((pair for pair in pairs if all(part in rows for part in pair)), [term]))

    @functools.cached_property
    def _mended_once(self) -> Callable[[str], list[str]]:
        return functools.lru_cache(REMEMBERED_TERMS)(self.mended)

    def read(self, title: str) -> Wording:
        mended = self._mended_once
        return Wording(
            *([new for old in part for new in mended(old)] for part in read_title(title))
        )

    def known_share(self, title: Wording) -> float:
        """Of the title's characters."""
        terms = title.main + title.aside
        return sum(len(t) for t in terms if t in self.rows) / max(sum(map(len, terms)), 1)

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
