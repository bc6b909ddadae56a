"""Drops the places and other phrases in a title that say nothing of its occupation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cddgen.titles.parsing import without_accents

STATE_LETTERS = 2  # As in "Chicago, IL".


class Asides:
    """`phrases` are words without accents, between single spaces."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = frozenset(phrases)
        self.first_words = frozenset(phrase.partition(" ")[0] for phrase in self.phrases)
        self.most_words = max((phrase.count(" ") + 1 for phrase in self.phrases), default=0)

    def spans(self, words: Sequence[str]) -> Iterator[range]:
        """Where the phrases stand. Of those that start at one word, the longest counts."""
        keys, end = list(map(without_accents, words)), 0
        for start, key in enumerate(keys):
            if start >= end and key in self.first_words:
                stops = range(min(start + self.most_words, len(keys)), start, -1)
                found = (stop for stop in stops if " ".join(keys[start:stop]) in self.phrases)
                if stop := next(found, 0):
                    end = stop
                    yield range(start, stop)

    def rarest_words(self, counts: Mapping[str, int]) -> set[str]:
        """A word of each phrase, so a title with none of these has no phrase."""
        return {
            min(phrase.split(), key=lambda word: counts.get(word, 0)) for phrase in self.phrases
        }

    def found_in(self, words: Sequence[str]) -> list[str]:
        keys = list(map(without_accents, words))
        return [" ".join(keys[span.start : span.stop]) for span in self.spans(keys)]

    def dropped_from(self, pieces: Sequence[list[str]]) -> list[list[str]]:
        kept, follows_aside = [], False
        for words in pieces:
            if follows_aside and len(words) == 1 and len(words[0]) == STATE_LETTERS:
                continue
            follows_aside = False
            if not self.first_words.isdisjoint(map(without_accents, words)):
                dropped = {place for span in self.spans(words) for place in span}
                follows_aside = len(words) - 1 in dropped
                words = [word for place, word in enumerate(words) if place not in dropped]
            kept.append(words)
        return kept
