"""Adds a teacher to a trained classifier."""

import dataclasses
import hashlib
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict
from scipy.linalg import eigh
from sklearn.linear_model import LogisticRegression

from cddgen.records.sets import Sets
from cddgen.text.encoder.model import Encoder
from cddgen.titles.classifier.augmentation import SAMPLE_STRIDE, SAMPLED_ROWS, at_random
from cddgen.titles.classifier.examples import Examples, examples_of
from cddgen.titles.classifier.features import Features, bigrams, concatenated
from cddgen.titles.classifier.ranker import ClassifierRanker, needs_encoder
from cddgen.titles.classifier.steps import ADAGRAD_EPSILON, ADAM
from cddgen.titles.classifier.training import name_arrays, sampled_titles, with_postings_prior
from cddgen.titles.classifier.vocabulary import job_examples
from cddgen.titles.model import Model
from cddgen.titles.parsing import ParsedTitle, TitleParser
from cddgen.titles.presets import PRESETS
from cddgen.titles.ranking import NO_CODE
from cddgen.titles.taxonomy.taxonomy import Taxonomy
from cddgen.titles.teacher import steps
from cddgen.titles.teacher.answering import encoder_text
from cddgen.training.batches import batch_capacity, chunking, pack, shuffled_rows
from cddgen.training.phase import Phase
from cddgen.training.run_record import digest_of
from cddgen.training.trainer import Trainer
from cddgen.words.tables import compressed, rows_of, unit

type Vectors = Float[np.ndarray, "_texts _dimensions"]


class Texts(NamedTuple):
    """The taxonomy's names, then the unlabelled texts, whose class is NO_CODE."""

    texts: list[str]
    parsed: list[ParsedTitle]
    classes: Int[np.ndarray, " texts"]
    epoch: Int[np.ndarray, " epoch"]


def texts_to_learn(examples: Examples, ranker: ClassifierRanker, posted: Sequence[str]) -> Texts:
    """The unlabelled ones are the posted titles, and each term that no name or title holds."""
    named = np.flatnonzero(examples.is_name)
    parsed = [examples.parsed[n] for n in named] + [own.parsed for own in ranker.read(posted)]
    held = {term for title in parsed for term in title.terms}
    lone = [term for term in ranker.features.strings if " " not in term and term not in held]
    repeats = np.bincount(examples.epoch)[named]
    unlabelled = len(posted) + len(lone)
    return Texts(
        texts=[*(examples.texts[n] for n in named), *posted, *lone],
        parsed=parsed + [ParsedTitle([term], []) for term in lone],
        classes=np.pad(examples.classes[named], (0, unlabelled), constant_values=NO_CODE),
        epoch=np.repeat(
            np.arange(len(named) + unlabelled), np.pad(repeats, (0, unlabelled), constant_values=1)
        ),
    )


