"""Normalizes job titles by Iterative Mimicking (Ha et al.), by its peers and by our default."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from ml_collections import ConfigDict

from cddgen.files.table_writer import write_tables
from cddgen.titles import presets
from cddgen.titles.ranking import Ranker
from experiments.support import launch
from experiments.support.title_figures import tsne_figure
from experiments.support.title_methods import Methods, ranking_by_names
from experiments.support.title_robustness import robustness
from experiments.support.title_study import Benchmark, Study, store_data
from experiments.support.word_peers import is_installed

PRESETS = presets.PRESETS
# Each peer with the module that it needs.
PEERS = {"tfidf": "sklearn", "minilm": "sentence_transformers", "fasttext": "fasttext"}
PEERS_BY_NAMES = ("tfidf", "minilm")
# These also get a test of robustness and a picture.
EXAMINED = ("default", "gwr_im")
log = logging.getLogger("cddgen")


def rankers(methods: Methods, method: str, workdir: Path) -> Iterator[tuple[Benchmark, Ranker]]:
    """Trains a method. Each of our own leaves a model that the `cddgen` commands load."""
    if method == "fasttext":
        yield from methods.fasttext()
        return
    for benchmark, model in methods.models(method):
        model.save(workdir / "models" / f"{method}-{benchmark.name}", overwrite=True)
        yield benchmark, model.ranker


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study = Study(config, workdir)
    methods, results = Methods(study), launch.Results()
    # For judges: each method's answer for each posted title, in the first taxonomy.
    answers = pd.DataFrame(study.title_counts.most_common(), columns=["title", "postings"])
    for method in config.methods:
        log.info("Method %s", method)
        if method in PEERS and not is_installed(PEERS[method]):
            continue
        if method in PEERS_BY_NAMES:
            for benchmark in study.benchmarks:
                ranking = ranking_by_names(method, benchmark)
                results[f"{method} on {benchmark.name}"] = benchmark.scores(ranking)
            continue
        for benchmark, ranker in rankers(methods, method, workdir):
            scores = benchmark.scores_of(ranker)
            if method in EXAMINED:
                scores |= robustness(ranker, benchmark.scored_titles())
                figure = tsne_figure(ranker, benchmark, method)
                figure.savefig(workdir / f"tsne_{method}_{benchmark.name}.png")
            results[f"{method} on {benchmark.name}"] = scores
            is_ablation = method.startswith("no_")
            if benchmark is study.benchmarks[0] and not is_ablation:
                best = ranker.rank(answers["title"].tolist(), 1).indices[:, 0]
                names = [*benchmark.taxonomy.occupations.names, ""]  # NO_CODE is the last index.
                answers[method] = [names[index] for index in best]
    write_tables([answers], workdir / "answers.csv")
    return results


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, Any]:
    models = Methods(Study(config, workdir), train=False, step=step).models(method)
    return {benchmark.name: benchmark.scores_of(model.ranker) for benchmark, model in models}


if __name__ == "__main__":
    launch.main("job_titles", __doc__)
