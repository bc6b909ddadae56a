"""From a corpus, a file of vectors, or both, to a model."""

import dataclasses
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath, source_digests
from cddgen.settings import override
from cddgen.training import devices, store
from cddgen.training.run_record import digest_of, run_version
from cddgen.training.trainer import Trainer
from cddgen.words import vocabulary
from cddgen.words.corpus import LINE_END, Corpus, Text, read_corpus
from cddgen.words.given_vectors import read_given_vectors
from cddgen.words.iteration import Iteration, State
from cddgen.words.model import Model
from cddgen.words.presets import PRESETS

log = logging.getLogger("cddgen")


def train(
    corpus: Text | None = None,
    *,
    vectors: StrPath | None = None,
    preset: str = "default",
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: StrPath | None = None,
    workdir: StrPath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    encoding: str | None = None,
    pretokenized: bool = False,
) -> Model:
    """Learns a vector for any string.

    Args:
        corpus: A text file, or lines of text.
        vectors: A word2vec file to start from. It sets the number of dimensions.
        preset: `default`, `skipgram`, `mimick`, `mimick_im`, `gwr` or `gwr_im`.
        seed: One seed gives one model. It is 0 unless set.
        settings: Changes to the preset's fields.
        out: A folder to save the model in.
        workdir: A folder for checkpoints and metrics, from which the same call resumes.
            It is `out` with ".run" added, unless set. With neither, nothing is written.
        overwrite: Replace a model in `out`, and a run in `workdir` that differs from this one.
        progress: Show progress on standard error.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
        pretokenized: Split text only at spaces and keep every token as it is, such as `E11.9`.
            The model then reads the strings that it is asked about in the same way.
    """
    if corpus is None and vectors is None:
        raise UserError("Give a corpus, a file of vectors, or both.")
    workdir = store.workdir_for(out, workdir, overwrite)
    config = PRESETS.config(preset, settings, seed, run_version(workdir, overwrite))
    given: dict[str, np.ndarray] = {}
    if vectors is not None:
        given = read_given_vectors(
            Path(vectors), config.max_words, pretokenized=pretokenized, encoding=encoding
        )
        config = with_dimensions_of(given, config, is_set="dimensions" in (settings or {}))
    text = None if corpus is None else read_corpus(corpus, encoding, progress, pretokenized)
    known = vocabulary.build(config, text, given)
    if text:
        log_coverage(text, known)

    model = trainer_for(config, text, known).run(workdir, restart=overwrite, progress=progress)
    digests = source_digests(corpus, vectors)
    model = dataclasses.replace(model, pretokenized=pretokenized, source_digests=digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def with_dimensions_of(
    given: Mapping[str, np.ndarray], config: ConfigDict, is_set: bool
) -> ConfigDict:
    dimensions = len(next(iter(given.values())))
    if is_set and config.dimensions != dimensions:
        raise UserError(
            f"The given vectors have {dimensions} dimensions, so dimensions cannot be set to "
            f"{config.dimensions}."
        )
    return override(config, {"dimensions": dimensions})


def log_coverage(corpus: Corpus, known: vocabulary.Vocabulary) -> None:
    total = corpus.length - corpus.counts[LINE_END]
    log.info(
        f"Read {total:,} words. The {np.count_nonzero(known.counts):,} distinct ones that get a "
        f"row of the table are {known.counts.sum() / total:.1%} of the text."
    )


def trainer_for(
    config: ConfigDict, corpus: Corpus | None, known: vocabulary.Vocabulary | None = None
) -> Trainer[Model]:
    """Without a vocabulary, the corpus's own is used."""
    known = known or vocabulary.build(config, corpus, {})
    iteration = Iteration(config, known, corpus)

    def export(state: State) -> Model:
        table, character_arrays = iteration.export(state)
        return Model(config, known.words, table, character_arrays, rounds=int(state.rounds))

    given_bits = known.given.view(np.int32)
    corpus_digest = corpus.digest if corpus else None
    return Trainer(
        presets=PRESETS,
        config=config,
        data_digest=digest_of(given_bits, names=[known.words, corpus_digest]),
        phases=list(iteration.phases()),
        start=iteration.initial_state,
        export=export,
    )
