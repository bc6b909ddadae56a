"""The default's parts against naive versions and exact enumeration."""

import collections
import dataclasses
import itertools
import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from cddgen.sets.methods.autoregressive import (
    calibration,
    drawing,
    losses,
    masking,
    steps,
    stopping,
)
from cddgen.sets.methods.autoregressive.heads import HeadLogits
from cddgen.sets.methods.autoregressive.layers import Layers, random_params
from cddgen.sets.methods.autoregressive.memorization import RarePriors
from cddgen.sets.methods.autoregressive.network import IMPOSSIBLE, Network
from cddgen.sets.methods.autoregressive.sizes import reveal_log_probs
from cddgen.sets.methods.autoregressive.state import initial_state
from cddgen.sets.methods.registry import presets
from tests.helpers import packed, softmax

NETWORK = Network(
    items=16,
    label_sizes=(3, 2),
    sizes=6,
    width=8,
    hidden=8,
    blocks=2,
    paired=5,
    label_shortcut=32,
    exact_counts=16,
)
CONFIG = presets().config()


@pytest.fixture(scope="module")
def params():
    rng = np.random.default_rng(0)
    return jax.tree.map(
        lambda p: rng.normal(0, 0.3, p.shape).astype("f"), random_params(NETWORK, 0)
    )


def next_item(p, held, size, labels):
    """The network, written out for one row."""
    p, held = jax.tree.map(np.float64, p), sorted(held)
    k, sized = len(held), size >= 0
    values = [0 if v < 0 else first + v for v, first in zip(labels, (1, 4), strict=True)]
    exact = [k, 16 + size + 1, 32 + sized * (size - k + 1)]
    smooth = [np.log1p(k), np.log1p(max(size, 0)), sized * k / max(size, 1), sized]
    h = p["item_table"][held].sum(0) + p["label_table"][values].sum(0)
    h = h + p["count_table"][exact].sum(0) + smooth @ p["count_table"][48:]

    def unit(v):
        return v / np.sqrt(np.mean(v**2) + 1e-6)

    for w, b, out in zip(p["expand"], p["expand_bias"], p["contract"], strict=True):
        h = h + np.maximum(unit(h) @ w + b, 0) @ out
    logits = np.r_[unit(h), p["label_shortcut"][values].sum(0)] @ p["item_kernel"] + p["item_bias"]
    for a, b in itertools.product(held, range(5)):
        logits[b] += p["pair_halves"][a, b] + p["pair_halves"][b, a] if a < 5 else 0
    logits[held] = -np.inf
    return softmax(logits)


def test_the_item_loss_against_a_naive_version(params):
    rng = np.random.default_rng(1)
    dense, labels = rng.random((12, 16)) < 0.2, rng.integers(-1, 2, (2, 12))
    batch = jax.tree.map(jnp.asarray, masking.Batch(packed(dense), labels))
    masked = masking.mask(CONFIG, jax.random.key(0), batch)
    layers = Layers(NETWORK, jax.device_put(params))
    context = losses.context_of(layers, masked)
    logits = layers.items(layers.code(context)[:12], context)
    nll, masked = jax.device_get((losses.item_nll(logits, masked), masked))
    for row, ours in enumerate(nll):
        shown = set(masked.shown.ids[masked.shown.rows == row])
        size = -1 if masked.size_hidden[row] else dense[row].sum()
        odds = next_item(
            params, shown, size, np.where(masked.labels_hidden[row], -1, labels[:, row])
        )
        hidden = list(set(np.flatnonzero(dense[row])) - shown)
        assert ours == pytest.approx(-np.log(odds[hidden]).sum(), rel=1e-3, abs=1e-4)


def test_drawn_sets_follow_the_chain_rule(params):
    rows, labels = 20_000, [1, -1]
    uniforms = np.random.default_rng(0).random((5, rows, 2), "f")
    heads, given = np.tile([3, *labels], (rows, 1)), np.arange(16) == 2
    drawn = drawing.draw_items(Layers(NETWORK, params), given, heads, uniforms)
    assert (drawn[2:] == 16).all()
    seen = collections.Counter(zip(*drawn[:2].tolist(), strict=True))
    first = next_item(params, {2}, 3, labels)
    expected = {
        (a, b): rows * first[a] * chance
        for a in set(range(16)) - {2}
        for b, chance in enumerate(next_item(params, {2, a}, 3, labels))
        if chance
    }
    assert seen.keys() <= expected.keys()
    assert stats.chisquare([seen[pair] for pair in expected], list(expected.values())).pvalue > 1e-3


