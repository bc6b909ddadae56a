"""The classifier's training examples: a taxonomy's names and sentences, as terms and features."""

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from jaxtyping import Bool, Int
from ml_collections import ConfigDict

from cddgen.titles.classifier.features import Features, bigrams
from cddgen.titles.parsing import ParsedTitle, TitleParser
from cddgen.titles.taxonomy.taxonomy import Entry, Taxonomy
from cddgen.words.ngrams import commonest


@dataclasses.dataclass(frozen=True)
class Examples:
    """One for each entry of the taxonomy that is learnt from.

    Attributes:
        classes: The index of each one's occupation.
        epoch: The examples of one epoch, each as often as its kind is repeated.
        terms: The strings of `features` that are not bigrams.
    """

    texts: list[str]
    parsed: list[ParsedTitle]
    classes: Int[np.ndarray, " examples"]
    is_name: Bool[np.ndarray, " examples"]
    is_main_name: Bool[np.ndarray, " examples"]
    epoch: Int[np.ndarray, " epoch"]
    terms: list[str]
    features: Features


def parse_entry(parser: TitleParser, entry: Entry) -> ParsedTitle:
    """A sentence has no main part, and so gives no bigrams."""
    return parser.parse(entry.text) if entry.is_name else ParsedTitle([], parser.terms(entry.text))


def frequent_bigrams(titles: Sequence[ParsedTitle], min_count: int) -> list[str]:
    counts = collections.Counter(bigram for title in titles for bigram in bigrams(title.main))
    return sorted(bigram for bigram, count in counts.items() if count >= min_count)


def stray_lone_terms(
    config: ConfigDict, texts: Sequence[Sequence[str]], classes: Sequence[int]
) -> Bool[np.ndarray, " texts"]:
    """Marks a text of one term that many occupations' longer texts use, but hardly its own's."""
    users = collections.defaultdict[str, list[int]](list)
    for terms, index in zip(texts, classes, strict=True):
        for term in terms if len(terms) > 1 else ():
            users[term].append(index)

    def is_stray(term: str, index: int) -> bool:
        is_shared = len(set(users[term])) >= config.generic_occupations
        return is_shared and users[term].count(index) < config.generic_share * len(users[term])

    pairs = zip(texts, classes, strict=True)
    return np.array([len(terms) == 1 and is_stray(terms[0], index) for terms, index in pairs])


def is_left_out(
    config: ConfigDict,
    entries: Sequence[Entry],
    parsed: Sequence[ParsedTitle],
    index_of: Mapping[str, int],
) -> Bool[np.ndarray, " entries"]:
    """A generic name would teach that "owner" means the one occupation that happens to list it."""
    classes = [index_of[entry.code] for entry in entries]
    is_generic = stray_lone_terms(config, [title.terms for title in parsed], classes)
    return is_generic & np.array([entry.kind in ("common", "other") for entry in entries])


def examples_of(
    config: ConfigDict, taxonomy: Taxonomy, parser: TitleParser, other_terms: Iterable[str]
) -> Examples:
    """`other_terms` get a row of the table though no example holds them."""
    kinds = {entry.kind for entry in taxonomy.entries}
    repeats = {kind: config[f"{kind}_repeats"] for kind in kinds}
    entries = [entry for entry in taxonomy.entries if repeats[entry.kind]]
    parsed = [parse_entry(parser, entry) for entry in entries]

    index_of = taxonomy.occupations.indices()
    kept = ~is_left_out(config, entries, parsed, index_of)
    entries = list(itertools.compress(entries, kept))
    parsed = list(itertools.compress(parsed, kept))

    counts = collections.Counter(term for title in parsed for term in title.terms)
    seen_terms = [term for term, _ in counts.most_common()]
    terms = list(dict.fromkeys([*seen_terms, *other_terms]))
    strings = terms + frequent_bigrams(parsed, config.min_bigram_count)
    hashes = commonest(seen_terms, config.ngram_lengths, config.max_ngrams, 1)
    return Examples(
        texts=[entry.text for entry in entries],
        parsed=parsed,
        classes=np.array([index_of[entry.code] for entry in entries], np.int32),
        is_name=np.array([entry.is_name for entry in entries]),
        is_main_name=np.array([entry.kind == "main" for entry in entries]),
        epoch=np.repeat(np.arange(len(entries)), [repeats[entry.kind] for entry in entries]),
        terms=terms,
        features=Features(config, strings, hashes),
    )
