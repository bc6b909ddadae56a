"""What a way of generating sets provides. docs/adding_a_method.md has an example."""

import dataclasses
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from jaxtyping import Float, Int
from ml_collections import ConfigDict

from cddgen.records.schema import Rows, Schema
from cddgen.settings import Presets
from cddgen.training.phase import Phase

# Rows are drawn in blocks. A row depends on the seed and its own number, not on how many follow.
BLOCK = 16_384


class Plan(NamedTuple):
    """How to train: `start` makes the first state, and `export` the arrays of a saved model."""

    phases: Sequence[Phase]
    start: Callable[[], Any]
    export: Callable[[Any], dict]


class Request(NamedTuple):
    """What every drawn row must hold: these items, and each label that is not UNKNOWN.

    `ranges` has, by label, the least and the greatest number that is wanted.
    """

    items: Int[np.ndarray, " given"]
    labels: Int[np.ndarray, " columns"]
    seed: int
    ranges: Mapping[int, tuple[float, float]] = types.MappingProxyType({})


class Probabilities(NamedTuple):
    """For each query, the chance of each item belonging to its set, and of each label value."""

    items: Float[np.ndarray, "queries items"]
    labels: list[Float[np.ndarray, "queries _"]]


@runtime_checkable
class Sampler(Protocol):
    def draw(self, request: Request, block: int, count: int) -> Rows:
        """The first `count` rows of a block."""
        ...


@runtime_checkable
class Adviser(Protocol):
    def probabilities(self, queries: Rows) -> Probabilities: ...


@dataclasses.dataclass(frozen=True, kw_only=True)
class Method:
    """One way to generate sets.

    Attributes:
        name: Stored as `method` in each model's config, so it never changes.
        presets: The method's own fields. The registry adds those that all methods share.
        plan: Sets up training on the encoded rows.
        sampler: Draws rows from the arrays that the plan exported.
        adviser: Gives advice straight from those arrays. Without one, advice comes from samples.
        needs_one_list: It cannot learn several lists, or a table without one.
        draws_each_label: Its sampler fills a `Draft`, and so keeps rules and takes ranges. Its
            schema has fine bins and derived heads. Other samplers draw only each label's bin.
    """

    name: str
    presets: Presets
    plan: Callable[[ConfigDict, Schema, Rows], Plan]
    sampler: Callable[[ConfigDict, Schema, dict], Sampler]
    adviser: Callable[[ConfigDict, Schema, dict], Adviser] | None = None
    needs_one_list: bool = True
    draws_each_label: bool = False
