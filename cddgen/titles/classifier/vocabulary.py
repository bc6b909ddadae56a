"""What a classifier knows of words, apart from their vectors. A model stores it as JSON."""

import collections
import dataclasses
from collections.abc import Iterable, Sequence

from ml_collections import ConfigDict

from cddgen.text.tokens import spelling, tokenize
from cddgen.titles.classifier.asides import Asides
from cddgen.titles.classifier.non_jobs import filled_in, fit_weights, non_job_log_odds, words_of
from cddgen.titles.parsing import TitleParser, without_accents
from cddgen.titles.taxonomy.taxonomy import Taxonomy

# A listed word, such as "senior" or "Leeds", is meant by a typo as often as a word with this count.
LISTED_COUNT, ASIDE_COUNT = 100, 1
# Postings have typos of their own, so their rarest words are not taken as known.
FEWEST_POSTED = 3


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    """The words of a taxonomy, its postings and the word lists.

    Attributes:
        counts: How often each word is used, which says what a typo meant.
        own_words: Those of another language, to which no rule of English applies.
        asides: The places and other phrases that are dropped from a title.
        non_job_weights: Those of the logistic regression that finds what is no job.
        sure_jobs: The names that are jobs, whatever that regression says.
        generic_terms: Those that name no line of work, such as "owner".
        foreign_words: Those of the taxonomy that show a title not to be English.
    """

    counts: dict[str, int]
    own_words: list[str]
    asides: list[str]
    non_job_weights: dict[str, float]
    generic_terms: list[str]
    sure_jobs: list[str]
    foreign_words: list[str]


def unused_asides(parser: TitleParser, names: Iterable[str]) -> list[str]:
    """A turkey farmer and a china painter keep their words."""
    listed = parser.lists.entries("title_places") | parser.lists.entries("title_asides")
    asides = Asides(without_accents(spelling(phrase)) for phrase in listed)
    used = {phrase for name in names for phrase in asides.found_in(tokenize(name))}
    return sorted(asides.phrases - used - {""})


def generic_terms(taxonomy: Taxonomy, parser: TitleParser) -> list[str]:
    """Where an occupation is called just "Manager", that word names it."""
    listed = set(parser.terms(" ".join(parser.lists.entries("title_generic"))))
    mains = (parser.terms(entry.text) for entry in taxonomy.entries if entry.kind == "main")
    return sorted(listed - {terms[0] for terms in mains if len(terms) == 1})


def word_counts(texts: Iterable[str]) -> collections.Counter[str]:
    return collections.Counter(word for text in texts for word in tokenize(text))


def job_examples(
    config: ConfigDict, taxonomy: Taxonomy, parser: TitleParser, corrected_non_jobs: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """The taxonomy's names, the listed jobs, and the non-jobs.

    A user's own taxonomy may have a code for students, and then it wins.
    """
    entries = [entry for entry in taxonomy.entries if entry.is_name]
    is_own = taxonomy.occupations.scheme == "own"
    sure = {spelling(own.text) for own in entries if is_own or own.kind in ("main", "correction")}
    listed = sorted(parser.lists.entries("title_non_jobs"))
    non_jobs = [text for text in listed if "*" in text or spelling(text) not in sure]
    non_jobs += list(corrected_non_jobs) * config.correction_repeats
    refused = {spelling(text) for text in non_jobs}
    names = [entry.text for entry in entries if spelling(entry.text) not in refused]
    listed_jobs = sorted(parser.lists.entries("title_jobs") - refused)
    plain_names = [job for job in listed_jobs if job.isalpha() and job.isascii()] or names
    return (
        names,
        filled_in(listed_jobs, plain_names, config),
        filled_in(non_jobs, plain_names, config),
    )


def vocabulary_of(
    config: ConfigDict,
    taxonomy: Taxonomy,
    parser: TitleParser,
    posted_titles: Sequence[str],
    corrected_non_jobs: Sequence[str],
) -> Vocabulary:
    names = [entry.text for entry in taxonomy.entries if entry.is_name]
    asides = unused_asides(parser, names)
    job_names, listed_jobs, non_jobs = job_examples(config, taxonomy, parser, corrected_non_jobs)
    jobs = job_names + config.listed_job_repeats * listed_jobs

    counts = word_counts(names) + word_counts(non_jobs)
    # A sentence's word is known, but a title seldom means it.
    sentences = (entry.text for entry in taxonomy.entries if not entry.is_name)
    counts.update(word_counts([*sentences, *parser.lists.entries("title_jobs")]).keys())
    posted = word_counts(set(posted_titles))
    counts.update({word: count for word, count in posted.items() if count >= FEWEST_POSTED})
    counts.update(dict.fromkeys(word_counts(asides), ASIDE_COUNT))
    counts.update(dict.fromkeys(parser.listed_words, LISTED_COUNT))
    weights = fit_weights(config, jobs, non_jobs)
    mistaken = (words for words in map(words_of, set(jobs)) if non_job_log_odds(weights, words) > 0)
    return Vocabulary(
        counts=dict(sorted(counts.items())),
        own_words=sorted(parser.own_words),
        asides=asides,
        non_job_weights=weights,
        sure_jobs=sorted(set(map(" ".join, mistaken))),
        generic_terms=generic_terms(taxonomy, parser),
        foreign_words=sorted(taxonomy.foreign_words),
    )
