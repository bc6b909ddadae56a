"""The report's figures. None holds a name from the data."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cddgen.records.sets import Sets
from cddgen.sets import metrics

COLOURS = {"real": "#222222", "synthetic": "#0072b2", "independent": "#e69f00"}
MAPPED_ITEMS = 40


def panels(count: int, width: float = 3.2, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width * count, height), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def frequency_scatter(real: Sets, others: Mapping[str, Sets], scale: str = "log") -> Figure:
    """The paper's Figure 5, a panel for each of `others`."""
    figure, axes = panels(len(others))
    # On a logarithmic scale, items that never occur lie along the edge.
    least = 0.5 / len(real) if scale == "log" else 0
    x = np.maximum(metrics.frequencies(real), least)
    for panel, (name, sets) in zip(axes, others.items(), strict=True):
        y = np.maximum(metrics.frequencies(sets), least)
        ends = [least, max(x.max(), y.max())]
        panel.plot(ends, ends, color="#999999", linewidth=0.8)
        panel.scatter(x, y, s=7, alpha=0.5, color=COLOURS.get(name, "#0072b2"), linewidths=0)
        panel.set(xscale=scale, yscale=scale, title=name, xlabel="share of training rows")
    axes[0].set_ylabel("share of rows")
    return figure


def correlation_maps(sources: Mapping[str, Sets]) -> Figure:
    figure, axes = panels(len(sources))
    maps = {name: metrics.correlations(sets, MAPPED_ITEMS) for name, sets in sources.items()}
    for values in maps.values():
        np.fill_diagonal(values, 0)
    limit = max(np.quantile(np.abs(maps["real"]), 0.99), 0.05)
    for panel, (name, values) in zip(axes, maps.items(), strict=True):
        panel.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit)
        panel.set(title=name, xticks=[], yticks=[])
    figure.colorbar(axes[0].images[0], ax=axes, shrink=0.8, label="correlation")
    return figure


def histograms(values: Mapping[str, np.ndarray], edges: np.ndarray, label: str) -> Figure:
    """Values past the last edge count in the last bin."""
    figure, (panel,) = panels(1, width=7.5, height=2.8)
    for name, own in values.items():
        counts = np.histogram(np.minimum(own, edges[-1]), edges)[0]
        panel.stairs(
            counts / max(len(own), 1), edges, label=name, color=COLOURS[name], linewidth=1.6
        )
    panel.set(xlabel=label, ylabel="share of rows")
    panel.legend(frameon=False)
    return figure
