"""Table 2 of Iterative Mimicking: agreement with people's ratings, before and after iterating."""

import functools
import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import write_text
from cddgen.training.trainer import Trainer
from cddgen.words import presets
from cddgen.words.corpus import Corpus, read_corpus
from cddgen.words.model import Model
from cddgen.words.training import trainer_for
from experiments.made_up import corpus as made_up_text
from experiments.support import launch, word_scores, word_tables
from experiments.support.fasttext_run import fasttext_in
from experiments.support.word_peers import is_installed
from experiments.support.word_rounds import first_round, iterated_twin, round_ends
from experiments.support.word_scores import Correlations

PRESETS, PEERS = presets.PRESETS, ("fasttext",)
COMPARISONS = (
    ("mimick_im", "mimick"),
    ("mimick_im", "mimick_control"),
    ("gwr_im", "gwr"),
    ("gwr_im", "gwr_control"),
    ("default", "fasttext"),
)
NEIGHBOURS = 5
log = logging.getLogger("cddgen")


def corpus_path(config: ConfigDict, workdir: Path) -> Path:
    return workdir / "data" / Path(config.corpus or "made_up.txt").name


def store_data(config: ConfigDict, workdir: Path) -> None:
    if bool(config.corpus) != bool(config.pairs):
        raise UserError("Give both --config.corpus and --config.pairs, or neither.")
    if config.poster_corpus not in word_tables.PUBLISHED:
        raise unknown("poster_corpus", config.poster_corpus, word_tables.PUBLISHED)
    if config.corpus:
        launch.keep_copy(Path(config.corpus), corpus_path(config, workdir), workdir)
        launch.keep_copy(Path(config.pairs), workdir / "data" / "pairs", workdir)
    else:
        log.info("No files were given, so this runs on made-up text and ratings.")
        write_text(corpus_path(config, workdir), "\n".join(made_up_text.lines(4000)))
        write_text(workdir / "data" / "pairs" / "made_up.tsv", made_up_text.rated_pairs(300))


class Study:
    """Trains and scores the methods of one work directory."""

    def __init__(self, config: ConfigDict, workdir: Path) -> None:
        self.config, self.workdir = config, workdir
        self.sets = word_scores.read_rated_sets(workdir / "data" / "pairs")

    @functools.cached_property
    def corpus(self) -> Corpus:
        return read_corpus(corpus_path(self.config, self.workdir))

    def trainer(self, method: str) -> Trainer[Model]:
        return trainer_for(launch.method_config(self.config, method), self.corpus)

    def train(self, method: str) -> list[Model]:
        """The model after each round. A finished run is only read."""
        twin = iterated_twin(self.config, method)
        trainer, folder = self.trainer(twin or method), self.workdir / (twin or method)
        last = trainer.run(folder)
        if twin:
            return [first_round(trainer, folder)]
        return [*(trainer.at(folder, end) for end in round_ends(trainer, folder)[:-1]), last]

    def correlations(self, embed: word_scores.Embed) -> Correlations:
        return word_scores.correlations_by_set(embed, self.sets)


def neighbours(method: str, models: list[Model], words: tuple[str, ...]) -> list[dict]:
    """Each word's nearest words after the first round and after the last."""
    return [
        {
            "word": word,
            "method": method,
            "round": model.rounds,
            "nearest": ", ".join(model.similar(word, NEIGHBOURS)["word"]),
        }
        for word in words
        for model in (models[0], models[-1])
    ]


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study = Study(config, workdir)
    examples = config.examples if config.corpus else made_up_text.EXAMPLES
    scores: dict[str, Correlations] = {}
    round_means: dict[str, list[np.ndarray]] = {}
    nearest = []
    for method in config.methods:
        log.info("Method %s", method)
        if method in PEERS:
            if is_installed("fasttext"):
                peer = fasttext_in(workdir / method, lambda: study.corpus)
                scores[method] = study.correlations(peer.vectors)
            continue
        models = study.train(method)
        models[-1].save(workdir / "models" / method, overwrite=True)
        by_round = [study.correlations(model.vectors) for model in models]
        scores[method] = by_round[-1]
        if len(models) > 1:
            round_means[method] = [each["mean"] for each in by_round]
            nearest += neighbours(method, models, examples)

    published = word_tables.PUBLISHED[config.poster_corpus] if config.corpus else {}
    write_text(workdir / "table2.md", launch.markdown(word_tables.table2(scores, published)))
    if round_means:
        table = pd.DataFrame(nearest).sort_values(["word", "method"], kind="stable")
        write_text(workdir / "neighbours.md", launch.markdown(table))
        word_tables.rounds_figure(round_means, scores).savefig(workdir / "rounds.png")
    scores |= paired_differences(scores)
    return {name: word_scores.with_intervals(own) for name, own in scores.items()}


def paired_differences(scores: dict[str, Correlations]) -> dict[str, Correlations]:
    """All methods are scored on the same resamples, so a difference has its own interval."""
    return {
        f"{method} minus {rival}": {
            name: scores[method][name] - scores[rival][name] for name in scores[method]
        }
        for method, rival in COMPARISONS
        if method in scores and rival in scores
    }


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, Any]:
    study = Study(config, workdir)
    model = study.trainer(method).at(workdir / method, step)
    return word_scores.with_intervals(study.correlations(model.vectors))


if __name__ == "__main__":
    launch.main("word_similarity", __doc__)
