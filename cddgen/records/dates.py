"""Learns a column of dates: its days, with their weekly or monthly rhythm, and its times of day."""

import dataclasses

import numpy as np
from jaxtyping import Float

from cddgen.records.distributions import (
    UNNAMED,
    Precision,
    learn_number,
    scaled,
    with_progressions,
)
from cddgen.records.holdings import Holdings, headcounts
from cddgen.records.labels import DAY, HOUR, Date, Number, midnight, time_of_day
from cddgen.records.progressions import Progression

CLOCK_BINS = 24
MINUTE, WEEK = 60, 7
ONE_DAY = np.timedelta64(1, "D")


def learn_date(label: Date, held: Holdings, bins: int) -> Date:
    days = dataclasses.replace(held, numbers=midnight(held.numbers) / DAY)
    learnt = by_month(days, bins) or by_day(days, bins)
    progressions, edges = learnt.progressions, learnt.edges
    label = dataclasses.replace(label, progressions=progressions, edges=edges)
    times = Holdings.of(time_of_day(held.numbers), held.people, held.floor)
    if times.take(times.numbers > 0).are_enough:
        clock = learn_clock(times)
        label = dataclasses.replace(label, clock=clock, span=span_of(label, held, clock))
    named = with_progressions(label, progressions, edges)
    return dataclasses.replace(label, values=named.values)


def by_day(days: Holdings, bins: int) -> Number:
    """Days that few people hold are drawn by the share of their weekday."""
    weekdays = days.numbers.astype(int) % WEEK
    counts = np.bincount(weekdays, minlength=WEEK)
    is_kept = headcounts(weekdays, days.people, WEEK) >= days.floor
    weekly = [Precision(WEEK, day, float(counts[day])) for day in np.flatnonzero(is_kept).tolist()]
    # Among few dates, a weekday is rare by chance.
    is_telling = len(days) >= 4 * WEEK * days.floor
    precisions = weekly if weekly and is_telling else [Precision(1, 0, 1)]
    return scaled(learn_number(UNNAMED, days, bins, precisions), DAY)


def by_month(days: Holdings, bins: int) -> Number | None:
    """For dates that are all one day of their months, or all the last."""
    dates = days.numbers.astype("datetime64[D]")
    months, next_months = (own.astype("datetime64[M]") for own in (dates, dates + ONE_DAY))
    months = next_months if (next_months > months).all() else months
    offsets = np.unique(dates - months).astype(int)
    if len(offsets) > 1:
        return None

    def seconds(numbers: Float[np.ndarray, " months"]) -> list[float]:
        firsts = np.ceil(numbers).astype("datetime64[M]").astype("datetime64[D]")
        return ((firsts.astype(float) + offsets) * DAY).tolist()

    in_months = dataclasses.replace(days, numbers=months.astype(float))
    learnt = learn_number(UNNAMED, in_months, bins)
    progressions = [
        Progression(day, DAY, 1, weight / count)
        for first, step, count, weight in learnt.progressions
        for day in seconds(first + step * np.arange(count))
    ]
    return with_progressions(learnt, progressions, seconds(np.array(learnt.edges, float)))


def learn_clock(times: Holdings) -> Number:
    """Times are round in minutes, where numbers are in tens."""
    unit = 1 if (times.numbers % MINUTE).any() else MINUTE
    in_units = dataclasses.replace(times, numbers=times.numbers / unit)
    return scaled(learn_number(UNNAMED, in_units, CLOCK_BINS), unit)


def span_of(days: Date, held: Holdings, clock: Number) -> list[float]:
    """The first and the last day are cut to the hours that enough people reach."""
    low, high = held.extremes(held.floor)
    hours = float(np.ceil(low / HOUR) * HOUR), float(np.floor(high / HOUR) * HOUR)
    low, high = hours if high - low > DAY else (low, high)
    return [max(low, days.support.low + clock.limits[0]), min(high, days.support.high + DAY)]
