import functools
import itertools

import jax
import numpy as np
import pytest

from cddgen.records.sets import Sets
from cddgen.training.batches import pack
from cddgen.words import blocks, ngram_mimicker, ngrams, skipgram, vocabulary
from cddgen.words.corpus import read_corpus
from cddgen.words.networks import network_for
from cddgen.words.presets import PRESETS
from experiments.support import word_scores
from tests.helpers import sigmoid

RNG = np.random.default_rng(0)
WORDS = [[2, 5], [4, 4, 1], [3, 1, 4, 2], [5, 2, 3, 3, 1, 2]]
BUCKETS = [np.array([[2, 5, 0], [4, 4, 1]]), np.array([[3, 1, 4, 2, 0, 0], [5, 2, 3, 3, 1, 2]])]


def dense(layer, x):
    return x @ layer["kernel"] + layer["bias"]


def random_network(preset, **fields):
    """Random parameters, the stored batch statistics as a function, and the vectors of WORDS."""
    config = PRESETS.config(preset, {"character_dimensions": 3, "dimensions": 2} | fields)
    network = network_for(config, alphabet=6)
    shapes = jax.eval_shape(network.init, jax.random.key(0), BUCKETS)
    variables = jax.tree.map(lambda leaf: RNG.normal(0, 0.5, leaf.shape).astype("f"), shapes)
    params, norm = variables["params"], variables["params"]["norm"]
    stats = variables["batch_stats"]["norm"]
    stats["var"] = np.exp(stats["var"])

    def standardized(features):
        scaled = (features - stats["mean"]) / np.sqrt(stats["var"] + 1e-5)
        return scaled * norm["scale"] + norm["bias"]

    return params, standardized, jax.jit(network.apply)(variables, BUCKETS)


def test_a_block_step_is_the_sum_of_word2vecs_pair_updates():
    config = PRESETS.config("skipgram", {"block": 6, "window": 2, "shared_negatives": 3})
    w, c = RNG.normal(0, 0.5, (2, 9, 4)).astype("f")
    batch = blocks.Batch(
        np.array([[1, 2, 1, -1, 3, 4], [0, 5, 6, 7, 2, 2]]), RNG.integers(9, size=(2, 3))
    )
    dw, dc = np.zeros((2, 9, 4))
    for words, negatives in zip(*batch, strict=True):
        for i, j in itertools.permutations(range(6), 2):
            if abs(i - j) <= 2 and -1 not in words[min(i, j) : max(i, j) + 1]:
                weight = (3 - abs(i - j)) / 2 * 6 / (6 - abs(i - j))
                for other, label, share in [(words[j], 1, 1), *((n, 0, 5 / 3) for n in negatives)]:
                    step = 0.1 * weight * share * (label - sigmoid(w[words[i]] @ c[other]))
                    dw[words[i]] += step * c[other]
                    dc[other] += step * w[words[i]]
    moved, _ = jax.jit(functools.partial(skipgram.update, config))(
        skipgram.Tables(w, c), batch, 0.1, np.ones(9, "f")
    )
    np.testing.assert_allclose(moved, [w + dw, c + dc], atol=1e-5)


def test_batches_thin_frequent_words_and_draw_negatives_as_word2vec_does():
    config = PRESETS.config("skipgram", {"subsample": 0.01})
    corpus = read_corpus([" ".join(RNG.choice(["a", "b", "c"], 200_000, p=[0.9, 0.09, 0.01]))])
    known = vocabulary.build(config, corpus, {})
    batch, shares = blocks.Blocks(config, corpus, known).batches(1, 0), known.counts / 200_000
    kept = known.counts * np.minimum((np.sqrt(shares / 0.01) + 1) * 0.01 / shares, 1)
    np.testing.assert_allclose(np.bincount(batch.words[batch.words >= 0]), kept, rtol=0.04)
    drawn = np.bincount(batch.negatives.ravel()) / batch.negatives.size
    np.testing.assert_allclose(drawn, shares**0.75 / np.sum(shares**0.75), atol=0.01)


