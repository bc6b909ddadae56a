"""The default's parts against naive versions and exact enumeration."""

import collections
import itertools
import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from cddgen.corrgan.sequential import drawing, losses
from cddgen.corrgan.sequential.network import IMPOSSIBLE, Network, reveal_log_odds
from cddgen.corrgan.sequential.plan import size_odds
from tests.helpers import packed, softmax

NETWORK = Network(items=16, label_sizes=(3, 2), sizes=6, width=8, hidden=8, blocks=2, paired=5)


@pytest.fixture(scope="module")
def params():
    first, rng = NETWORK.init(jax.random.key(0), method="pair_table"), np.random.default_rng(0)
    return jax.tree.map(lambda p: p + rng.normal(0, 0.3, p.shape), first["params"])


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
    batch = jax.tree.map(jnp.asarray, losses.Batch(packed(dense), labels))
    question = jax.device_get(losses.ask(jax.random.key(0), batch))
    logits = losses.answer(NETWORK, params, question)[0]
    for row, ours in enumerate(losses.item_surprise(logits, question)):
        shown = set(question.shown.ids[question.shown.rows == row])
        size = -1 if question.size_hidden[row] else dense[row].sum()
        odds = next_item(
            params, shown, size, np.where(question.labels_hidden[row], -1, labels[:, row])
        )
        hidden = list(set(np.flatnonzero(dense[row])) - shown)
        assert ours == pytest.approx(-np.log(odds[hidden]).sum(), rel=1e-3, abs=1e-4)


def test_drawn_sets_follow_the_chain_rule(params):
    rows, labels = 20_000, [1, -1]
    uniforms = np.random.default_rng(0).random((5, rows, 2), "f")
    heads, given = np.tile([3, *labels], (rows, 1)), np.arange(16) == 2
    drawn = np.asarray(
        jax.jit(drawing.draw_items, static_argnums=0)(NETWORK, params, given, heads, uniforms)
    )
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


@pytest.mark.parametrize("uniform", [0.0, 0.5, np.nextafter(np.float32(1), np.float32(0))])
def test_an_impossible_item_is_never_picked(uniform):
    rng = np.random.default_rng(0)
    logits = np.where(rng.random((500, 64)) < 0.9, IMPOSSIBLE, rng.normal(0, 50, (500, 64)))
    logits[np.arange(500), rng.integers(0, 64, 500)] = -200
    picked = drawing.pick_item(jnp.asarray(logits.reshape(500, 4, 16)), jnp.full((500, 2), uniform))
    assert (logits[np.arange(500), picked] > IMPOSSIBLE).all()


def test_the_reveal_odds_are_those_of_the_training_questions():
    dense = np.arange(6) < np.tile([2, 5], 10_000)[:, None]
    batch = jax.tree.map(jnp.asarray, losses.Batch(packed(dense), np.zeros((0, len(dense)), int)))
    shown = np.asarray(losses.ask(jax.random.key(0), batch).held[: len(dense)])
    odds = np.exp(reveal_log_odds(jnp.array([2]), 6)[0]) * math.factorial(2)
    for size in (2, 5):
        one_pair = np.mean(shown[dense.sum(1) == size] == 2) / math.comb(size, 2)
        assert one_pair == pytest.approx(odds[size], rel=0.08)


def test_size_odds_tell_no_rare_count_and_no_extreme_size():
    sizes = np.repeat([2, 3, 4, 6, 7, 90], [50, 1, 3, 40, 5, 1])
    counts = 100 * np.exp(size_odds(sizes, floor=5))
    np.testing.assert_allclose(counts, [0, 0, 50, 4 / 3, 4 / 3, 4 / 3, 40, 6])
