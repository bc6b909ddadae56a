"""From a corpus, a file of vectors, or both, to a model."""

import dataclasses
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from cddgen.data.corpus import LINE_END, Corpus, Text, read_corpus
from cddgen.data.files import Place, source_digests
from cddgen.data.word2vec import read_rows
from cddgen.errors import UserError
from cddgen.settings import override
from cddgen.training import devices, saved
from cddgen.training.loop import train_in
from cddgen.training.run import Run, digest_of
from cddgen.words import vocabulary
from cddgen.words.iteration import Iteration, State
from cddgen.words.model import Model
from cddgen.words.presets import SETTINGS

log = logging.getLogger("cddgen")


def train(
    corpus: Text | None = None,
    *,
    vectors: Place | None = None,
    preset: str = "default",
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: Place | None = None,
    workdir: Place | None = None,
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
    config, given = SETTINGS.config(preset, settings, seed), {}
    workdir = saved.workdir_for(out, workdir, overwrite)
    if corpus is None and vectors is None:
        raise UserError("Give a corpus, a file of vectors, or both.")
    if vectors is not None:
        given = vocabulary.given_vectors(read_rows(Path(vectors), encoding), config.max_words)
        config = override(config, {"dimensions": len(next(iter(given.values())))})
        cut = " That is max_words; any others are left out." * (len(given) == config.max_words)
        log.info("Read the vectors of %s words.%s", f"{len(given):,}", cut)
    text = None if corpus is None else read_corpus(corpus, encoding, progress)
    training = Training(config, text, given)
    if text:
        total, counts = text.length - text.counts[LINE_END], training.vocabulary.counts
        log.info(
            f"Read {total:,} words. The {np.count_nonzero(counts):,} distinct ones that get a row "
            f"of the table are {counts.sum() / total:.1%} of the text."
        )
    model = training.run(workdir, restart=overwrite, progress=progress)
    model = dataclasses.replace(model, source_digests=source_digests(corpus, vectors))
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


class Training:
    """One config applied to one corpus."""

    def __init__(
        self, config: ConfigDict, corpus: Corpus | None, given: dict[str, np.ndarray] | None = None
    ) -> None:
        self.config, self.vocabulary = config, vocabulary.build(config, corpus, given or {})
        self.iteration = Iteration(config, self.vocabulary, corpus)
        self.phases = list(self.iteration.phases())
        names = [self.vocabulary.words, corpus and corpus.digest]
        self.digest = digest_of(self.vocabulary.given.view(np.int32), names=names)

    def run(self, workdir: Path | None, *, restart: bool = False, progress: bool = True) -> Model:
        config, start = self.config, self.iteration.start
        return self._model(
            train_in(workdir, self.phases, start, config, self.digest, restart, progress)
        )

    def model_at(self, workdir: Path, step: int | None = None) -> Model:
        """The model as it was at a saved step of the run in `workdir`, or at the last."""
        return self._model(Run(workdir).restore(self.iteration.start(), step)[0])

    def round_ends(self) -> list[int]:
        """The step at which each round ends, if training goes that far."""
        ends = np.cumsum([phase.chunks * phase.chunk_steps for phase in self.phases]).tolist()
        return [end for end, phase in zip(ends, self.phases, strict=True) if phase.finish]

    def _model(self, state: State) -> Model:
        arrays = self.iteration.export(state)
        return Model(self.config, self.vocabulary.words, arrays, rounds=int(state.rounds))
