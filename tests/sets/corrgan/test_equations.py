"""Each equation of the paper, and each of our own choices, against a naive NumPy version."""

import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from ml_collections import FrozenConfigDict
from scipy import stats

from cddgen.sets.methods.corrgan import corrnn, drawing, losses, plan, steps
from cddgen.sets.methods.corrgan.matrices import as_dense
from cddgen.sets.methods.corrgan.model import Condition, Gan
from cddgen.sets.methods.corrgan.state import initial_state
from cddgen.sets.methods.registry import presets
from tests.helpers import packed, sigmoid, softmax
from tests.sets.corrgan.tiny import TINY_GAN

ROWS, ITEMS, LABELS = 12, 9, 3
RNG = np.random.default_rng(0)
X = RNG.random((ROWS, ITEMS)) < 0.4
CLASSES = RNG.integers(0, LABELS, (ROWS, 1))
Y = np.eye(LABELS, dtype=bool)[CLASSES[:, 0]]
T = np.hstack([X, Y])
GIVEN = X & (RNG.random(X.shape) < 0.3)
FAKE = RNG.permuted(X, axis=1)
KEY = jax.random.key(0)


def on_device(dense):
    return jax.tree.map(jnp.asarray, packed(dense))


def gan_with(rows=ROWS, items=ITEMS, label_sizes=(LABELS,), **changes):
    config = FrozenConfigDict(presets().config("paper", TINY_GAN | changes))
    return Gan(config=config, items=items, label_sizes=label_sizes, max_size=items, batch_size=rows)


def condition(given, sizes, labels=None):
    labels = np.zeros((len(sizes), 0), int) if labels is None else labels
    return Condition(labels=jnp.asarray(labels), sizes=jnp.asarray(sizes), given=on_device(given))


GAN = gan_with(discriminator_steps=2, penalty_rows=ROWS)
VIEW = np.arange(ITEMS + LABELS) >= ITEMS


@pytest.fixture(scope="module")
def state():
    first = jax.jit(initial_state, static_argnums=0)(GAN, KEY, T.mean(0))
    # Biases start at zero, where leaving one out would not show.
    rng = np.random.default_rng(1)
    params = jax.tree.map(lambda p: np.asarray(p) + rng.normal(0, 0.3, p.shape), first.params)
    return first.replace(params=jax.device_put(params))


@pytest.fixture(scope="module")
def p(state):
    return jax.tree.map(lambda leaf: np.asarray(leaf, float), state.params)


def enc(p, x, y):
    w, v = np.split(p["encoder"]["kernel"], [ITEMS])
    return np.tanh(x @ w + y @ v + p["encoder"]["bias"])


def layer(weights, h):
    return h @ weights["kernel"] + weights["bias"]


def dec(p, code):
    return sigmoid(layer(p["decoder"], code))


def error(rebuilt):
    return -np.log(np.where(T, rebuilt, 1 - rebuilt)).sum(1).mean()


def corr(a, b):
    return sum(stats.pearsonr(a[:, unit], b[:, unit])[0] for unit in range(a.shape[1]))


def features(p):
    sizes, counts = X.sum(1), GIVEN.sum(1)
    given_code = enc(p, GIVEN, 0 * Y) * (counts > 0)[:, None]
    columns = [np.ones(ROWS), Y, np.eye(16)[sizes], np.log1p(sizes), given_code, np.log1p(counts)]
    return np.column_stack(columns)


def g(p, z, y):
    noise, given, *blocks, last = (p["generator"][f"Dense_{n}"] for n in range(len(p["generator"])))

    def standardized(h):
        return (h - h.mean(1, keepdims=True)) / np.sqrt(h.var(1, keepdims=True) + 1e-5)

    h = layer(noise, z) + layer(given, y)
    for inner, outer in zip(blocks[::2], blocks[1::2], strict=True):
        h = h + layer(outer, np.maximum(layer(inner, standardized(h)), 0))
    return np.tanh(layer(last, standardized(h)))


def d(p, x, y):
    """The logit, with each row beside its batch's mean row as the paper has it."""
    kernel = p["discriminator"]["item_kernel"]
    average, given, second, projection, last = (p["discriminator"][f"Dense_{n}"] for n in range(5))
    with_mean = np.hstack([x, np.tile(x.mean(0), (len(x), 1))])
    h = with_mean @ np.vstack([kernel, kernel @ average["kernel"]]) + average["bias"]
    h = h + layer(given, y)
    h = layer(second, np.maximum(h, 0.2 * h))
    h = np.maximum(h, 0.2 * h)
    return layer(last, h)[:, 0] + (h * layer(projection, y)).sum(1)


def numerical_gradient(function, x):
    gradient = np.zeros(x.shape)
    for place in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[place] = 1e-6
        gradient[place] = (function(x + nudge) - function(x - nudge)) / 2e-6
    return gradient


