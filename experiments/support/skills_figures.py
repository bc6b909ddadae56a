"""Draws CorrGAN's Figures 5 and 6."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cddgen.records.sets import Sets
from cddgen.sets.metrics import frequencies, frequency_error


def panels(count: int, width: float = 3.2, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width * count, height), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def frequency_scatter(real: Sets, others: Mapping[str, Sets]) -> Figure:
    """The paper's Figure 5, a panel for each of `others`."""
    figure, axes = panels(len(others))
    # On a logarithmic scale, items that never occur lie along the edge.
    least = 0.5 / len(real)
    x = np.maximum(frequencies(real), least)
    for panel, (name, sets) in zip(axes, others.items(), strict=True):
        y = np.maximum(frequencies(sets), least)
        ends = [least, max(x.max(), y.max())]
        panel.plot(ends, ends, color="#999999", linewidth=0.8)
        panel.scatter(x, y, s=7, alpha=0.5, color="#0072b2", linewidths=0)
        panel.set(xscale="log", yscale="log", title=name, xlabel="share of training rows")
    axes[0].set_ylabel("share of rows")
    return figure


def figure5(train: Sets, generated: Mapping[str, Sets]) -> Figure:
    titled = {f"{name}\nMSE {frequency_error(s, train):.2e}": s for name, s in generated.items()}
    return frequency_scatter(train, titled)


def figure6(by_epoch: Mapping[str, Mapping[int, float]], levels: Mapping[str, float]) -> Figure:
    """Methods without epochs, and the held-out rows, are level lines."""
    figure, (panel,) = panels(1, width=7.5, height=3.8)
    for number, (name, level) in enumerate(levels.items()):
        style: dict[str, Any] = {"label": name, "color": f"C{number}"}
        if name in by_epoch:
            panel.plot(list(by_epoch[name]), list(by_epoch[name].values()), marker="o", **style)
        else:
            panel.axhline(level, linestyle="--", **style)
    panel.set(xlabel="adversarial epoch", ylabel="mean co-occurrence error", yscale="log")
    figure.legend(loc="outside right center", frameon=False)
    return figure
