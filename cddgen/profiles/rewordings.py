"""Merges names that differ only in their words' order or endings, where an encoder agrees."""

import collections
from collections.abc import Mapping

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import Merge
from cddgen.profiles.settings import CleaningSettings
from cddgen.text.encoder.model import Encoder
from cddgen.text.tokens import tokenize


def stems_of(name: str, lexicon: Lexicon, letters: int) -> tuple[str, ...]:
    """A word with a digit or a sign, such as "c++", is its own stem."""
    words = (word for word in tokenize(name) if word not in lexicon.minor_words)
    return tuple(sorted(word[:letters] if word.isalpha() else word for word in words))


def rewordings(
    counts: Mapping[str, int], encoder: Encoder, lexicon: Lexicon, settings: CleaningSettings
) -> dict[str, Merge]:
    """An encoder alone would also join related skills, such as "unix" and "linux" scripting."""
    groups = collections.defaultdict(list)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        stems = stems_of(name, lexicon, settings.stem_letters)
        if len(stems) > 1:
            groups[stems].append(name)
    pairs = [(name, names[0]) for names in groups.values() for name in names[1:]]
    pairs = [(name, commonest) for name, commonest in pairs if not lexicon.knows(name)]
    if not pairs:
        return {}
    vectors = encoder.embed([name for pair in pairs for name in pair])
    cosines = (vectors[0::2] * vectors[1::2]).sum(axis=1)
    return {
        name: Merge(commonest, "encoder")
        for (name, commonest), cosine in zip(pairs, cosines, strict=True)
        if cosine >= settings.least_encoder_similarity
    }
