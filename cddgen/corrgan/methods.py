"""What each way of generating sets provides: a plan for training, and a way to draw rows."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from jaxtyping import Float, Int, PyTree
from ml_collections import ConfigDict

from cddgen.data.schema import Rows, Schema
from cddgen.errors import unknown

if TYPE_CHECKING:
    from cddgen.training.loop import Phase

METHODS = ("sequential", "gan", "independent")
# Rows are drawn in blocks. A row depends on the seed and its own number, not on how many follow.
BLOCK = 16_384


class Plan(NamedTuple):
    """`export` turns a training state into the arrays of a saved model."""

    phases: Sequence[Phase]
    state: PyTree
    export: Callable[[PyTree], dict]


class Request(NamedTuple):
    """What every drawn row must hold: these items, and each label that is not UNKNOWN."""

    items: Int[np.ndarray, " given"]
    labels: Int[np.ndarray, " columns"]
    seed: int


class Odds(NamedTuple):
    """For each query, the chance of each item belonging to its set, and of each label value."""

    items: Float[np.ndarray, "queries items"]
    labels: list[Float[np.ndarray, "queries _"]]


class Sampler(Protocol):
    def draw(self, request: Request, block: int, count: int) -> Rows:
        """The first `count` rows of a block."""
        ...


def make_plan(config: ConfigDict, schema: Schema, rows: Rows) -> Plan:
    return method_module(config, "plan").plan(config, schema, rows)


def make_sampler(config: ConfigDict, schema: Schema, arrays: dict) -> Sampler:
    return method_module(config, "sampling").Sampler(config, schema, arrays)


def method_module(config: ConfigDict, name: str) -> ModuleType:
    """Imports only what is used: sampling starts sooner without the training libraries."""
    if config.method not in METHODS:
        raise unknown("method", config.method, METHODS)
    return importlib.import_module(f"cddgen.corrgan.{config.method}.{name}")
