"""Fills in rows' labels one at a time, within the rules and the conditions. Nothing is rejected."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float, Int

from cddgen.errors import UserError
from cddgen.records.conditions import Conditions, shares_within
from cddgen.records.derived import Clock, Gap, Level, ListSize
from cddgen.records.labels import DAY, UNKNOWN, Date, Number, midnight, time_of_day
from cddgen.records.progressions import Bounds, Numbers, pick
from cddgen.records.rules import Bans, Order, Within
from cddgen.records.schema import Schema

DRAFT_ROWS = 2048  # At a time, since each row has a weight for each value of a column.
NEVER_ZERO = 1e-30  # What the rules leave can be drawn, however unlikely the model finds it.
LONGEST_SHIFT = 3 * DAY  # Enough to step over a weekend, or to the end of a month.

# The chances of a head's values in each row, given the heads that are not UNKNOWN.
type Shares = Callable[[Int[np.ndarray, "rows heads"], int], Float[np.ndarray, "rows values"]]


def drawing_order(schema: Schema) -> list[int]:
    """The labels in their own order, but a city before its country."""
    parents = [rule.parent for rule in schema.rules if isinstance(rule, Within)]
    return sorted(range(len(schema.labels)), key=parents.count)


def head_order(schema: Schema) -> list[int]:
    """All the heads, as they are drawn if nothing is given."""
    order = [head for head, _ in schema.heads_of(ListSize)]
    for column in drawing_order(schema):
        order += [head for head, gap in schema.heads_of(Gap) if gap.end == column]
        order += [column, *(head for head, own in schema.heads_of(Clock) if own.column == column)]
    return order + [head for head, _ in schema.heads_of(Level)]


class Draft:
    """Rows in the making.

    `picks` has a uniform number for each head, and `details` two for each label: one for the
    number within a bin, and one for a time of day.
    """

    def __init__(
        self,
        schema: Schema,
        conditions: Conditions,
        given: Int[np.ndarray, " given"],
        picks: Float[np.ndarray, "rows heads"],
        details: Float[np.ndarray, "rows labels 2"],
        shares: Shares,
    ) -> None:
        self.schema, self.ranges, self.given = schema, conditions.ranges, given
        self.picks, self.details, self.shares = picks, details, shares
        self.labels = np.tile(conditions.labels, (len(picks), 1))
        self.numbers = np.full(details.shape[:2], np.nan)
        self.filled = set(np.flatnonzero(conditions.labels != UNKNOWN).tolist())
        for column in self.filled & self.ranges.keys():
            self.numbers[:, column] = self.ranges[column][0]
        self.derive()

    def derive(self) -> None:
        """Sets the heads that follow from the numbers so far."""
        for head, clock in self.schema.heads_of(Clock):
            self.labels[:, head] = clock.number.bins_of(time_of_day(self.numbers[:, clock.column]))
        for head, gap in self.schema.heads_of(Gap):
            self.labels[:, head] = gap.number.bins_of(gap.between(self.numbers))

    def draw(self, head: int, weights: np.ndarray | float = 1.0) -> Int[np.ndarray, " rows"]:
        chances = (self.shares(self.labels, head) + NEVER_ZERO) * weights
        return pick(chances, self.picks[:, head].astype(float))

    def fill(self, columns: Sequence[int]) -> None:
        for column in columns:
            if column not in self.filled:
                self.fill_label(column)
                self.filled.add(column)

    def fill_label(self, column: int) -> None:
        label, weights = self.schema.labels[column], self.allowed(column)
        if not (isinstance(label, Number) and label.bins):
            self.labels[:, column] = self.draw(column, weights)
            return
        bounds = self.bounds(column, label)
        is_open = np.ones_like(weights, bool)
        is_open[:, : label.bins] = label.support.shares(label.whole(bounds)) > 0
        is_open[bounds.low > bounds.high, : label.bins] = False
        # Where the bounds leave no bin, the number is the nearest bound.
        weights = np.where((weights * is_open).any(axis=1)[:, None], weights * is_open, weights)
        places = self.draw(column, weights)
        numbers = label.support.draw(places, label.whole(bounds), self.details[:, column, 0])
        numbers, has_time = self.past_anchor(column, label, numbers, bounds)
        self.labels[:, column] = np.where(np.isnan(numbers), places, label.bins_of(numbers))
        if isinstance(label, Date) and label.clock:
            rest = Bounds(bounds.low - numbers, bounds.high - numbers)
            numbers = np.where(has_time, numbers, numbers + self.time(column, label.clock, rest))
        self.numbers[:, column] = np.clip(numbers, *bounds)
        self.derive()

    def allowed(self, column: int) -> Float[np.ndarray, "rows values"]:
        """A weight for each value. Rules that were only found give way to what is asked for."""
        label = self.schema.labels[column]
        wanted = np.ones(len(label.values), np.float32)
        if column in self.ranges:
            wanted *= shares_within(label, self.ranges[column])

        def left_by(bans: Bans) -> Float[np.ndarray, "rows values"]:
            return wanted * ~(bans.barred(column, self.labels) | bans.barred_by(column, self.given))

        weights = left_by(self.schema.bans)
        if (is_stuck := ~weights.any(axis=1)).any():
            weights[is_stuck] = left_by(self.schema.binding_bans)[is_stuck]
            if not weights.any(axis=1).all():
                raise UserError(f"The rules and what is given leave no value of {label.name!r}.")
        return weights

    def bounds(self, column: int, label: Number) -> Bounds:
        bounds = Bounds.of(*label.limits, len(self.labels))
        bounds = bounds.narrowed(*self.ranges.get(column, (np.nan, np.nan)))
        for rule in self.schema.rules:
            if isinstance(rule, Order) and column in (rule.low, rule.high):
                low, high = self.reach(rule.low + rule.high - column)
                margin = label.resolution if rule.strict else 0
                if column == rule.high:
                    bounds = bounds.narrowed(low + margin, np.nan)
                else:
                    bounds = bounds.narrowed(np.nan, high - margin)
        return bounds

    def reach(self, column: int) -> Bounds:
        """Where another label's number is, or will be. NaN if it may hold none."""
        label = self.schema.labels[column]
        assert isinstance(label, Number)
        if column in self.filled:
            return Bounds(self.numbers[:, column], self.numbers[:, column])
        if column not in self.ranges and label.bins < len(label.values):
            return Bounds.of(np.nan, np.nan, len(self.labels))
        bounds = Bounds.of(*label.limits, len(self.labels))
        return bounds.narrowed(*self.ranges.get(column, (np.nan, np.nan)))

    def measure(self, head: int, number: Number, bounds: Bounds, uniforms: Numbers) -> Numbers:
        """Draws a derived head, and a number of its bin."""
        bounds = Bounds.of(-np.inf, np.inf, len(uniforms)).narrowed(*bounds)
        bins = self.draw(head, number.support.shares(bounds) > 0)
        return number.support.draw(bins, bounds, uniforms)

    def time(self, column: int, clock: Number, bounds: Bounds) -> Numbers:
        uniforms = self.details[:, column, 1]
        for head, own in self.schema.heads_of(Clock):
            if own.column == column:
                return self.measure(head, clock, bounds, uniforms)
        bounds = Bounds.of(-np.inf, np.inf, len(uniforms)).narrowed(*bounds)
        return clock.support.draw_anywhere(bounds, uniforms)

    def past_anchor(
        self, column: int, label: Number, numbers: Numbers, bounds: Bounds
    ) -> tuple[Numbers, np.ndarray]:
        """Where a gap leads here from a label that is filled, draws the gap in place of the number.

        The second result marks the numbers that have their time of day already.
        """
        for head, gap in self.schema.heads_of(Gap):
            anchor = gap.start + gap.end - column
            if column not in (gap.start, gap.end) or anchor not in self.filled:
                continue
            starts, sign = self.numbers[:, anchor], 1 if column == gap.end else -1
            if gap.whole_days:
                starts, bounds = midnight(starts), label.whole(bounds)
            room = Bounds(*(sign * (end - starts) for end in bounds[::sign]))
            gaps = self.measure(head, gap.number, room, self.details[:, column, 0])
            reached = starts + sign * gaps
            if gap.whole_days:
                nearest = label.support.nearest(np.nan_to_num(reached), bounds)
                reached = np.where(np.abs(nearest - reached) <= LONGEST_SHIFT, nearest, reached)
            is_reached = ~np.isnan(reached + numbers)
            return np.where(is_reached, reached, numbers), is_reached & (not gap.whole_days)
        return numbers, np.zeros(len(numbers), bool)
