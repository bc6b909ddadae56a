"""The table and the figure of the word similarity experiment."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from experiments.support.word_scores import TABLE2_SETS, Correlations, margin

# Table 2 of Ha, Zhang, Djuric and Vucetic, by corpus and method, in the order of TABLE2_SETS.
PUBLISHED = {
    "text8": {
        "fasttext": (0.551, 0.273, 0.621, 0.422, 0.613),
        "mimick": (0.418, 0.142, 0.439, 0.206, 0.390),
        "mimick_im": (0.463, 0.238, 0.512, 0.282, 0.474),
        "gwr": (0.572, 0.270, 0.627, 0.276, 0.624),
        "gwr_im": (0.643, 0.294, 0.673, 0.317, 0.664),
    },
    "twitter": {
        "fasttext": (0.662, 0.196, 0.415, 0.277, 0.628),
        "mimick": (0.312, 0.061, 0.204, 0.102, 0.316),
        "mimick_im": (0.355, 0.092, 0.242, 0.118, 0.385),
        "gwr": (0.560, 0.202, 0.403, 0.161, 0.578),
        "gwr_im": (0.683, 0.221, 0.467, 0.189, 0.612),
    },
}


def table2(scores: dict[str, Correlations], published: dict[str, tuple]) -> pd.DataFrame:
    """A row for each method, followed by its published row if it has one."""
    rows = []
    for method, own in scores.items():
        cells = {name: f"{values[0]:.3f}" for name, values in own.items()}
        rows.append({"method": method} | cells | {"95% margin": f"{margin(own['mean']):.3f}"})
        if method in published:
            figures = dict(zip(TABLE2_SETS, published[method], strict=True))
            figures["mean"] = np.mean(published[method])
            cells = {name: f"{value:.3f}" for name, value in figures.items()}
            rows.append({"method": f"{method}, published"} | cells)
    return pd.DataFrame(rows).fillna("")


def rounds_figure(
    round_means: dict[str, list[np.ndarray]], scores: dict[str, Correlations]
) -> Figure:
    """Each iterated method's mean by round, with its control and fastText as level lines."""
    figure = Figure(figsize=(6, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for method, means in round_means.items():
        rounds = np.arange(len(means)) + 1
        heights, margins = [mean[0] for mean in means], list(map(margin, means))
        bars = axes.errorbar(rounds, heights, margins, marker="o", label=method)
        axes.set_xticks(rounds)
        control = method.removesuffix("_im") + "_control"
        if control in scores:
            axes.axhline(scores[control]["mean"][0], ls="--", c=bars[0].get_color(), label=control)
    if "fasttext" in scores:
        axes.axhline(scores["fasttext"]["mean"][0], c="grey", ls=":", label="fasttext")
    axes.set(xlabel="round", ylabel="mean Pearson correlation")
    figure.legend(loc="outside right upper")
    return figure