def class_means(vectors: Vectors, classes: Int[np.ndarray, " texts"]) -> Vectors:
    sums = np.zeros((classes.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, classes, vectors)
    return sums / np.bincount(classes).astype(np.float32)[:, None]


def discriminant_layer(
    config: ConfigDict, vectors: Vectors, classes: Int[np.ndarray, " texts"]
) -> dict:
    """Fisher's discriminants: the directions in which occupations differ more than their names."""
    centre, means = vectors.mean(axis=0), class_means(vectors, classes)
    spread, within = vectors - centre, vectors - means[classes]
    total, identity = spread.T @ spread, np.eye(len(centre), dtype=np.float32)
    ridge = config.tuning_ridge * np.trace(total) / len(centre) * identity
    _, directions = eigh(total, within.T @ within + ridge)
    weights = directions[:, ::-1][:, : config.teacher_dimensions].astype(np.float32)
    return {"weights": weights, "biases": -centre @ weights}


def non_job_layer(config: ConfigDict, names: Vectors, jobs: Vectors, non_jobs: Vectors) -> dict:
    """A logistic regression, in which each of the three kinds of example weighs the same."""
    if not len(non_jobs):
        return {"weights": np.zeros((names.shape[1], 1), np.float32), "biases": np.zeros(1)}
    sizes = np.array([len(names), len(jobs), len(non_jobs)])
    weights = np.repeat(len(non_jobs) / np.maximum(sizes, 1), sizes)
    regression = LogisticRegression(alpha=config.non_job_penalty, solver="newton-cg")
    regression.fit(np.vstack([names, jobs, non_jobs]), np.repeat([0, 0, 1], sizes), weights)
    return {"weights": regression.coef_.T.astype(np.float32), "biases": regression.intercept_}


def feature_bags(features: Features, titles: Sequence[ParsedTitle]) -> Sets:
    terms, distinct = Sets.numbering([title.terms for title in titles])
    by_term = features.of_terms(distinct).take(terms.ids)
    by_title = Sets(by_term.ids, by_term.offsets[terms.offsets], by_term.width)
    pairs = features.of_strings([bigrams(title.main) for title in titles])
    return concatenated([by_title, pairs], len(features))


def teaching_phase(config: ConfigDict, texts: Texts, vectors: Vectors, features: Features) -> Phase:
    size, bags = config.batch_size, feature_bags(features, texts.parsed)
    wanted_steps = math.ceil(config.teacher_epochs * len(texts.epoch) / size)
    chunks, chunk_steps = chunking(max(wanted_steps, config.min_steps), config.chunk_steps)
    capacity = batch_capacity(
        bags.sizes[np.resize(texts.epoch[::SAMPLE_STRIDE], SAMPLED_ROWS)], size
    )
    order = shuffled_rows(config.seed, len(texts.epoch), size)

    def batches(chunk: int) -> steps.Batch:
        rows = texts.epoch[order(chunk * chunk_steps, chunk_steps)]
        chosen, rng = bags.take(rows.ravel()), np.random.default_rng([config.seed, chunk])
        kept = chosen.keep(~at_random(chosen, config.mimicking_dropout, rng))
        return steps.Batch(pack(kept, size, capacity), vectors[rows], texts.classes[rows])

    step = steps.make_step(config, jnp.asarray(features.gains), chunks * chunk_steps)
    return Phase(name="teacher", step=step, batches=batches, chunks=chunks, chunk_steps=chunk_steps)


def teacher_trainer(
    model: Model,
    encoder: Encoder,
    taxonomy: Taxonomy,
    parser: TitleParser,
    posted_titles: Sequence[str] = (),
    corrected_non_jobs: Sequence[str] = (),
    *,
    progress: bool = False,
) -> Trainer[Model]:
    """The arguments are those that `model` was trained with. The encoder reads each text once."""
    config, ranker = model.config, model.ranker
    assert isinstance(ranker, ClassifierRanker)
    examples, features = examples_of(config, taxonomy, parser, ()), ranker.features
    posted = sampled_titles(config, posted_titles)
    texts = texts_to_learn(examples, ranker, posted)
    _, jobs, non_jobs = job_examples(config, taxonomy, parser, corrected_non_jobs)
    rows, distinct = Sets.numbering(
        [[encoder_text(text) for text in texts.texts + jobs + non_jobs]]
    )
    embedded = encoder.embed(distinct, progress=progress)[rows.ids]
    pooled, *listed = np.split(embedded, np.cumsum([len(texts.texts), len(jobs)]))
    names = int(examples.is_name.sum())
    first_layer = discriminant_layer(config, pooled[:names], texts.classes[:names])
    vectors = unit(pooled @ first_layer["weights"] + first_layer["biases"])
    non_job = non_job_layer(config, pooled[:names], *listed)

    def start() -> steps.State:
        rng, dimensions = np.random.default_rng(config.seed), vectors.shape[1]
        head = {
            "layer": np.eye(dimensions, dtype=np.float32),
            "classes": unit(class_means(vectors[:names], texts.classes[:names])),
        }
        table = (
            rng.standard_normal((len(features), dimensions), np.float32) * config.mimicking_scale
        )
        squares = np.full(len(features), ADAGRAD_EPSILON, np.float32)
        return steps.State(table=table, squares=squares, head=head, optimizer=ADAM.init(head))

    def export(state: steps.State) -> Model:
        layer, own = np.asarray(state.head["layer"]), model.arrays
        tuned = name_arrays(examples, unit(vectors[:names] @ layer))
        both_names = np.hstack([rows_of(arrays["names"], slice(None)) for arrays in (own, tuned)])
        teacher = {
            "table": compressed((np.asarray(state.table) * features.gains[:, None]) @ layer),
            "tuned": {name: array @ layer for name, array in first_layer.items()},
            "non_job": non_job,
        }
        # The classifier's vectors and the teacher's stand side by side, and are scored as one.
        joined = {
            "classes": np.hstack([own["classes"], unit(np.asarray(state.head["classes"]))]),
            "mains": np.hstack([own["mains"], tuned["mains"]]),
            "names": compressed(both_names),
            "priors": own["priors"] | {"postings": np.zeros_like(own["priors"]["postings"])},
            "teacher": teacher,
        }
        taught = dataclasses.replace(model, arrays=own | joined, encoder=encoder)
        # Coding these needs no encoder, which would read them a second time.
        known = (not needs_encoder(config, own) for own in ranker.read(posted))
        return with_postings_prior(taught, list(itertools.compress(posted, known)))

    weights = hashlib.sha256(encoder.arrays["network"]["layers"]["output"]["weight"].tobytes())
    return Trainer(
        presets=PRESETS,
        config=config,
        data_digest=digest_of(texts.classes, names=[distinct, weights.hexdigest()]),
        phases=[teaching_phase(config, texts, vectors, features)],
        start=start,
        export=export,
    )