@pytest.mark.parametrize("matrix", [on_device, lambda dense: jnp.asarray(dense, float)])
def test_equations_2_to_8_and_medgans_plain_autoencoder(state, p, matrix):
    codes = enc(p, X, Y), enc(p, X, 0 * Y), enc(p, 0 * X, Y)
    loss = jax.jit(corrnn.autoencoder_loss, static_argnums=(1, 4))
    ours, report = loss(state.params, GAN.encoder, matrix(T), VIEW, 2.0)
    assert float(report.correlation) == pytest.approx(corr(*codes[1:]), abs=1e-4)
    naive = sum(error(dec(p, code)) for code in codes) - 2 * corr(*codes[1:])
    assert float(ours) == pytest.approx(naive, rel=1e-4)
    plain, _ = loss(state.params, GAN.encoder, matrix(T), None, 2.0)
    assert float(plain) == pytest.approx(error(dec(p, codes[0])), rel=1e-4)


def test_the_losses_have_finite_and_right_gradients_at_their_edges():
    spread = RNG.normal(size=(20, 5))
    assert np.isfinite(jax.jit(jax.grad(corrnn.correlation))(np.ones((20, 5)), spread)).all()
    logits, t = np.array([[-200.0, 0.0, 200.0]]), np.array([[1.0, 0.0, 0.0]])
    value, gradient = jax.jit(jax.value_and_grad(corrnn.reconstruction_error))(logits, t)
    assert float(value) == pytest.approx(400 + np.log(2))
    np.testing.assert_allclose(gradient, [[-1, 0.5, 1]])


def test_the_generator_reads_labels_size_and_given_items_and_feeds_the_decoder(state, p):
    @jax.jit
    def forward(params, asked):
        y = GAN.features(params, asked)
        return y, GAN.logits(params, KEY, y), jax.random.normal(KEY, (ROWS, GAN.config.noise))

    y, logits, z = jax.device_get(forward(state.params, condition(GIVEN, X.sum(1), CLASSES)))
    np.testing.assert_allclose(y, features(p), atol=1e-5)
    np.testing.assert_allclose(sigmoid(logits), dec(p, g(p, z, y))[:, :ITEMS], atol=1e-5)


def test_equations_9_to_11_with_minibatch_averaging_and_the_penalty(state, p):
    y = features(p)

    @jax.jit
    def both(params, real, fake, y):
        mix = jax.random.uniform(KEY, (ROWS, 1))
        judged = losses.discriminator_loss(params, GAN, KEY, real, fake, y)
        return judged, losses.generator_loss(params, GAN, fake, y), mix

    judged, generated, mix = jax.device_get(both(state.params, on_device(X), on_device(FAKE), y))
    total, report = judged
    game = np.mean(np.log(sigmoid(d(p, X, y))) + np.log(1 - sigmoid(d(p, FAKE, y))))
    slopes = numerical_gradient(lambda x: d(p, x, y).sum(), mix * X + (1.0 - mix) * FAKE)
    penalty = (slopes**2).sum(1).mean()
    assert list(report) == pytest.approx([-game, penalty], rel=1e-3)
    assert total == pytest.approx(-game + GAN.config.gradient_penalty * penalty, rel=1e-3)

    def equation_11(x):
        return -np.mean(np.log(sigmoid(d(p, x, y))))

    assert generated[0] == pytest.approx(equation_11(FAKE), rel=1e-3)
    np.testing.assert_allclose(generated[1], numerical_gradient(equation_11, FAKE), atol=1e-4)


def changed_networks(before, after):
    same = jax.tree.map(np.array_equal, before.params, after.params)
    return {name for name in same if not jax.tree.all(same[name])}


def test_pretraining_changes_the_corrnn_alone_and_lowers_its_loss(state):
    step = jax.jit(steps.pretraining_step(GAN, jnp.asarray(VIEW)))
    after, first = step(KEY, state, on_device(T), 0)
    assert changed_networks(state, after) == {"encoder", "decoder"}
    assert step(KEY, after, on_device(T), 1)[1].reconstruction < first.reconstruction


def test_an_adversarial_step_takes_its_d_steps_tunes_the_decoder_and_follows_the_schedule(state):
    step = jax.jit(steps.adversarial_step(GAN, jnp.asarray(VIEW), steps=100))
    batches = [steps.Batch(sets=on_device(X), labels=CLASSES)] * 3
    after = {count: jax.device_get(step(KEY, state, batches, count)[0]) for count in (0, 50, 75)}
    assert changed_networks(state, after[0]) == {"discriminator", "generator", "decoder"}
    assert after[0].optimizers["discriminator"].count == 2
    assert after[0].optimizers["generator"].count == 1

    # Adam's first step moves a weight by the whole rate.
    start = np.asarray(state.params["decoder"]["bias"])
    moves = [np.abs(own.params["decoder"]["bias"] - start).max() for own in after.values()]
    assert moves == pytest.approx(GAN.config.learning_rate * np.array([1, 1, 0.5]), rel=1e-2)

    earlier, latest = state.average["decoder"]["bias"], after[0].params["decoder"]["bias"]
    average = np.asarray(earlier) + GAN.config.average_rate * (latest - np.asarray(earlier))
    np.testing.assert_allclose(after[0].average["decoder"]["bias"], average, atol=1e-6)


