"""Sets up the classifier's training, and turns a training state into a model."""

import dataclasses
import itertools
import math
from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen import words
from cddgen.titles.classifier import confidence, steps
from cddgen.titles.classifier.augmentation import NoisyBatches
from cddgen.titles.classifier.examples import Examples, examples_of
from cddgen.titles.classifier.gibberish import letter_chain
from cddgen.titles.classifier.vocabulary import Vocabulary, vocabulary_of
from cddgen.titles.classifier.word_vectors import term_vectors, words_by_term
from cddgen.titles.model import Model, lists_of_version_1
from cddgen.titles.parsing import TitleParser, without_accents
from cddgen.titles.presets import PRESETS, is_version_2
from cddgen.titles.ranking import NO_CODE
from cddgen.titles.taxonomy.taxonomy import Taxonomy
from cddgen.training.batches import chunking
from cddgen.training.phase import Phase
from cddgen.training.run_record import digest_of
from cddgen.training.trainer import Trainer
from cddgen.words.tables import compressed, unit


def centred(values: Float[np.ndarray, " occupations"]) -> Float[np.ndarray, " occupations"]:
    return (values - values.mean()).astype(np.float32)


def name_arrays(examples: Examples, vectors: Float[np.ndarray, "names dimensions"]) -> dict:
    """The names' vectors in the order of their occupations, and each occupation's main one."""
    classes, is_main = examples.classes[examples.is_name], examples.is_main_name[examples.is_name]
    # An occupation has a main name in each language.
    mains = np.zeros((classes.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(mains, classes[is_main], vectors[is_main])
    return {"mains": unit(mains), "names": compressed(vectors[np.argsort(classes, kind="stable")])}


def ranking_arrays(examples: Examples, table: dict, classes: np.ndarray) -> dict:
    """What a model ranks with. Each occupation's names are the rows between two offsets."""
    names = list(itertools.compress(examples.parsed, examples.is_name))
    name_counts = np.bincount(examples.classes[examples.is_name])
    return {
        "hashes": examples.features.hashes,
        "table": table,
        "classes": unit(classes),
        **name_arrays(examples, examples.features.embed(table, names, qualifier_weight=1.0)),
        "name_offsets": np.concatenate([[0], name_counts.cumsum()]),
        "priors": {
            "size": -centred(np.log(name_counts)),
            "postings": np.zeros(len(name_counts), np.float32),
        },
    }


def doubting_arrays(vocabulary: Vocabulary) -> dict:
    """What a model needs to withhold a code, and to give its confidence."""
    return {
        "letter_chain": letter_chain(map(without_accents, vocabulary.counts)),
        "confidence": {name: np.array(weight) for name, weight in confidence.WEIGHTS.items()},
    }


def sampled_titles(config: ConfigDict, posted_titles: Sequence[str]) -> list[str]:
    distinct = sorted({title for title in posted_titles if title.strip()})
    return distinct[:: 1 + len(distinct) // config.prior_titles]


def with_postings_prior(model: Model, posted_titles: Sequence[str]) -> Model:
    """Codes the postings' titles, to learn which occupations are common."""
    if not (sample := sampled_titles(model.config, posted_titles)):
        return model
    indices, confidences = model.ranker.rank(sample, model.config.prior_depth)
    coded = indices != NO_CODE
    counts = np.bincount(indices[coded], confidences[coded], len(model.occupations.codes))
    priors = model.arrays["priors"] | {"postings": centred(np.log1p(counts))}
    return dataclasses.replace(model, arrays=model.arrays | {"priors": priors})


def data_digest(
    config: ConfigDict, taxonomy: Taxonomy, parser: TitleParser, word_vectors: np.ndarray
) -> str:
    """The word lists count only where they differ from version 1's, whose runs then resume."""
    texts: list = [
        entry for entry in taxonomy.entries if entry.kind != "software" or config.software_repeats
    ]
    if parser.lists != lists_of_version_1():
        texts.append(parser.lists.lines)
    return digest_of(word_vectors.ravel().view(np.int32), names=texts)


def classifier_trainer(
    config: ConfigDict,
    taxonomy: Taxonomy,
    parser: TitleParser,
    posted_titles: Sequence[str] = (),
    word_model: words.Model | None = None,
    non_jobs: Sequence[str] = (),
) -> Trainer[Model]:
    """One config applied to one taxonomy, with the titles of any postings and any word model.

    `non_jobs` are the user's own examples of what gets no code.
    """
    common_words = word_model.words[: config.vector_words] if word_model else []
    word_of = words_by_term(common_words, parser)
    examples = examples_of(config, taxonomy, parser, other_terms=word_of)
    features = examples.features
    word_vectors = term_vectors(word_model, examples.terms, word_of)
    gains = features.gains

    wanted_steps = math.ceil(config.epochs * len(examples.epoch) / config.batch_size)
    chunks, chunk_steps = chunking(max(wanted_steps, config.min_steps), config.chunk_steps)
    step = steps.make_step(
        config, jnp.asarray(gains), jnp.asarray(word_vectors), chunks * chunk_steps
    )
    batches = NoisyBatches(config, examples)
    phase = Phase(
        name="classifier",
        step=step,
        batches=lambda chunk: batches.chunk(chunk, chunk_steps),
        chunks=chunks,
        chunk_steps=chunk_steps,
    )

    def start() -> steps.State:
        classes = len(taxonomy.occupations.codes)
        return steps.initial_state(config, len(features), classes, word_vectors.shape[1])

    def export(state: steps.State) -> Model:
        # With the gains and the word vectors folded in, a title is a plain sum of rows.
        table = np.asarray(state.table) * gains[:, None]
        table[: len(word_vectors)] += word_vectors @ np.asarray(state.dense["projection"])
        arrays = ranking_arrays(examples, compressed(table), np.asarray(state.dense["classes"]))
        model = Model(config, taxonomy.occupations, arrays, features.strings, parser.lists)
        if not is_version_2(config):
            vocabulary = vocabulary_of(config, taxonomy, parser, posted_titles, non_jobs)
            model = dataclasses.replace(
                model,
                arrays=arrays | doubting_arrays(vocabulary),
                word_lists=parser.parsing_lists,
                vocabulary=vocabulary,
            )
        return with_postings_prior(model, posted_titles)

    return Trainer(
        presets=PRESETS,
        config=config,
        data_digest=data_digest(config, taxonomy, parser, word_vectors),
        phases=[phase],
        start=start,
        export=export,
    )
