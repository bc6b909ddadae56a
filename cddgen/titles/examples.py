"""The default's training examples: a taxonomy's names and sentences, with noise added."""

import collections
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Array, Int
from ml_collections import ConfigDict

from cddgen.records.sets import Sets
from cddgen.text.misspelling import mistyped
from cddgen.titles.features import Features, side_by_side
from cddgen.titles.taxonomy import Taxonomy
from cddgen.titles.wording import Wording, pairings, read_title, terms
from cddgen.training.batches import Packed, batch_capacity, pack, shuffled_rows
from cddgen.words.ngrams import commonest

NAME_KINDS = ("main", "common", "other", "correction")
CORRECTION_REPEATS = 10
MOST_NGRAMS = 200_000
SENTENCE_TERMS = 5  # A sentence is cut down to about the length of a title.
TYPOS_OF_A_TERM = 3


class Batch(NamedTuple):
    features: Packed
    terms: Packed
    codes: Int[Array | np.ndarray, "*steps batch"]


def repeats_of(config: ConfigDict) -> dict[str, int]:
    kinds = ("main", "common", "description", "task")
    own = {kind: config[f"{kind}_repeats"] for kind in kinds}
    return own | {"other": 1, "correction": CORRECTION_REPEATS}


class Examples:
    """`other_terms` get a row of the table though no example holds them."""

    def __init__(self, config: ConfigDict, taxonomy: Taxonomy, other_terms: Iterable[str]) -> None:
        self.config, repeats = config, repeats_of(config)
        entries = [entry for entry in taxonomy.entries if repeats[entry.kind]]
        places = {code: place for place, code in enumerate(taxonomy.occupations.codes)}
        self.codes = np.array([places[entry.code] for entry in entries], np.int32)
        self.kinds = np.array([entry.kind for entry in entries])
        self.is_name = np.isin(self.kinds, NAME_KINDS)
        self.wordings = [
            read_title(entry.text) if is_name else Wording([], terms(entry.text))
            for entry, is_name in zip(entries, self.is_name, strict=True)
        ]
        bags = [wording.main + wording.aside for wording in self.wordings]
        pairs = [pairings(wording.main) for wording in self.wordings]
        seen = [
            term for term, _ in collections.Counter(t for bag in bags for t in bag).most_common()
        ]
        self.terms = list(dict.fromkeys([*seen, *other_terms]))
        counts = collections.Counter(pair for own in pairs for pair in own)
        strings = self.terms + sorted(pair for pair, count in counts.items() if count > 1)
        hashes = commonest(seen, config.ngram_lengths, MOST_NGRAMS, 1)
        self.features = Features(strings, hashes, config.ngram_lengths)
        self.bags, self.pairs = self.features.of_strings(bags), self.features.of_strings(pairs)
        self.taught = np.repeat(np.arange(len(entries)), [repeats[e.kind] for e in entries])
        self.forms = self._forms(self.terms)
        typical = self._noisy(np.resize(self.taught[::7], 4096), np.random.default_rng(0))
        self.capacities = [batch_capacity(sets.sizes, config.batch_size) for sets in typical]

    def _forms(self, words: Sequence[str]) -> Sets:
        """The features of every term, and then of every term mistyped, a few times over."""
        rng = np.random.default_rng(self.config.seed)
        wrong = [typo for _ in range(TYPOS_OF_A_TERM) for typo in mistyped(words, 1, rng)]
        return self.features.of_terms([*words, *wrong])

    def _noisy(self, rows: Int[np.ndarray, " rows"], rng: np.random.Generator) -> tuple[Sets, Sets]:
        """Returns each row's features, and its terms, for the word vectors."""
        config, count = self.config, len(self.terms)

        def share(sets: Sets, chance: float | np.ndarray) -> np.ndarray:
            return rng.random(len(sets.ids), np.float32) < chance

        bags = self.bags.take(rows)
        kept = np.where(self.is_name[rows], 1, SENTENCE_TERMS / np.maximum(bags.sizes, 1))
        bags = bags.keep(share(bags, kept[bags.rows]))
        # Any rare word stands for a place or an employer: it should change nothing.
        noisy = rng.random(len(rows)) < config.noise_share
        strays = Sets.from_sizes(rng.integers(count, size=noisy.sum()), noisy, count)
        bags = side_by_side([bags, strays], count)
        wrong = share(bags, config.typo_share)
        forms = self.forms.take(
            bags.ids + wrong * count * rng.integers(1, TYPOS_OF_A_TERM + 1, len(wrong))
        )
        # A hidden term is known by its word vector alone, as the taxonomy's missing terms are.
        shown = ~share(bags, config.hidden_share) | (bags.sizes[bags.rows] == 1)
        spelt = Sets(forms.ids, forms.offsets[bags.offsets], forms.width).keep(
            shown[forms.rows] & ~share(forms, config.dropout)
        )
        pairs = self.pairs.take(rows)
        pairs = pairs.keep(~share(pairs, config.dropout))
        return side_by_side([spelt, pairs], spelt.width), bags.keep(~wrong)

    def batches(self, steps: int, chunk: int) -> Batch:
        config, size = self.config, self.config.batch_size
        rows = self.taught[shuffled_rows(config.seed, len(self.taught), size)(chunk * steps, steps)]
        parts = self._noisy(rows.ravel(), np.random.default_rng([config.seed, chunk, 1]))
        features, words = (
            pack(s, size, capacity) for s, capacity in zip(parts, self.capacities, strict=True)
        )
        return Batch(features, words, self.codes[rows])
