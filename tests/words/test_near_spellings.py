import itertools

from hypothesis import given
from hypothesis import strategies as st

from cddgen.words.near_spellings import MOST_WORDS_A_KEY, SpellingIndex

WORDS = st.lists(st.text("ab東", max_size=7), min_size=1, max_size=5, unique=True)


def variants(word):
    single = "".join(letter for letter, _ in itertools.groupby(word))
    cuts = range(len(single)) if len(word) >= 4 else ()
    return {single, *(single[:n] + single[n + 1 :] for n in cuts)}


@given(WORDS, WORDS)
def test_the_index_agrees_with_comparing_every_pair(vocabulary, strings):
    expected = [
        (s, w)
        for s, string in enumerate(strings)
        for w, word in enumerate(vocabulary)
        if variants(string) & variants(word)
    ]
    assert list(zip(*SpellingIndex(vocabulary).near(strings), strict=True)) == expected


def test_a_crowded_key_keeps_its_earliest_words():
    vocabulary = [f"abc{chr(0x4E00 + n)}" for n in range(100)]
    assert SpellingIndex(vocabulary).near(["abcx"]).words.tolist() == list(range(MOST_WORDS_A_KEY))