def test_heads_that_change_one_at_a_time_give_what_jax_gives_at_once():
    network = dataclasses.replace(
        NETWORK, list_starts=(0, 9), list_heads=(0, 1), ordered=(3, 0), smooth_features=2
    )
    rng, given = np.random.default_rng(0), np.isin(np.arange(16), [2, 11])
    params = jax.tree.map(
        lambda p: rng.normal(0, 0.3, p.shape).astype("f"), random_params(network, 0)
    )
    ours, theirs = Layers(network, params), Layers(network, jax.device_put(params))
    items = jax.device_put(ours.embed(given[None]).repeated(50))
    at_once = jax.jit(lambda heads: theirs.heads(theirs.code(theirs.context(items, heads))))
    logits_of, heads = HeadLogits(ours, given, 50), np.full((50, 3), -1)
    for head in (1, 0, 2, 1):
        heads[:, head] = rng.integers(-1, network.head_sizes[head], 50)
        np.testing.assert_allclose(logits_of(heads, head), at_once(heads)[head], atol=1e-4)


@pytest.mark.parametrize("uniform", [0.0, 0.5, np.nextafter(np.float32(1), np.float32(0))])
def test_an_impossible_item_is_never_picked(uniform):
    rng = np.random.default_rng(0)
    logits = np.where(rng.random((500, 64)) < 0.9, IMPOSSIBLE, rng.normal(0, 50, (500, 64)))
    logits[np.arange(500), rng.integers(0, 64, 500)] = -200
    excluded = np.nonzero(logits == IMPOSSIBLE)
    weights = drawing.unnormalized(logits.astype("f"), excluded).reshape(500, 4, 16)
    picked = drawing.pick_item(weights, np.full((500, 2), uniform, "f"))
    assert (logits[np.arange(500), picked] > IMPOSSIBLE).all()


def test_a_row_is_filled_from_very_unlikely_items_and_never_from_padding(params):
    bias = np.where(np.arange(16) < 3, -200, IMPOSSIBLE).astype("f")
    layers, heads = Layers(NETWORK, params | {"item_bias": bias}), np.tile([3, 0, 0], (50, 1))
    uniforms = np.random.default_rng(0).random((3, 50, 2), "f")
    drawn = drawing.draw_items(layers, np.zeros(16, bool), heads, uniforms)
    assert (np.sort(drawn.T) == [0, 1, 2]).all()


def test_the_reveal_odds_are_those_of_the_masking():
    dense = np.arange(6) < np.tile([2, 5], 10_000)[:, None]
    batch = jax.tree.map(jnp.asarray, masking.Batch(packed(dense), np.zeros((0, len(dense)), int)))
    shown = np.asarray(masking.mask(CONFIG, jax.random.key(0), batch).held[: len(dense)])
    odds = np.exp(reveal_log_probs(jnp.array([2]), 6)[0]) * math.factorial(2)
    for size in (2, 5):
        one_pair = np.mean(shown[dense.sum(1) == size] == 2) / math.comb(size, 2)
        assert one_pair == pytest.approx(odds[size], rel=0.08)


def test_size_shares_tell_no_rare_count_and_no_extreme_size():
    sizes = np.repeat([2, 3, 4, 6, 7, 90], [50, 1, 3, 40, 5, 1])
    counts = 100 * np.exp(calibration.size_log_shares(sizes, np.arange(100), floor=5))
    np.testing.assert_allclose(counts, [0, 0, 50, 4 / 3, 4 / 3, 4 / 3, 40, 6])
    one_person_has_the_long_sets = np.minimum(np.arange(100), 94)
    shares = np.exp(calibration.size_log_shares(sizes, one_person_has_the_long_sets, floor=5))
    np.testing.assert_allclose(100 * shares, [0, 0, 50, 4 / 3, 4 / 3, 4 / 3, 46])


def reviews(losses_seen, **changes):
    """The steps at which a phase ends, with a review every 100 steps."""
    config, state, ends = (
        presets().config(changes={"settle": 2} | changes),
        initial_state({}, ()),
        [],
    )
    for loss in losses_seen:
        state = state._replace(steps=state.steps + 100)
        state, stop = stopping.judge(config, state, jnp.float32(loss))
        ends += [int(state.steps)] * bool(stop)
    return ends[:2]


