"""Numbers and dates come out as the data has them."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import cddgen
from cddgen.records.inference import LabelRules, learn_label
from cddgen.records.progressions import Bounds, Support
from tests.helpers import coins

RULES = LabelRules(min_count=5, label_bins=10, real_numbers=True, number_bins=48)
RNG = np.random.default_rng(0)


def redrawn(cells, rows=3000, **options):
    table = pd.DataFrame({"x": cells, **options.pop("beside", {})})
    return coins(table, labels="x", settings={}, **options).sample(rows).x


@pytest.mark.parametrize(
    "numbers",
    [
        RNG.lognormal(7, 1.5, 3000).round(2),
        RNG.normal(0, 1e-7, 3000),
        np.r_[RNG.integers(10, 20, 1400), RNG.integers(90_000, 99_000, 1600)],
        np.where(RNG.random(3000) < 0.6, 0, RNG.exponential(40, 3000).round(1)),
    ],
    ids=["skewed", "tiny", "two modes", "mostly zero"],
)
def test_numbers_keep_their_distribution_and_their_range(numbers):
    drawn = redrawn(numbers)
    assert stats.ks_2samp(drawn, numbers).statistic < 0.035
    assert np.sort(numbers)[4] <= drawn.min() < drawn.max() <= np.sort(numbers)[-5]
    assert drawn.nunique() > 0.8 * len(set(numbers))
    assert not drawn.between(20, 80_000).any() or ((numbers > 20) & (numbers < 80_000)).any()


def test_round_numbers_spikes_texts_and_gaps_keep_their_shares():
    pay = RNG.integers(20_000, 900_000, 4000)
    pay = np.where(RNG.random(4000) < 0.5, pay // 1000 * 1000, pay).astype(str)
    kinds = RNG.choice(["", "undisclosed", "50000", "other"], 4000, p=[0.1, 0.05, 0.15, 0.7])
    real = pd.Series(np.where(kinds == "other", pay, kinds))
    drawn = redrawn(real, 8000)
    for pattern in ("", "undisclosed", "50000", r"\d+000"):
        share = real.str.fullmatch(pattern).mean()
        assert drawn.str.fullmatch(pattern).mean() == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("spell", "pattern"),
    [
        ("{:.2f}".format, r"\d+\.\d\d"),
        ("${:,.2f}".format, r"\$\d{1,3}(,\d{3})*\.\d\d"),
        (lambda number: f"{number:.1f} €".replace(".", ","), r"\d+,\d €"),
        (lambda number: f"{int(number)}.99", r"\d+\.99"),
        (lambda number: f"{int(number)}.0", r"\d+\.0"),
    ],
)
def test_numbers_keep_their_spelling(spell, pattern):
    drawn = redrawn(list(map(spell, RNG.uniform(5, 9000, 800))), 500)
    assert drawn.str.fullmatch(pattern).all()
    assert drawn.nunique() > 400


def test_an_extreme_that_one_person_holds_many_times_never_shows():
    numbers = np.r_[RNG.integers(100, 900, 500), 10**6 + np.arange(20), [10**7] * 9]
    people = np.r_[np.arange(500), [0] * 29]
    drawn = redrawn(numbers, beside={"who": people}, person="who")
    assert drawn.max() < 900


@given(st.lists(st.floats(-1e9, 1e9) | st.integers(0, 30), min_size=10, max_size=200), st.data())
def test_any_numbers_give_bins_of_enough_people_and_draws_within_them(numbers, data):
    numbers = np.array([*numbers, *range(25)], float)
    label = learn_label("x", numbers, RULES, "number")
    assert np.bincount(label.encode(numbers)).min() >= 5
    bins = np.arange(label.bins)
    uniforms = np.full(len(bins), data.draw(st.floats(0, 1, exclude_max=True)))
    drawn = label.support.draw(bins, Bounds.of(-np.inf, np.inf, len(bins)), uniforms)
    assert label.encode(label.spelt(drawn)).tolist() == bins.tolist()
    assert np.sort(numbers)[4] <= drawn.min() <= drawn.max() <= np.sort(numbers)[-5]


def test_draws_within_bounds_against_a_list_of_all_the_values():
    support = Support([(0, 2, 10, 5.0), (3, 5, 3, 6.0), (7, 1, 1, 4.0)], [])
    weights = pd.Series([0.5] * 10 + [2] * 3 + [4], [*range(0, 20, 2), 3, 8, 13, 7])
    weights = weights.groupby(level=0).sum().loc[4:13]
    uniforms = (np.arange(2100) + 0.5) / 2100
    drawn = support.draw(np.zeros(2100, int), Bounds.of(3.5, 13, 2100), uniforms)
    shares = pd.Series(drawn).value_counts(normalize=True).to_dict()
    assert shares == pytest.approx((weights / weights.sum()).to_dict(), abs=1e-3)
    assert support.shares(Bounds.of(3.5, 13, 1)).item() == pytest.approx(weights.sum() / 15)


MOMENTS = pd.DatetimeIndex(RNG.choice(pd.bdate_range("2021-01-01", "2024-01-01"), 900))
MOMENTS += pd.to_timedelta(RNG.integers(8 * 3600_000, 17 * 3600_000, 900), "ms")


@pytest.mark.parametrize(
    ("spell", "pattern"),
    [
        (lambda at: f"{at:%Y%m%d}", r"202\d{5}"),
        (lambda at: f"{at:%d-%b-%y}".upper(), r"\d\d-[A-Z]{3}-2\d"),
        (
            lambda at: f"{at.month}/{at.day}/{at.year} {at.hour}:{at:%M}",
            r"([1-9]\d?/){2}\d{4} [1-9]\d?:\d\d",
        ),
        (lambda at: at.isoformat(timespec="milliseconds") + "Z", r"[\d-]{10}T[\d:]{8}\.\d{3}Z"),
        (lambda at: at.isoformat(timespec="seconds") + "+05:30", r"[\d-]{10}T[\d:]{8}\+05:30"),
    ],
)
def test_dates_keep_their_spelling_their_weekdays_and_their_hours(spell, pattern):
    real = pd.Series(map(spell, MOMENTS))
    drawn = redrawn(real, 900)
    assert drawn.str.fullmatch(pattern).all()
    assert drawn.nunique() > 0.85 * real.nunique()
    real, drawn = (pd.to_datetime(texts, format="mixed") for texts in (real, drawn))
    assert real.min() < drawn.min() < drawn.max() < real.max()
    assert set(drawn.dt.day_of_week) == set(range(5))
    assert set(drawn.dt.hour) == set(real.dt.hour)


@pytest.mark.parametrize("frequency", ["MS", "ME"])
def test_monthly_dates_stay_monthly(frequency):
    months = pd.date_range("1990-01-01", "2020-01-01", freq=frequency).strftime("%d/%m/%Y")
    drawn = redrawn(RNG.choice(months, 400))
    assert set(drawn) <= set(months)
    assert drawn.nunique() > 250


def test_times_without_a_day_and_typed_times_come_back_as_they_were():
    assert all(
        re.fullmatch(r"(0[89]|1[0-6]):\d\d", at) for at in redrawn(MOMENTS.strftime("%H:%M"))
    )
    typed = redrawn(MOMENTS.floor("min"))
    assert typed.dtype.kind == "M"
    assert (typed.dt.second == 0).all()


def test_few_numbers_invent_none():
    drawn = redrawn([*RNG.choice([1, 2, 3, 4, 6, 7, 8], 300), 5, 40])
    assert set(drawn) == {1, 2, 3, 4, 6, 7, 8}


def test_a_saved_model_draws_the_same_numbers(tmp_path):
    table = pd.DataFrame({"x": RNG.normal(size=900).round(3), "at": MOMENTS.strftime("%x %H:%M")})
    model = coins(table, all_columns=True, settings={}, out=tmp_path / "model")
    assert cddgen.load(tmp_path / "model").sample(300).head(20).equals(model.sample(20))
