"""Draws CorrGAN's Figures 3 and 4."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from experiments.support.pixels import Images

PANEL_SIDE = 4  # A panel of Figure 3 is a square of this many digits a side.


def mosaic(images: Images, columns: int) -> np.ndarray:
    rows = images.reshape(-1, columns, *images.shape[1:])
    return np.vstack([np.hstack(list(row)) for row in rows])


def figure3(by_epoch: Mapping[str, Mapping[int, Images]]) -> Figure:
    """A row for each method and a column for each kept epoch."""
    columns = max(map(len, by_epoch.values()))
    figure = Figure(figsize=(2.1 * columns, 2.3 * len(by_epoch)), layout="constrained")
    grid = figure.subplots(len(by_epoch), columns, squeeze=False)
    for panel in grid.flat:
        panel.set_axis_off()
    for row, (method, epochs) in zip(grid, by_epoch.items(), strict=True):
        for panel, (epoch, images) in zip(row, epochs.items(), strict=False):
            panel.imshow(mosaic(images, PANEL_SIDE), cmap="gray", vmin=0, vmax=1)
            panel.set_title(f"{method}, epoch {epoch}", fontsize=10)
    return figure


def strips(
    rows: Mapping[str, Images], captions: Mapping[str, Sequence[object]], columns: int
) -> Figure:
    """Images under each title, with any captions under them, as in Figure 4."""
    height = sum(0.5 + 0.5 * (len(images) // columns) for images in rows.values())
    figure = Figure(figsize=(0.5 * columns, height), layout="constrained")
    panels = figure.subplots(len(rows), 1, squeeze=False)[:, 0]
    for panel, (title, images) in zip(panels, rows.items(), strict=True):
        panel.imshow(mosaic(images, columns), cmap="gray", vmin=0, vmax=1)
        panel.set_title(title, fontsize=10, loc="left")
        under = [str(caption) for caption in captions.get(title, [])]
        panel.set_xticks((np.arange(len(under)) + 0.5) * images.shape[2], under)
        panel.set_yticks([])
        panel.tick_params(length=0)
    return figure
