"""Normalizes job titles by the poster's method, by its peers and by our default."""

import collections
import dataclasses
import functools
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from ml_collections import ConfigDict
from sklearn.manifold import TSNE

from cddgen import words
from cddgen.files.table_writer import write_tables
from cddgen.text.tokens import spelling
from cddgen.titles import default, presets, scores
from cddgen.titles import nearest_category as poster
from cddgen.titles.examples import NAME_KINDS
from cddgen.titles.ranking import Classifying, Ranking, best_first
from cddgen.titles.training import poster_words, postings_words
from experiments.support import launch, title_peers
from experiments.support.fasttext_run import fasttext_in
from experiments.support.title_robustness import robustness
from experiments.support.title_study import Benchmark, Study, store_data
from experiments.support.word_peers import is_installed

PRESETS = presets.PRESETS
PEERS = {"tfidf": "sklearn", "minilm": "sentence_transformers", "fasttext": "fasttext"}
DEPTH = 100
PLOTTED_CATEGORIES, PLOTTED_TITLES = 8, 80
log = logging.getLogger("cddgen")


@dataclasses.dataclass
class Nearest:
    """The poster's rule, for any model that has a vector for a whole title."""

    model: Any
    categories: Sequence[str]

    def embed(self, titles: Sequence[str]) -> np.ndarray:
        return poster.embed(self.model, titles)

    def rank(self, titles: Sequence[str], depth: int) -> Ranking:
        return poster.nearest(self.embed(titles), self.embed(self.categories), depth)


class Methods:
    """Trains each method, or with `step` reads it back, and gives a ranker for each benchmark."""

    def __init__(self, study: Study) -> None:
        self.study, self.workdir, self.seed = study, study.workdir, study.config.seed

    @functools.cached_property
    def word_model(self) -> words.Model | None:
        training = postings_words(self.study.postings, self.seed)
        return training.run(self.workdir / "words") if training else None

    def rankers(
        self, method: str, train: bool = True, step: int | None = None
    ) -> Iterator[tuple[Benchmark, Nearest | Classifying]]:
        study, folder = self.study, self.workdir / method
        model: Any
        if method == "fasttext":
            model = fasttext_in(
                folder, lambda: poster.with_titles_inserted(study.postings, self.seed)
            )
        elif (config := launch.method_config(study.config, method)).method != "classifier":
            mimicking = poster_words(config, study.postings)
            model = mimicking.run(folder) if train else mimicking.at(folder, step)
        else:
            for each in study.benchmarks:
                vectors, own = self.word_model if config.word_vectors else None, folder / each.name
                training = default.Training(config, each.taxonomy, study.postings.titles, vectors)
                arrays = training.trainer().run(own) if train else training.trainer().at(own, step)
                yield each, Classifying(config, training.examples.features.strings, arrays)
            return
        yield from ((b, Nearest(model, b.taxonomy.occupations.names)) for b in study.benchmarks)


def by_names(method: str, benchmark: Benchmark) -> Ranking:
    """The peer gets the best of its three ways, by the tuning half."""
    places = {code: n for n, code in enumerate(benchmark.taxonomy.occupations.codes)}
    entries = [entry for entry in benchmark.taxonomy.entries if entry.kind in NAME_KINDS]
    entries.sort(key=lambda entry: (places[entry.code], entry.kind != "main"))
    names, starts = [e.text for e in entries], np.flatnonzero([e.kind == "main" for e in entries])
    encode = title_peers.minilm() if method == "minilm" else title_peers.tfidf(names)
    ways = title_peers.similarities(encode(benchmark.titles), encode(names), starts)
    tuning = scores.in_tuning_half(benchmark.titles)
    rankings = (best_first(cosines, DEPTH) for cosines in ways.values())
    return max(rankings, key=lambda ranking: np.mean(1 / benchmark.ranks(ranking)[tuning]))


def tsne_figure(
    embed: Callable[[list[str]], np.ndarray], benchmark: Benchmark, title: str
) -> Figure:
    """The titles of the commonest categories, coloured by the code that people gave them."""
    occupations, groups = benchmark.taxonomy.occupations, collections.defaultdict[str, dict](dict)
    for text, code in zip(benchmark.titles, benchmark.truth, strict=True):
        groups[code][spelling(text)] = None
    largest = sorted(groups, key=lambda code: -len(groups[code]))[:PLOTTED_CATEGORIES]
    members = [list(groups[code])[:PLOTTED_TITLES] for code in largest]
    vectors = embed([text for own in members for text in own])
    points = TSNE(perplexity=min(30, len(vectors) // 3), random_state=0).fit_transform(vectors)
    figure = Figure(figsize=(8, 4.2), dpi=100, layout="constrained")
    axes, ends = figure.subplots(), np.cumsum(list(map(len, members)))[:-1]
    names = dict(zip(occupations.codes, occupations.names, strict=True))
    for code, own in zip(largest, np.split(points, ends), strict=True):
        axes.scatter(
            own[:, 0], own[:, 1], s=10, label=names.get(code, names.get(f"{code}.00", code))[:35]
        )
    axes.set(xticks=[], yticks=[], title=title)
    figure.legend(loc="outside right upper")
    return figure


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study = Study(config, workdir)
    methods, results = Methods(study), launch.Results()
    posted = [title for title, _ in study.counts.most_common() if title]
    answers = pd.DataFrame({"title": posted, "postings": [study.counts[title] for title in posted]})
    for method in config.methods:
        log.info("Method %s", method)
        if method in PEERS and not is_installed(PEERS[method]):
            continue
        if method in ("tfidf", "minilm"):
            results |= {
                f"{method} on {b.name}": b.scores(by_names(method, b)) for b in study.benchmarks
            }
            continue
        for each, ranker in methods.rankers(method):
            found = results[f"{method} on {each.name}"] = each.scores(
                ranker.rank(each.titles, DEPTH)
            )
            if method in ("default", "gwr_im"):
                found |= robustness(ranker, np.array(each.titles, object)[each.scored].tolist())
                figure = tsne_figure(ranker.embed, each, method)
                figure.savefig(workdir / f"tsne_{method}_{each.name}.png")
            if each is study.benchmarks[0] and not method.startswith("no_"):
                names = np.array(each.taxonomy.occupations.names, object)
                answers[method] = names[ranker.rank(posted, 1).places[:, 0]]
    write_tables([answers], workdir / "answers.csv")
    return results


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, Any]:
    rankers = Methods(Study(config, workdir)).rankers(method, train=False, step=step)
    return {each.name: each.scores(ranker.rank(each.titles, DEPTH)) for each, ranker in rankers}


if __name__ == "__main__":
    launch.main("job_titles", __doc__)
