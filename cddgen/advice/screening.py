"""Keeps out of the advice what would be absurd in it."""

import functools
from collections.abc import Iterable, Iterator, Mapping

from cddgen.advice.mentions import MentionFinder
from cddgen.profiles.names import skill_name
from cddgen.profiles.professions import plain_title
from cddgen.sets.suggestions import Candidate

STEM_LETTERS = 5


class Screen:
    """`names` gives each item's own name. `professions` are the values of the title's label."""

    def __init__(
        self, finder: MentionFinder, names: Mapping[str, str], professions: Iterable[str]
    ) -> None:
        self.finder, self.lexicon, self.names = finder, finder.lexicon, names
        self.concept = functools.cache(self._concept)
        self.words = functools.cache(self._words)
        self.is_job = functools.cache(self._is_job)
        self._covers = functools.cache(self._covered_by)
        titles = set(map(self.words, professions))
        # The values of a label such as a cuisine are no jobs, and then neither are any items.
        self.jobs = titles if any(map(self._ends_in_role, titles)) else set()

    def _concept(self, item: str) -> str:
        """The same for the names of one skill. Two lists of a record keep their items apart."""
        name = self.names[item]
        return item.removesuffix(name) + self.finder.spellings.concept(name)

    def _words(self, name: str) -> tuple[str, ...]:
        return tuple(plain_title(name, self.lexicon).split())

    def _ends_in_role(self, words: tuple[str, ...]) -> bool:
        return bool(words) and words[-1] in self.lexicon.roles

    def _is_job(self, item: str) -> bool:
        """Adverts list "senior analyst" among their skills."""
        name = self.names[item]
        words = self.words(name)
        is_title = bool(self.jobs and words) and (words in self.jobs or self._ends_in_role(words))
        return is_title and not self.lexicon.is_product(skill_name(name))

    def _stems(self, name: str) -> list[str]:
        return [word[:STEM_LETTERS] for word in self.words(name)]

    def covered(self, held: Iterable[str]) -> set[str]:
        """The concepts of held items. Whoever holds "spring boot" need not learn "spring"."""
        return {concept for item in held for concept in self._covers(item)}

    def _covered_by(self, item: str) -> list[str]:
        name = self.names[item]
        first = skill_name(name).partition(" ")[0]
        if not (self.jobs and self.lexicon.is_product(first)):
            return [self.concept(item)]
        return [self.concept(item), item.removesuffix(name) + self.finder.spellings.concept(first)]

    def worth_naming(
        self, candidates: Iterable[Candidate], held: Iterable[str], profession: str = ""
    ) -> Iterator[Candidate]:
        """Less what is held under another name, second names of a skill, and names of jobs.

        Nor is a data scientist told to learn "data science".
        """
        seen, own_stems = self.covered(held), self._stems(profession)
        for candidate in candidates:
            item = candidate.name
            if self.is_job(item) or (own_stems and self._stems(self.names[item]) == own_stems):
                continue
            if (concept := self.concept(item)) not in seen:
                seen.add(concept)
                yield candidate
