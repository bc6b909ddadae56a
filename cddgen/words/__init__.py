"""A vector for any string: skip-gram, character models and Iterative Mimicking."""

from typing import TYPE_CHECKING

from cddgen.lazy import on_first_use

if TYPE_CHECKING:
    from cddgen.words.model import Model, load
    from cddgen.words.training import train

__all__ = ["Model", "load", "train"]
__getattr__ = on_first_use(__name__, Model="model", load="model", train="training")
