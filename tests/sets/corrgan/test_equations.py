"""Each equation of the paper against a naive NumPy version."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from ml_collections import FrozenConfigDict
from scipy import stats

from cddgen.sets.methods.corrgan import corrnn, losses, plan, steps
from cddgen.sets.methods.corrgan.model import Gan
from cddgen.sets.methods.registry import presets
from cddgen.training.batches import Packed
from tests.helpers import packed, sigmoid
from tests.sets.corrgan.tiny import FIXES, TINY_GAN

ROWS, ITEMS, LABELS = 12, 9, 3
RNG = np.random.default_rng(0)
X, Y = RNG.random((ROWS, ITEMS)) < 0.4, np.eye(LABELS, dtype=bool)[RNG.integers(0, LABELS, ROWS)]
T = np.hstack([X, Y])
BATCH = jax.tree.map(jnp.asarray, packed(T))
KEY = jax.random.key(0)


def make(preset="paper", **changes):
    config = FrozenConfigDict(presets().config(preset, TINY_GAN | {"batch_size": ROWS} | changes))
    gan = Gan(config=config, items=ITEMS, conditions=LABELS, max_size=ITEMS)
    return gan, steps.initial_state(gan, KEY, T.mean(0))


@pytest.fixture(scope="module")
def published():
    gan, state = make()
    rng = np.random.default_rng(1)  # Biases start at zero, where leaving one out would not show.
    params = jax.tree.map(lambda p: p + rng.normal(0, 0.3, p.shape), state.params)
    return gan, state.replace(params=params), jax.tree.map(np.float64, params)


def enc(p, x, y):
    w, v = np.split(p["encoder"]["kernel"], [ITEMS])
    return np.tanh(x @ w + y @ v + p["encoder"]["bias"])


def dec(p, code):
    return sigmoid(code @ p["decoder"]["kernel"] + p["decoder"]["bias"])


def error(t, rebuilt):
    return np.mean(
        [-np.sum(a * np.log(b) + ~a * np.log(1 - b)) for a, b in zip(t, rebuilt, strict=True)]
    )


def corr(a, b):
    return sum(stats.pearsonr(a[:, unit], b[:, unit])[0] for unit in range(a.shape[1]))


def g(p, z, y):
    p, h, shortcut = p["generator"], np.hstack([z, y]), z
    for n, activation in enumerate([lambda a: np.maximum(a, 0)] * 2 + [np.tanh]):
        a, norm = h @ p[f"Dense_{n}"]["kernel"], p[f"BatchNorm_{n}"]
        a = (a - a.mean(0)) / np.sqrt(a.var(0) + 1e-5) * norm["scale"] + norm["bias"]
        h = shortcut = shortcut + activation(a)
    return h


def d(p, t):
    p = p["discriminator"]
    with_mean = np.hstack([t, np.tile(t.mean(0), (len(t), 1))])
    h = with_mean @ np.vstack([p["row_kernel"], p["mean_kernel"]]) + p["bias"]
    for layer in (p["Dense_0"], p["Dense_1"]):
        h = np.maximum(h, 0) @ layer["kernel"] + layer["bias"]
    return sigmoid(h[:, 0])


def test_equations_2_to_6(published):
    gan, state, p = published
    code = gan.encoder.apply({"params": state.params["encoder"]}, BATCH)
    np.testing.assert_allclose(code, enc(p, X, Y), atol=1e-5)
    logits = corrnn.Decoder(gan.inputs).apply({"params": state.params["decoder"]}, code)
    np.testing.assert_allclose(sigmoid(logits), dec(p, enc(p, X, Y)), atol=1e-5)
    view = jnp.asarray(plan.second_view(gan, 0))
    halves = corrnn.view_codes(gan.encoder, state.params["encoder"], BATCH, view)
    np.testing.assert_allclose(halves, [enc(p, X, 0 * Y), enc(p, 0 * X, Y)], atol=1e-5)


def test_equation_7_and_medgans_plain_autoencoder(published):
    gan, state, p = published
    codes = enc(p, X, Y), enc(p, X, 0 * Y), enc(p, 0 * X, Y)
    view = jnp.asarray(plan.second_view(gan, 0))
    ours = corrnn.autoencoder_loss(gan.encoder, state.params, BATCH, view, 2.0)[0]
    naive = sum(error(T, dec(p, code)) for code in codes) - 2 * corr(*codes[1:])
    assert ours == pytest.approx(naive, rel=1e-4)
    plain = corrnn.autoencoder_loss(gan.encoder, state.params, BATCH, None, 2.0)[0]
    assert plain == pytest.approx(error(T, dec(p, codes[0])), rel=1e-4)


def test_equation_8_and_its_gradient_at_a_constant_unit():
    a, b = RNG.normal(size=(2, 20, 5))
    assert corrnn.correlation(a, b) == pytest.approx(corr(a, b), abs=1e-5)
    assert np.isfinite(jax.grad(corrnn.correlation)(jnp.ones((20, 5)), b)).all()


def test_equations_9_to_11_with_minibatch_averaging(published):
    gan, state, p = published
    fake = dec(p, g(p, np.asarray(gan.noise(jax.random.split(KEY)[0], ROWS)), Y))
    reported = steps.update_discriminator(gan, KEY, state, BATCH)[1]["discriminator"]
    assert reported == pytest.approx(-np.mean(np.log(d(p, T)) + np.log(1 - d(p, fake))), rel=1e-3)
    reported = steps.update_generator(gan, KEY, state, BATCH)[1]["generator"]
    assert reported == pytest.approx(-np.mean(np.log(d(p, fake))), rel=1e-3)


def test_each_update_of_algorithm_1_changes_its_own_networks_and_lowers_its_loss():
    gan, state = make(l2=0.0)
    pretrain = steps.pretraining_step(gan, jnp.asarray(plan.second_view(gan, 0)))
    for update, networks in [
        (lambda s: pretrain(KEY, s, BATCH, 0), {"encoder", "decoder"}),
        (lambda s: steps.update_discriminator(gan, KEY, s, BATCH), {"discriminator"}),
        (lambda s: steps.update_generator(gan, KEY, s, BATCH), {"generator", "decoder"}),
    ]:
        after, first = (update := jax.jit(update))(state)
        same = jax.tree.map(np.array_equal, state.params, after.params)
        assert {name for name in same if not jax.tree.all(same[name])} == networks
        name = next(name for name, value in first._asdict().items() if value is not None)
        assert getattr(update(after)[1], name) < getattr(first, name)


def test_the_discriminator_takes_two_steps_to_the_generators_one():
    gan, state = make()
    batches = Packed(*(jnp.stack([part] * 3) for part in BATCH))
    state = jax.jit(steps.adversarial_step(gan))(KEY, state, batches, 0)[0]
    counts = {name: int(own[1][0].count) for name, own in state.optimizers.items()}
    assert counts == {"autoencoder": 0, "discriminator": 2, "generator": 1}


def test_without_labels_the_views_are_a_seeded_split():
    gan = Gan(config=make()[0].config, items=40, conditions=0, max_size=5)
    first, again, other = (plan.second_view(gan, seed) for seed in (0, 0, 1))
    assert first.sum() == 20
    assert (first == again).all()
    assert (first != other).any()


def test_the_fixes_start_at_the_log_odds_and_show_sets_of_the_real_size_and_label():
    gan, state = make(**FIXES)
    np.testing.assert_allclose(sigmoid(state.params["decoder"]["bias"]), T.mean(0), atol=1e-5)

    def total(params):
        fake = steps.fake_batch(gan, params, state.stats, KEY, BATCH)[0]
        return fake.sum(), fake

    grads, fake = jax.grad(total, has_aux=True)(state.params)
    np.testing.assert_allclose(fake, np.round(fake), atol=1e-6)
    np.testing.assert_allclose(fake[:, :ITEMS].sum(1), X.sum(1), atol=1e-5)
    assert (fake[:, ITEMS:] == Y).all()
    assert (grads["decoder"]["bias"][:ITEMS] > 0).all()


def test_the_warmups_kl_term_against_sampling():
    mean, log_variance = np.array([[0.5, -1.0]]), np.array([[0.4, -0.8]])
    posterior = stats.norm(mean, np.exp(log_variance / 2))
    z = posterior.rvs((200_000, 2), random_state=0)
    sampled = (posterior.logpdf(z) - stats.norm.logpdf(z)).sum(1).mean()
    assert losses.kl_from_prior(mean, log_variance) == pytest.approx(sampled, abs=0.01)
