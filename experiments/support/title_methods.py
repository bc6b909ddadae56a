"""Trains each method of the job titles experiment, or reads it back, doing no work twice."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from ml_collections import ConfigDict

from cddgen import words
from cddgen.titles.classifier.training import classifier_trainer
from cddgen.titles.classifier.word_vectors import word_vector_trainer
from cddgen.titles.mimicking.ranker import NearestCategoryRanker, title_vectors
from cddgen.titles.mimicking.training import (
    mimicking_trainer,
    nearest_category_model,
    with_titles_inserted,
)
from cddgen.titles.model import Model
from cddgen.titles.parsing import TitleParser
from cddgen.titles.ranking import Ranker, Ranking
from cddgen.top_k import top_k
from cddgen.training.trainer import Trainer
from experiments.support import launch, title_peers
from experiments.support.fasttext_run import fasttext_in
from experiments.support.title_scores import in_tuning_half
from experiments.support.title_study import DEPTH, Benchmark, Study
from experiments.support.word_rounds import first_round, iterated_twin

Result = TypeVar("Result")


class Methods:
    """Without `train`, a method's run is read as it was at `step`, or at its last."""

    def __init__(self, study: Study, *, train: bool = True, step: int | None = None) -> None:
        self.study, self.train, self.step = study, train, step
        insert_titles = functools.partial(with_titles_inserted, study.postings, study.config.seed)
        self.corpus = functools.cache(insert_titles)

    def config(self, method: str) -> ConfigDict:
        return launch.method_config(self.study.config, method)

    def _result(self, trainer: Trainer[Result], folder: Path, step: int | None) -> Result:
        return trainer.run(folder) if self.train else trainer.at(folder, step)

    def models(self, method: str) -> Iterator[tuple[Benchmark, Model]]:
        """A model for the taxonomy of each benchmark."""
        config, study = self.config(method), self.study
        if config.method != "classifier":
            word_model = self._mimicking(method)
            for benchmark in study.benchmarks:
                occupations = benchmark.taxonomy.occupations
                yield benchmark, nearest_category_model(config, word_model, occupations)
            return
        vectors = word_vector_trainer(config, study.postings)
        word_vectors = self._result(vectors, study.workdir / "words", None) if vectors else None
        for benchmark in study.benchmarks:
            trainer = classifier_trainer(
                config, benchmark.taxonomy, TitleParser(), study.postings.titles, word_vectors
            )
            folder = study.workdir / method / benchmark.name
            yield benchmark, self._result(trainer, folder, self.step)

    def _mimicking(self, method: str) -> words.Model:
        """Plain mimicking is the first round of Iterative Mimicking, and is read from that run."""
        twin = iterated_twin(self.study.config, method) if self.train else None
        trained = twin or method
        config, folder = self.config(trained), self.study.workdir / trained
        trainer = mimicking_trainer(config, self.corpus(config.title_copies))
        last = self._result(trainer, folder, self.step)
        return first_round(trainer, folder) if twin else last

    def fasttext(self) -> Iterator[tuple[Benchmark, Ranker]]:
        """It learns from the text that GWR+IM learns from, and ranks by the same rule."""
        config = self.config("gwr_im")
        peer = fasttext_in(
            self.study.workdir / "fasttext", lambda: self.corpus(config.title_copies)
        )
        for benchmark in self.study.benchmarks:
            categories = title_vectors(peer.word_vectors, benchmark.taxonomy.occupations.names)
            yield benchmark, NearestCategoryRanker(config, peer.word_vectors, categories)


def ranking_by_names(peer: str, benchmark: Benchmark) -> Ranking:
    """TF-IDF's or MiniLM's. The peer gets the best of its ways to rank, by the tuning half."""
    index_of = benchmark.taxonomy.occupations.indices()
    entries = [entry for entry in benchmark.taxonomy.entries if entry.is_name]
    entries.sort(key=lambda entry: (index_of[entry.code], entry.kind != "main"))
    names = [entry.text for entry in entries]
    starts = np.flatnonzero([entry.kind == "main" for entry in entries])
    encode = title_peers.minilm() if peer == "minilm" else title_peers.tfidf(names)
    similarities = title_peers.similarities(encode(benchmark.titles), encode(names), starts)
    rankings = (Ranking(*top_k(cosines, DEPTH)) for cosines in similarities.values())
    tuning = in_tuning_half(benchmark.titles)
    return max(rankings, key=lambda ranking: np.mean(1 / benchmark.ranks(ranking)[tuning]))
