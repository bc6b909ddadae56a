"""Made-up text, in which the words of one topic keep company, and ratings to match."""

import numpy as np

ENDINGS = ("", "s", "ing", "ed", "er")
TOPICS = [
    topic.split()
    for topic in (
        "roast grill season simmer whisk knead garnish",
        "paint sketch draw print frame varnish exhibit",
        "sail anchor moor steer drift launch dock",
        "plant weed water harvest mulch graft prun",
        "borrow lend invest audit budget refund credit",
        "sprint jump climb kick throw tackle coach",
        "compil debug deploy test patch commit refactor",
        "sing chant drum strum perform record rehears",
    )
]
EXAMPLES = ("roasting", "sailer", "investd")


def lines(count: int, seed: int = 0, topics: list[list[str]] = TOPICS) -> list[str]:
    rng = np.random.default_rng(seed)
    words = [[stem + ending for stem in topic for ending in ENDINGS] for topic in topics]
    picks = rng.integers(len(words[0]), size=(count, 12)).tolist()
    chosen = rng.integers(len(topics), size=count).tolist()
    return [" ".join(words[t][n] for n in row) for t, row in zip(chosen, picks, strict=True)]


def invented_topics(count: int, seed: int = 0) -> list[list[str]]:
    """For a vocabulary of any size."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    stems = np.random.default_rng(seed).choice(syllables, (count, len(TOPICS[0]), 3)).tolist()
    return [list(map("".join, topic)) for topic in stems]


def rated_pairs(count: int, seed: int = 0) -> str:
    """A pair is rated 1 within a topic and 0 across. The ending "ers" is not in the text."""
    rng, rows = np.random.default_rng(seed), []
    for rating in rng.integers(2, size=count):
        first, second = rng.choice(len(TOPICS), 2, replace=False)
        a, b = (rng.choice(TOPICS[n]) for n in (first, first if rating else second))
        rows.append(f"{a}{rng.choice(ENDINGS)}\t{b}{rng.choice([*ENDINGS, 'ers'])}\t{rating}\n")
    return "".join(rows)