def test_mimick_is_a_bilstm():
    params, standardized, got = random_network("mimick", hidden=4, dense_ratio=2)

    def last_state(own, word):
        h = cell = np.zeros(4)
        for letter in word:
            gates = dense(own["input"], params["characters"][letter]) + h @ own["kernel"]
            enter, forget, out, new = np.split(gates, 4)
            cell = sigmoid(forget + 1) * cell + sigmoid(enter) * np.tanh(new)
            h = sigmoid(out) * np.tanh(cell)
        return h

    for word, vector in zip(WORDS, got, strict=True):
        h = np.r_[last_state(params["forward"], word), last_state(params["backward"], word[::-1])]
        expected = dense(params["outer"], np.tanh(dense(params["inner"], standardized(h))))
        np.testing.assert_allclose(vector, expected, atol=1e-5)


def test_gwr_is_convolutions_pooling_and_a_highway():
    params, standardized, got = random_network("gwr", filters=(2, 3, 2), highways=1)
    for word, vector in zip(WORDS, got, strict=True):
        letters = params["characters"][[*word, 0, 0]]
        maps = (
            [dense(params[f"width{k}"], letters[n : n + k].ravel()) for n in range(len(word))]
            for k in (1, 2, 3)
        )
        h = standardized(np.concatenate([np.max(each, axis=0) for each in maps]))
        gate = sigmoid(dense(params["gate0"], h) - 2)
        h = gate * np.maximum(dense(params["highway0"], h), 0) + (1 - gate) * h
        np.testing.assert_allclose(vector, dense(params["outer"], h), atol=1e-5)


def test_ngram_hashes_tell_apart_just_what_the_strings_do():
    words = ["banana", "ban", "", "a", "nab東"]
    expected = [
        (row, marked[start : start + n])
        for row, marked in enumerate(f"<{word}>" for word in words)
        for start in range(len(marked))
        for n in (3, 4)
        if start + n <= len(marked)
    ]
    rows, hashes = ngrams.ngram_hashes(words, (3, 4))
    assert rows.tolist() == [row for row, _ in expected]
    texts = np.array([text for _, text in expected])
    assert ((hashes[:, None] == hashes) == (texts[:, None] == texts)).all()


def test_the_sparse_ngram_step_is_gradient_descent():
    bags = Sets.from_sizes(np.array([0, 2, 2, 1]), np.array([3, 0, 1]), 4)
    mix = np.array([[1, 0, 2, 0], [0, 0, 0, 0], [0, 1, 0, 0]]) / np.sqrt([[3], [1], [1]])
    table, targets = RNG.normal(size=(2, 4, 5)).astype("f")
    batch = ngram_mimicker.Batch(
        jax.tree.map(lambda x: x[0], pack(bags, 3, 7)), np.array([3, 0, 1])
    )
    moved, _ = jax.jit(ngram_mimicker.descend)(table, targets, batch, np.full(7, 0.1, "f"))
    expected = table + 0.1 * mix.T @ (targets[batch.rows] - mix @ table)
    np.testing.assert_allclose(moved, expected, atol=1e-5)


def test_correlations_are_pearsons_over_every_pair():
    vectors = dict(zip("abcd", RNG.normal(size=(4, 3)), strict=True)) | {"z": np.zeros(3)}
    rated = word_scores.Rated(list("aabcz"), list("bcdda"), RNG.random(5))
    lengths = {word: np.linalg.norm(vector) or 1 for word, vector in vectors.items()}
    cosines = [
        vectors[a] @ vectors[b] / lengths[a] / lengths[b] for a, b in zip(*rated[:2], strict=True)
    ]
    got = word_scores.correlations(lambda words: np.array([vectors[w] for w in words]), rated)
    assert got[0] == pytest.approx(np.corrcoef(cosines, rated.ratings)[0, 1])
