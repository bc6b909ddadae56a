"""Fixed word vectors, by which the classifier places terms that the taxonomy lacks."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen import words
from cddgen.settings import FORMAT_VERSION
from cddgen.titles.parsing import TitleParser
from cddgen.titles.postings import Postings
from cddgen.titles.presets import POSTINGS_WORDS, is_version_2
from cddgen.training.trainer import Trainer
from cddgen.words.corpus import read_corpus
from cddgen.words.presets import PRESETS as WORD_PRESETS
from cddgen.words.tables import unit
from cddgen.words.training import trainer_for

log = logging.getLogger("cddgen")


def word_vector_trainer(config: ConfigDict, postings: Postings) -> Trainer[words.Model] | None:
    """Trains a model of words on the postings, if the config wants one and there is enough text."""
    characters = sum(map(len, postings.descriptions))
    if not (config.word_vectors and characters):
        return None
    if characters < config.vector_min_characters:
        log.info("The descriptions are too short to learn word vectors, so only the titles count.")
        return None
    changes = {name: config[f"vector_{name}"] for name in POSTINGS_WORDS}
    # Runs of versions 1 and 2 began with the words' default as it was in version 1.
    version = 1 if is_version_2(config) else FORMAT_VERSION
    word_config = WORD_PRESETS.config("default", changes, config.seed, version)
    lines = (
        " ".join(title.splitlines() + description.splitlines())
        for title, description in zip(postings.titles, postings.descriptions, strict=True)
    )
    return trainer_for(word_config, read_corpus(lines))


def words_by_term(vocabulary: Sequence[str], parser: TitleParser) -> dict[str, str]:
    """The first word of the vocabulary that gives each term, such as "nurses" for "nurse"."""
    found: dict[str, str] = {}
    for word in filter(str.isalnum, vocabulary):
        terms = parser.word_terms(word)
        if len(terms) == 1:
            found.setdefault(terms[0], word)
    return found


def term_vectors(
    word_model: words.Model | None, terms: Sequence[str], word_of: Mapping[str, str]
) -> Float[np.ndarray, "terms word_dimensions"]:
    """The fixed word vector of each term. Without a model of words they have no dimensions."""
    if word_model is None:
        return np.zeros((len(terms), 0), np.float32)
    vectors = word_model.word_vectors([word_of.get(term, term) for term in terms])
    # An older model's further dimensions only hold the word's spelling.
    return unit(vectors)[:, : word_model.config.dimensions]
