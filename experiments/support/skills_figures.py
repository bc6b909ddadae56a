"""Draws CorrGAN's Figures 5 and 6."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from cddgen.records.sets import Sets
from cddgen.sets.metrics import frequency_error
from cddgen.sets.reports.plots import frequency_scatter, panels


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