def test_the_views_are_items_and_labels_or_else_every_second_item():
    assert (plan.second_view(GAN) == VIEW).all()
    assert plan.second_view(gan_with(items=4, label_sizes=())).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("given_view", [False, True])
def test_rows_give_away_a_uniform_number_of_their_items_or_their_second_view(given_view):
    gan = gan_with(rows=4000, items=4, label_sizes=(), given_share=0.5, given_view=given_view)
    held = np.tile([True, True, False, True], (gan.batch_size, 1))
    batch = steps.Batch(sets=on_device(held), labels=np.zeros((len(held), 0), int))

    @jax.jit
    def asked(batch):
        found = steps.condition_of(gan, KEY, batch, jnp.asarray(plan.second_view(gan)))
        return found.sizes, as_dense(found.given, *held.shape)

    sizes, given = jax.device_get(asked(batch))
    assert (sizes == 3).all()
    assert not given[:, [0, 2] if given_view else [2]].any()
    shares = np.bincount(given.sum(1).astype(int), minlength=4) / len(held)
    expected = [1 / 2, 0, 1 / 2, 0] if given_view else [5 / 8, 1 / 8, 1 / 8, 1 / 8]
    np.testing.assert_allclose(shares, expected, atol=0.03)


def drawn_in_training(gan, logits, asked):
    """Many batches: the hashed noise repeats each item's word down one batch."""

    def batch(key):
        drawn = steps.drawn(gan, key, jnp.tile(logits[None], (gan.batch_size, 1)), asked)
        return as_dense(drawn, gan.batch_size, gan.items)

    return np.vstack(jax.jit(lambda: jax.lax.map(batch, jax.random.split(KEY, 200)))())


def test_a_sized_set_holds_its_given_item_and_draws_the_rest_without_replacement():
    gan, logits = gan_with(rows=50, items=5), np.array([1.0, 0.0, -1.0, 0.5, -3.0])
    given = np.tile(np.arange(5) == 4, (50, 1))
    asked = condition(given, np.full(50, 3))._replace(
        given=jax.tree.map(jnp.asarray, packed(given, spare=100))
    )
    drawn = drawn_in_training(gan, jnp.asarray(logits), asked)
    assert (drawn.sum(1) == 3).all()
    assert drawn[:, 4].all()
    shares = softmax(logits[:4])
    for a, b in itertools.combinations(range(4), 2):
        either_order = shares[a] * shares[b] * (1 / (1 - shares[a]) + 1 / (1 - shares[b]))
        assert np.mean(drawn[:, a] * drawn[:, b]) == pytest.approx(either_order, abs=0.015)


def test_without_a_size_each_item_is_its_own_coin_flip():
    gan, logits = gan_with(rows=50, items=3, size_condition=False), np.array([1.0, -1.0, -9.0])
    asked = condition(np.tile([False, False, True], (50, 1)), np.zeros(50, int))
    drawn = drawn_in_training(gan, jnp.asarray(logits), asked)
    np.testing.assert_allclose(drawn.mean(0), [*sigmoid(logits[:2]), 1], atol=0.015)
    assert np.mean(drawn[:, 0] * drawn[:, 1]) == pytest.approx(sigmoid(1) * sigmoid(-1), abs=0.015)


def test_a_batchs_mean_varies_as_that_of_independent_rows():
    """Otherwise minibatch averaging would give the hashed noise away."""
    keys = jax.random.split(KEY, 400)
    uniform = np.asarray(jax.jit(jax.vmap(lambda key: drawing.hashed_uniform(key, 100, 20)))(keys))
    assert 0 < uniform.min() < uniform.max() < 1
    counts = (uniform > 0.9).sum(axis=1)
    assert (counts.mean(), counts.var()) == pytest.approx((10, 9), rel=0.05)


@pytest.mark.parametrize("size_condition", [True, False])
def test_gradients_pass_through_each_items_chance_and_never_ask_for_another_size(size_condition):
    gan = gan_with(size_condition=size_condition)
    logits, wanted = RNG.normal(size=(2, ROWS, ITEMS))
    through = jax.jit(drawing.straight_through, static_argnums=0)
    asked = condition(GIVEN, X.sum(1))
    ours = through(gan, logits, asked, wanted)

    def chances(logits):
        if not size_condition:
            return sigmoid(logits) * ~GIVEN
        draws = (X & ~GIVEN).sum(1, keepdims=True)
        return 1 - np.exp(-draws * softmax(np.where(GIVEN, -np.inf, logits)))

    def pull(values):
        return numerical_gradient(lambda at: (values * chances(at)).sum(), logits)

    if size_condition:
        np.testing.assert_allclose(through(gan, logits, asked, wanted + 5), ours, atol=1e-5)
        # The reference takes each row's mean away, weighted by how fast each chance can move.
        slopes = -(1 - chances(logits)) * np.log1p(-chances(logits))
        totals = slopes.sum(1, keepdims=True) + 1e-30
        wanted = wanted - (slopes * wanted).sum(1, keepdims=True) / totals
    np.testing.assert_allclose(ours, pull(wanted), atol=1e-5)
