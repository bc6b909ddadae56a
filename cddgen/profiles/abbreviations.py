"""Works out what a file means by each abbreviation, where the list of aliases cannot tell."""

import collections
from collections.abc import Iterable, Mapping
from typing import Protocol, runtime_checkable

from cddgen.profiles.names import key_of
from cddgen.profiles.settings import CleaningSettings
from cddgen.profiles.splitting import Definition
from cddgen.profiles.synonyms import Concept, Synonyms, initials_of


@runtime_checkable
class Evidence(Protocol):
    """Whatever can say how alike two names are in meaning. Today that is `Contexts`."""

    def similarity(self, first: str, second: str) -> float: ...


class Abbreviations:
    """An abbreviation's possible meanings come from brackets, from aliases and from initials."""

    def __init__(
        self,
        synonyms: Synonyms,
        definitions: Iterable[Definition],
        evidence: Evidence,
        settings: CleaningSettings,
    ) -> None:
        self.synonyms, self.evidence, self.settings = synonyms, evidence, settings
        self.lexicon = synonyms.lexicon
        self.defined = collections.defaultdict[str, dict[str, str]](dict)
        for name, initials in definitions:
            self.defined[initials][synonyms.concept(name).key] = "defined in brackets"

        self.names_of = collections.defaultdict[str, list[str]](list)
        self.by_initials = collections.defaultdict[str, dict[str, str]](dict)
        for name, count in synonyms.counts.items():
            key = synonyms.concept(name).key
            self.names_of[key].append(name)
            if count >= settings.context_rows:
                for initials in initials_of(name, self.lexicon):
                    self.by_initials[initials][key] = "initials"

    def meanings(self) -> dict[str, Concept]:
        """The concept of each name that is found to abbreviate another."""
        found = {name: self._meaning(name) for name in self.synonyms.counts}
        return {name: concept for name, concept in found.items() if concept}

    def _meaning(self, name: str) -> Concept | None:
        defined, is_known = self.defined.get(name, {}), self.lexicon.knows(name)
        doubtful = self.lexicon.doubtful_aliases.get(self.lexicon.loose_key(name), ())
        is_long_enough = len(key_of(name)) >= self.settings.shortest_initials
        if len(defined) == 1 and is_long_enough and not is_known:
            return Concept(*next(iter(defined.items())))
        if defined or doubtful:
            possible = dict.fromkeys(doubtful, "alias, by context") | defined
            if is_known:
                possible[self.synonyms.concept(name).key] = "alias"
            return self._clear_best(name, possible, self.settings.least_alias_similarity)
        if is_long_enough and " " not in name and not is_known:
            possible = self.by_initials.get(key_of(name), {})
            return self._clear_best(name, possible, self.settings.least_initials_similarity)
        return None

    def _clear_best(self, name: str, possible: Mapping[str, str], least: float) -> Concept | None:
        """The meaning that the evidence bears out, if it bears out no other nearly as well."""
        scores = {key: self._similarity(name, key) for key in possible}
        best, runner_up, *_ = [*sorted(scores.values(), reverse=True), 0.0, 0.0]
        if best < least or best - runner_up < self.settings.similarity_margin or not scores:
            return None
        key = max(scores, key=scores.__getitem__)
        return Concept(key, possible[key])

    def _similarity(self, name: str, concept: str) -> float:
        others = (other for other in self.names_of.get(concept, ()) if other != name)
        return max((self.evidence.similarity(name, other) for other in others), default=0.0)
