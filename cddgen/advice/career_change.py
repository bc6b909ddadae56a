"""Advice for a profession that a person's skills all but rule out."""

import numpy as np

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows
from cddgen.sets.methods.method import Adviser, Probabilities


class CareerChangeAdviser:
    """The data has nobody like such a person, so their skills would only confuse the network.

    They get the items that suit the profession alone. `column` is that of its label.
    """

    def __init__(self, adviser: Adviser, column: int, least_probability: float) -> None:
        self.adviser, self.column, self.least_probability = adviser, column, least_probability

    def probabilities(self, queries: Rows) -> Probabilities:
        found = self.adviser.probabilities(queries)
        goals = queries.labels[:, self.column]
        chances = found.labels[self.column][np.arange(len(goals)), goals]
        is_change = (goals != UNKNOWN) & (chances < self.least_probability)
        is_change &= queries.sets.sizes > 0
        if is_change.any():
            nothing = queries.sets.keep(np.zeros(len(queries.sets.ids), bool))
            afresh = self.adviser.probabilities(Rows(nothing, queries.labels))
            found.items[is_change] = afresh.items[is_change]
        return found
