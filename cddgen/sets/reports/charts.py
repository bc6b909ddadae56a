"""The geometry of the report's charts. charts.html draws them, so names stay text in any script."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

SIDE = 240  # Of a plot's area, in pixels. A histogram is three times as wide.
WHITE, RED, BLUE = np.array([[255, 255, 255], [178, 24, 43], [33, 102, 172]])


class Tick(NamedTuple):
    place: float
    text: str


class Scatter(NamedTuple):
    points: list[list[int]]
    ticks: list[Tick]


class Histogram(NamedTuple):
    paths: dict[str, str]
    x_ticks: list[Tick]
    y_ticks: list[Tick]


class Cell(NamedTuple):
    colour: str
    text: str


class Heatmap(NamedTuple):
    rows: Sequence[str]
    columns: Sequence[str]
    cells: list[list[Cell]]


def percent(share: float) -> str:
    return f"{np.format_float_positional(100 * share, 3, fractional=False, trim='-')}%"


def scatter(
    x: Float[np.ndarray, " items"], y: Float[np.ndarray, " items"], least: float
) -> Scatter:
    """Shares on logarithmic axes. Those below `least` lie along the edge."""
    lowest = math.log10(least)
    places = SIDE * (1 - np.log10(np.maximum([x, y], least)) / lowest)
    powers = range(math.ceil(lowest), 1)
    return Scatter(
        np.unique(places.round().astype(int), axis=1).T.tolist(),
        [Tick(round(SIDE * (1 - power / lowest)), percent(10.0**power)) for power in powers],
    )


def round_ticks(highest: float, whole: bool = False) -> Float[np.ndarray, " ticks"]:
    unit = 10 ** math.floor(math.log10(highest / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if highest / (unit * times) <= 8)
    return np.arange(0, highest * 1.001, max(step, int(whole)), dtype=float)


def histogram(values: Mapping[str, np.ndarray], edges: np.ndarray, *, whole: bool) -> Histogram:
    """Values past the last edge count in the last bin. Those that are `whole` get whole ticks."""
    shares = {
        name: np.histogram(np.minimum(own, edges[-1]), edges)[0] / max(len(own), 1)
        for name, own in values.items()
    }
    top = max(0.01, *(own.max() for own in shares.values()))

    def across(x: float) -> float:
        return round(float(3 * SIDE * (x - edges[0]) / (edges[-1] - edges[0])), 1)

    def down(share: float) -> float:
        return round(float(SIDE / 2 * (1 - share / top)), 1)

    def path(own: np.ndarray) -> str:
        steps = (f"V{down(share)}H{across(x)}" for share, x in zip(own, edges[1:], strict=True))
        return f"M0 {down(0)}{''.join(steps)}"

    return Histogram(
        {name: path(own) for name, own in shares.items()},
        [Tick(across(x), f"{x:g}") for x in round_ticks(float(edges[-1]), whole)],
        [Tick(down(share), percent(share)) for share in round_ticks(float(top))],
    )


def heatmap(
    values: Float[np.ndarray, "rows columns"],
    rows: Sequence[str],
    columns: Sequence[str],
    limit: float,
    spelling: str = ".2f",
) -> Heatmap:
    """Red up to `limit`, blue down to its negative, and grey for NaN."""

    def cell(value: float) -> Cell:
        if math.isnan(value):
            return Cell("#e4e4e4", "not shown")
        colour = WHITE + min(abs(value) / limit, 1) * ((RED if value > 0 else BLUE) - WHITE)
        return Cell("#" + bytes(colour.astype(np.uint8)).hex(), format(value, spelling))

    return Heatmap(rows, columns, [list(map(cell, row)) for row in values.tolist()])