@pytest.mark.parametrize(
    ("losses_seen", "changes", "ends"),
    [
        ([9, 8, 7] + [7] * 20, {}, [600, 1800]),
        ([9, 9, 9, 8] + [9] * 20, {}, [700, 2100]),  # A gain starts the patience again.
        ([9, 8.99, 8.98, 8.97] + [1] * 9, {"tolerance": 0.01}, [400, 1200]),
        ([9, 9] + [9] * 9, {"patience": 1, "settle": 0.5}, [200, 300]),
        (range(50, 30, -1), {"max_steps": 900}, [300, 900]),
        (range(50, 30, -1), {}, []),
    ],
)
def test_settling_starts_when_the_held_out_loss_stalls(losses_seen, changes, ends):
    assert reviews(losses_seen, **changes) == ends


def test_the_rate_warms_up_stays_level_and_settles_to_zero():
    level = initial_state({}, ())
    settling = level._replace(settling=jnp.bool_(True), settle_from=100, settle_steps=200)
    cases = [(level, 0), (level, 14), (level, 5000), (settling, 100), (settling, 250)]
    cases += [(settling, 300), (settling, 400)]
    rates = [steps.learning_rate(CONFIG, state._replace(steps=step)) for state, step in cases]
    expected = CONFIG.learning_rate * np.array([1 / 30, 0.5, 1, 1, 0.25, 0, 0])
    np.testing.assert_allclose(rates, expected, rtol=1e-6)


def test_the_prior_is_gaussian_up_to_its_limit(params):
    config = presets().config(
        changes={"width": 8, "item_prior": 3, "pair_prior": 7, "label_prior": 2}
    )

    def penalty(p):
        items = jnp.sum(p["item_table"] ** 2) + jnp.sum(p["item_kernel"][:8] ** 2)
        labels = jnp.sum(p["item_kernel"][8:] ** 2)
        return (
            (
                200 * jnp.sum(p["head_kernel"][:, :6] ** 2)
                + 3 * items
                + 2 * labels
                + 7 * jnp.sum(p["pair_halves"] ** 2)
            )
            / 2
            / 50
        )

    ones = jax.tree.map(np.ones_like, params)
    grads, _ = jax.jit(steps.huber_prior(config, rows=50, sizes=6).update)(ones, (), params)
    for name, expected in jax.jit(jax.grad(penalty))(params).items():
        np.testing.assert_allclose(grads[name], 1 + expected.clip(-3 / 50, 3 / 50), rtol=1e-6)


def test_each_rare_name_has_its_own_prior(params):
    precisions, limits = np.zeros((2, 16 + 5))
    precisions[[3, 17]], limits[[3, 17]] = (10, 1000), (1000, 2)
    prior = steps.rare_prior(NETWORK, RarePriors(precisions, limits), rows=5)
    grads, _ = prior.update(jax.tree.map(np.zeros_like, params), (), params)
    expected = jax.tree.map(np.zeros_like, params)
    expected["item_table"][3] = 2 * params["item_table"][3]
    expected["item_kernel"][:, 3] = 2 * params["item_kernel"][:, 3]
    expected["label_table"][2] = np.clip(200 * params["label_table"][2], -0.4, 0.4)
    expected["head_kernel"][:, 7] = np.clip(200 * params["head_kernel"][:, 7], -0.4, 0.4)
    for name, own in expected.items():
        np.testing.assert_allclose(grads[name], own, rtol=1e-6)


def test_calibration_gives_sizes_and_labels_the_datas_shares(params):
    shares = [[0.05, 0.1, 0.4, 0.3, 0.1, 0.05], [0.7, 0.2, 0.1], [0.01, 0.99]]

    def marginals(p):
        layers, heads = Layers(NETWORK, p), np.column_stack([np.arange(-1, 6), np.full((7, 2), -1)])
        context = layers.context(layers.embed(np.zeros((7, 16), bool)), heads)
        sizes, *labels = map(softmax, layers.heads(layers.code(context)))
        return np.concatenate([sizes[0], *(sizes[0] @ label[1:] for label in labels)])

    after = calibration.calibrated(NETWORK, params, [np.log(own) for own in shares], 3)
    assert abs(marginals(params) - np.concatenate(shares)).max() > 0.2
    np.testing.assert_allclose(marginals(after), np.concatenate(shares), atol=2e-3)
