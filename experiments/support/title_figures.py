"""The t-SNE plot of title vectors: Figure 5 of Ha et al."""

import collections

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from cddgen.text.tokens import spelling
from cddgen.titles.ranking import Ranker
from experiments.support.title_study import Benchmark

PLOTTED_CATEGORIES, PLOTTED_TITLES = 8, 80
LABEL_LENGTH = 35


def commonest_categories(benchmark: Benchmark) -> dict[str, list[str]]:
    """Some distinct titles for each of the codes that have the most."""
    titles_of: dict[str, list[str]] = collections.defaultdict(list)
    spellings = map(spelling, benchmark.titles)
    for code, title in dict.fromkeys(zip(benchmark.truth, spellings, strict=True)):
        titles_of[code].append(title)
    codes = sorted(titles_of, key=lambda code: -len(titles_of[code]))
    return {code: titles_of[code][:PLOTTED_TITLES] for code in codes[:PLOTTED_CATEGORIES]}


def tsne_figure(ranker: Ranker, benchmark: Benchmark, heading: str) -> Figure:
    """Titles are coloured by the code that people gave them."""
    titles_of = commonest_categories(benchmark)
    codes = np.array([code for code, titles in titles_of.items() for _ in titles])
    vectors = ranker.embed([title for titles in titles_of.values() for title in titles])
    points = TSNE(perplexity=min(30, len(vectors) // 3), random_state=0).fit_transform(vectors)

    occupations = benchmark.taxonomy.occupations
    name_of = dict(zip(occupations.codes, occupations.names, strict=True))
    figure = Figure(figsize=(8, 4.2), dpi=100, layout="constrained")
    axes = figure.subplots()
    for code in titles_of:
        name = name_of.get(code) or name_of.get(f"{code}.00", code)  # O*NET's form of a SOC code.
        x, y = points[codes == code].T
        axes.scatter(x, y, s=10, label=name[:LABEL_LENGTH])
    axes.set(xticks=[], yticks=[], title=heading)
    figure.legend(loc="outside right upper")
    return figure
