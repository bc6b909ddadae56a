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
from cddgen.words.iteration import Iteration, State
from cddgen.words.model import Model
from cddgen.words.presets import PRESETS
from cddgen.words.word2vec import read_rows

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
    """
    workdir = store.workdir_for(out, workdir, overwrite)
    config = PRESETS.config(preset, settings, seed, run_version(workdir, overwrite))
    given = {}
    if corpus is None and vectors is None:
        raise UserError("Give a corpus, a file of vectors, or both.")
    if vectors is not None:
        given = vocabulary.given_vectors(read_rows(Path(vectors), encoding), config.max_words)
        config = override(config, {"dimensions": len(next(iter(given.values())))})
        cut = " That is max_words; any others are left out." * (len(given) == config.max_words)
        log.info("Read the vectors of %s words.%s", f"{len(given):,}", cut)
    text = None if corpus is None else read_corpus(corpus, encoding, progress)
    known = vocabulary.build(config, text, given)
    if text:
        total, counts = text.length - text.counts[LINE_END], known.counts
        log.info(
            f"Read {total:,} words. The {np.count_nonzero(counts):,} distinct ones that get a row "
            f"of the table are {counts.sum() / total:.1%} of the text."
        )
    model = trainer_for(config, text, known).run(workdir, restart=overwrite, progress=progress)
    model = dataclasses.replace(model, source_digests=source_digests(corpus, vectors))
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def trainer_for(
    config: ConfigDict, corpus: Corpus | None, known: vocabulary.Vocabulary | None = None
) -> Trainer[Model]:
    known = known or vocabulary.build(config, corpus, {})
    iteration = Iteration(config, known, corpus)

    def export(state: State) -> Model:
        table, character_arrays = iteration.export(state)
        return Model(config, known.words, table, character_arrays, rounds=int(state.rounds))

    names = [known.words, corpus and corpus.digest]
    return Trainer(
        presets=PRESETS,
        config=config,
        data_digest=digest_of(known.given.view(np.int32), names=names),
        phases=list(iteration.phases()),
        start=iteration.initial_state,
        export=export,
    )
