"""Normalizes job titles to a taxonomy of occupations."""

from typing import TYPE_CHECKING

from cddgen.lazy import on_first_use

if TYPE_CHECKING:
    from cddgen.titles.crosswalk import convert
    from cddgen.titles.model import Model, load
    from cddgen.titles.training import train

__all__ = ["Model", "convert", "load", "train"]
__getattr__ = on_first_use(
    __name__, Model="model", load="model", train="training", convert="crosswalk"
)
