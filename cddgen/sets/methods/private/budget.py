"""Shares epsilon and delta among the steps that read the data. dp-accounting adds them up."""

import dataclasses
import functools
import math
from typing import NamedTuple

from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.layouts import Layout

try:
    import dp_accounting
except ModuleNotFoundError:
    raise UserError(
        "--epsilon needs the package dp-accounting. Install it with: pip install 'cddgen[private]'"
    ) from None

# The number of people sets the rate of sampling, so it is paid for apart from the rest.
HEADCOUNT_EPSILON_SHARE = 0.01
# The chance that a threshold lets one person's own name through comes out of delta.
THRESHOLD_DELTA_SHARE = 0.2
ITEM_ROUNDS, VALUE_ROUNDS = 2, 4
MOST_THRESHOLDS = ITEM_ROUNDS + VALUE_ROUNDS + 1


class Cost(NamedTuple):
    """Each of `rounds` takes this share of the precision that the whole budget could buy."""

    share: float
    rounds: int = 1


@dataclasses.dataclass(frozen=True)
class Budget:
    """It depends on nothing but the settings and the columns, so no record can change it."""

    epsilon: float
    delta: float
    public_vocabulary: bool
    has_items: bool
    columns: int

    @classmethod
    def of(cls, config: ConfigDict, layout: Layout) -> "Budget":
        may_count = (own.quantity or own.kind == "wide" for own in layout.list_layouts)
        has_quantities = config.learn_quantities and any(may_count)
        return cls(
            epsilon=config.epsilon,
            delta=config.delta,
            public_vocabulary=config.public_vocabulary,
            has_items=bool(layout.list_layouts),
            columns=len(layout.labels) + has_quantities,
        )

    @property
    def costs(self) -> dict[str, Cost]:
        """Each step that adds Gaussian noise to counts. Training gets what they leave."""
        # A person's weight is spread over the columns, so more of them need more precision.
        by_columns = 0.01 * min(math.sqrt(max(self.columns, 1)), 4)
        costs = {"heads": Cost(2 * by_columns)}
        if self.has_items:
            found = Cost(0.05) if self.public_vocabulary else Cost(0.08, ITEM_ROUNDS)
            costs |= {"vocabulary": found, "largest sizes": Cost(0.005), "items": Cost(0.04)}
        if self.columns:
            costs |= {
                "date formats": Cost(by_columns / 2),
                "values": Cost(by_columns, VALUE_ROUNDS),
                "shares of values": Cost(by_columns / 2),
            }
        if self.columns > 1:
            costs |= {"rules": Cost(0.01)}
        return costs

    @property
    def headcount_scale(self) -> float:
        return 1 / (HEADCOUNT_EPSILON_SHARE * self.epsilon)

    @property
    def threshold_chance(self) -> float:
        return THRESHOLD_DELTA_SHARE * self.delta / MOST_THRESHOLDS

    @property
    def gaussian_part(self) -> tuple[float, float]:
        """The epsilon and delta that the headcount and the thresholds leave."""
        slips = THRESHOLD_DELTA_SHARE * self.delta
        return (1 - HEADCOUNT_EPSILON_SHARE) * self.epsilon + math.log1p(-slips), self.delta - slips

    @functools.cached_property
    def least_noise(self) -> float:
        """That of one release which took the whole budget."""
        return dp_accounting.get_sigma_gaussian(*self.gaussian_part)

    def noise(self, step: str) -> float:
        """The standard deviation, for a sum that one person moves by a length of at most 1."""
        return self.least_noise / math.sqrt(self.costs[step].share)

    def training_noise(self, rate: float, steps: int) -> float:
        """The same for each of `steps` batches, which take each person with a chance of `rate`."""
        epsilon, delta = self.gaussian_part
        # Gaussian releases add up to one, whose precision is the sum of theirs.
        spent = sum(cost.share * cost.rounds for cost in self.costs.values())
        counts = dp_accounting.GaussianDpEvent(self.least_noise / math.sqrt(spent))

        def everything(noise: float) -> dp_accounting.DpEvent:
            batch = dp_accounting.PoissonSampledDpEvent(rate, dp_accounting.GaussianDpEvent(noise))
            training = dp_accounting.SelfComposedDpEvent(batch, steps)
            return dp_accounting.ComposedDpEvent([counts, training])

        too_little = min(self.least_noise / 4, 0.3)
        plenty = 2 * self.least_noise * math.sqrt(steps / (1 - spent))
        return dp_accounting.calibrate_dp_mechanism(
            lambda: dp_accounting.pld.PLDAccountant(value_discretization_interval=epsilon / 1000),
            everything,
            epsilon,
            delta,
            dp_accounting.ExplicitBracketInterval(too_little, plenty),
            tol=too_little / 100,
        )
