"""Noise, releases and clipping, against naive versions."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cddgen.records.layouts import Layout
from cddgen.records.schema import ItemList, Rows, Schema
from cddgen.records.sets import Sets
from cddgen.sets.methods.autoregressive.layers import random_params
from cddgen.sets.methods.autoregressive.losses import loss
from cddgen.sets.methods.autoregressive.network import Network
from cddgen.sets.methods.private import noise, plan, pooling, releases, stand_ins, steps
from cddgen.sets.methods.private.budget import Budget
from cddgen.sets.methods.private.survey import rows_by_person
from cddgen.sets.methods.registry import presets

BUDGET = Budget(epsilon=4.0, delta=1e-6, public_vocabulary=False, has_items=True, columns=1)


def config_with(**changes):
    return presets().config("private", {"epsilon": 4} | changes)


def test_the_noise_has_its_distribution():
    assert stats.kstest(noise.normal(100_000), "norm").pvalue > 1e-6
    assert stats.kstest([noise.laplace() for _ in range(5000)], "laplace").pvalue > 1e-6


@given(st.lists(st.frozensets(st.integers(0, 9)), min_size=1, max_size=8))
def test_one_person_moves_the_weights_by_a_length_of_one(people):
    held = Sets.from_dense(np.array([[item in own for item in range(10)] for own in people]))
    others = held.take(np.arange(1, len(people)))
    moved = releases.noisy_weights(held, 0.0) - releases.noisy_weights(others, 0.0)
    assert np.linalg.norm(moved) == pytest.approx(min(len(people[0]), 1))


def test_histograms_share_a_persons_length_among_their_columns():
    values = np.array([[0, 1, -1, 2]] * 7)
    counts, deviation = releases.noisy_histograms(values, [20_000] * 4, 0.01)
    assert deviation == pytest.approx(0.02)
    assert [own[:3].round().tolist() for own in counts] == [
        [7, 0, 0],
        [0, 7, 0],
        [0] * 3,
        [0, 0, 7],
    ]
    assert counts[2].std() == pytest.approx(0.02, rel=0.05)


@pytest.mark.parametrize("deviation", [0.1, 3.0])
def test_the_threshold_stops_one_persons_names(deviation):
    least = releases.threshold(deviation, 1e-3)
    names = np.arange(1, releases.MOST_NAMES + 1)
    slips = 1 - stats.norm.cdf(least, names**-0.5, deviation) ** names
    assert 0.99e-3 < slips.max() <= 1e-3 * (1 + 1e-9)


def test_the_union_finds_what_many_hold_and_nothing_of_one_person():
    people = np.arange(2000)
    held = Sets.from_pairs(np.r_[people, people], np.r_[people % 4, 4 + people], 2000, 3000)
    found = releases.noisy_union(held, BUDGET, "vocabulary", 5)
    assert np.flatnonzero(found).tolist() == [0, 1, 2, 3]


def test_denoising_gives_little_to_ids_that_nobody_holds():
    true = np.repeat([0, 30, 500], [5000, 100, 10])
    noisy = true + np.random.default_rng(0).normal(0, 5, len(true))
    counts = releases.denoised(noisy, 5.0)
    assert counts[:5000].sum() < 0.15 * noisy[:5000].clip(0).sum()
    assert counts[5000:5100].mean() == pytest.approx(30, abs=2)
    assert (counts[5100:] == noisy[5100:]).all()


@pytest.mark.parametrize(
    ("text", "digits", "described"),
    [
        ("$1,234.50", 2, ("$1,2", "00.00")),
        ("-0.0456", 1, ("-0.04", "00")),
        ("12.5%", 2, ("12.", "0%")),
        ("75", 2, ("75",)),
        ("Less than 1 year", 1, ("Less than 1 year",)),
    ],
)
def test_a_number_is_described_by_its_first_digits(text, digits, described):
    own = stand_ins.roughly(text, digits)
    assert own == described
    assert {stand_ins.roughly(cell, digits) for cell in own.cells(9, np.random.default_rng(0))} == {
        own
    }


def test_batches_take_each_person_by_a_coin_of_their_own():
    people = np.repeat(np.arange(50), [151] + [1] * 49)
    rows = Rows(Sets.empty(200), people[:, None], people)
    config = config_with(people=50, batch_size=10, largest_size=1)
    batch, _, is_present = plan.poisson_batches(config, rows, rows_by_person(people, 200), 4000)
    views = batch.labels[..., 0, :]
    assert (views == views[..., :1]).all()
    times = np.bincount(views[is_present][:, 0])
    assert (
        stats.binom.ppf(1e-8, 4000, 0.2)
        < times.min()
        <= times.max()
        < stats.binom.isf(1e-8, 4000, 0.2)
    )
    assert is_present.sum(axis=(1, 2)).var() == pytest.approx(50 * 0.2 * 0.8, rel=0.15)


TABLE = {
    "label_sizes": (3, 5, 5),
    "list_starts": (0, 6),
    "list_heads": (1, 2),
    "head_order": (1, 2, 0),
}


@pytest.mark.parametrize("shape", [{"label_sizes": (3,)}, TABLE])
def test_the_noisy_sum_against_each_persons_whole_gradient(shape):
    sizes = {"items": 12, "sizes": 5, "paired": 7, "label_shortcut": 32, "exact_counts": 4}
    network = Network(width=4, hidden=4, blocks=1, **sizes, **shape)
    rng = np.random.default_rng(0)
    shapes = random_params(network, 0)
    params = jax.tree.map(lambda own: rng.normal(0, 0.3, own.shape).astype("f"), shapes)
    params = jax.device_put(params)
    sets = noise.capped(Sets.from_dense(rng.random((90, 12)) < 0.25), 4)
    rows = Rows(sets, rng.integers(-1, 3, (90, len(network.label_sizes))))
    config = config_with(people=90, batch_size=50, largest_size=4, clip_norm=3)
    drawn = plan.poisson_batches(config, rows, rows_by_person(None, 90), 1)
    people, keys, is_present = jax.tree.map(lambda own: own[0], drawn)
    added = jax.tree.map(lambda own: rng.normal(size=own.shape).astype("f"), steps.learnt(params))
    ours = jax.jit(
        lambda *args: steps.noisy_sum(params, network, config, steps.PrivateBatch(*args))
    )(people, keys, is_present, added)

    whole = jax.grad(lambda params, key, batch: loss(params, network, config, key, batch)[0])
    present = jax.tree.map(lambda own: jnp.asarray(own[is_present]), (keys, people))
    gradients = jax.device_get(jax.jit(jax.vmap(whole, (None, 0, 0)))(params, *present))
    scales = {name: np.array(own) for name, own in steps.scales(network, params).items()}
    scales["item_kernel"] = scales["item_kernel"][:, None]
    expected, lengths = dict(added), []
    for person in range(is_present.sum()):
        own = {name: gradients[name][person] * scale for name, scale in scales.items()}
        lengths.append(np.sqrt(sum(np.sum(part**2) for part in own.values())))
        expected = {name: expected[name] + own[name] / max(lengths[-1], 3) for name in own}
    assert min(lengths) < 3 < max(lengths)
    for name, total in expected.items():
        np.testing.assert_allclose(ours[name], total, atol=1e-4)


def test_pooled_items_share_their_pools_chance():
    lists = [ItemList(name=name, values=list(map(str, range(200)))) for name in "ab"]
    schema = Schema(Layout(kind="table", columns=["a", "b"], items=""), lists)
    pools = pooling.pools_of(config_with(learnt_items=2), schema)
    assert pools[[0, 1, 2, 129, 130, 200, 330]].tolist() == [0, 1, 2, 129, 2, 130, 132]

    rng, shares = np.random.default_rng(0), 1 / np.bincount(pools)[pools]
    shapes = {
        "item_table": (260, 3),
        "item_kernel": (3, 260),
        "item_bias": 260,
        "pair_halves": (2, 2),
    }
    params = {name: rng.normal(size=shape) for name, shape in shapes.items()}

    def weights_given(own, item):
        return np.exp(own["item_table"][item] @ own["item_kernel"] + own["item_bias"])

    whole = weights_given(pooling.unpooled(params, pools, np.log(shares)), 330)
    np.testing.assert_allclose(np.bincount(pools, whole), weights_given(params, 132))
