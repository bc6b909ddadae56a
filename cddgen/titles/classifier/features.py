"""The rows of the classifier's table: one for each known term, bigram and character n-gram."""

import itertools
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.records.sets import Sets
from cddgen.titles.parsing import ParsedTitle
from cddgen.words.ngrams import Hashes, ngram_ids
from cddgen.words.tables import row_sums, unit


def bigrams(terms: Sequence[str]) -> list[str]:
    """Each pair of neighbours. The last term, which is usually the head, pairs with nothing."""
    return [f"{first} {second}" for first, second in itertools.pairwise([*terms, ""])]


def concatenated(parts: Sequence[Sets], width: int) -> Sets:
    """Joins bags of the same rows, keeping repeats."""
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    ids = np.concatenate([part.ids for part in parts])[order]
    return Sets.from_sizes(ids, np.sum([part.sizes for part in parts], axis=0), width)


class Features:
    """`strings` are the terms, commonest first, then the bigrams. The n-grams' rows follow."""

    def __init__(self, config: ConfigDict, strings: list[str], hashes: Hashes) -> None:
        self.config, self.strings, self.hashes = config, strings, hashes
        self.rows = {string: row for row, string in enumerate(strings)}

    def __len__(self) -> int:
        return len(self.strings) + len(self.hashes)

    @property
    def gains(self) -> Float[np.ndarray, " features"]:
        """The weight of each feature in a sum, while it is trained."""
        sizes = len(self.strings), len(self.hashes)
        return np.repeat(np.array([self.config.word_gain, 1], np.float32), sizes)

    def known_share(self, terms: Sequence[str]) -> float:
        """The share of the characters that are in known terms."""
        known = "".join(filter(self.rows.__contains__, terms))
        return len(known) / max(len("".join(terms)), 1)

    def of_strings(self, bags: Sequence[Sequence[str]]) -> Sets:
        """The rows of each bag's known strings."""
        strings = itertools.chain.from_iterable(bags)
        ids = np.fromiter(map(self.rows.get, strings, itertools.repeat(-1)), np.int32)
        return Sets.from_sizes(ids, np.fromiter(map(len, bags), int), len(self)).keep(ids >= 0)

    def of_terms(self, terms: Sequence[str]) -> Sets:
        """Each term's own row, if it has one, and the rows of its character n-grams."""
        ngrams = ngram_ids(terms, self.config.ngram_lengths, self.hashes)
        ngram_rows = Sets(ngrams.ids + len(self.strings), ngrams.offsets, len(self))
        return concatenated([self.of_strings([[term] for term in terms]), ngram_rows], len(self))

    def embed(
        self, table: dict, titles: Sequence[ParsedTitle], qualifier_weight: float
    ) -> Float[np.ndarray, "titles dimensions"]:
        """Unit vectors. Each distinct term is summed once."""
        parts = [part for title in titles for part in (title.main, title.qualifiers)]
        bags, distinct_terms = Sets.numbering(parts)
        term_vectors = row_sums(table, self.of_terms(distinct_terms))
        part_sums = row_sums({"values": term_vectors}, bags)
        mains, qualifiers = part_sums[0::2], part_sums[1::2]
        word_order = row_sums(table, self.of_strings([bigrams(title.main) for title in titles]))
        return unit(mains + word_order + np.float32(qualifier_weight) * qualifiers)
