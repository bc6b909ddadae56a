"""Trains a model of words on descriptions with their titles inserted, and keeps its network."""

import numpy as np
from ml_collections import ConfigDict

from cddgen import words
from cddgen.errors import UserError
from cddgen.text.tokens import spelling
from cddgen.titles.mimicking.ranker import character_network, title_vectors
from cddgen.titles.model import Model
from cddgen.titles.postings import Postings
from cddgen.titles.presets import NEAREST_CATEGORY
from cddgen.titles.taxonomy.taxonomy import Occupations
from cddgen.training.trainer import Trainer
from cddgen.words.corpus import LINE_END, Corpus
from cddgen.words.training import trainer_for

POSTINGS_AT_ONCE = 1024


def with_titles_inserted(postings: Postings, seed: int, copies: int) -> Corpus:
    """Each title is one word, put at `copies` random places in its description."""
    if not any(map(str.strip, postings.descriptions)):
        raise UserError("This preset learns from descriptions, and the postings have none.")
    corpus, rng = Corpus(), np.random.default_rng(seed)
    for first in range(0, len(postings.titles), POSTINGS_AT_ONCE):
        part = slice(first, first + POSTINGS_AT_ONCE)
        lines = (text.replace("\n", " ") + "\n" for text in postings.descriptions[part])
        ids = corpus.encode("".join(lines))
        ends = np.flatnonzero(ids == LINE_END)
        starts = np.concatenate([[0], ends[:-1] + 1])
        positions = rng.integers(starts, ends + 1, size=(copies, len(ends)))
        titles = [spelling(title) for title in postings.titles[part]]
        has_title = np.array([bool(title) for title in titles])
        title_ids = np.tile(corpus.ids_of([title for title in titles if title]), copies)
        corpus.append(np.insert(ids, positions[:, has_title].ravel(), title_ids))
    return corpus


def mimicking_trainer(config: ConfigDict, corpus: Corpus) -> Trainer[words.Model]:
    """It gets only the fields of words, so the run is one that `words train` could have made."""
    fields = {name: value for name, value in config.items() if name not in NEAREST_CATEGORY}
    return trainer_for(ConfigDict(fields).lock(), corpus)


def nearest_category_model(
    config: ConfigDict, word_model: words.Model, occupations: Occupations
) -> Model:
    """The table of word vectors is discarded, as in the paper."""
    network = word_model.character_arrays
    assert network is not None  # Each of these presets has one.
    categories = title_vectors(character_network(config, network), occupations.names)
    return Model(config, occupations, {"guesser": network, "categories": categories})
