"""Learns from a file's own lists what each entry means, and which skills prose may name."""

import collections
from collections.abc import Mapping, Sequence

from cddgen.profiles.extraction import Extractor
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import Merge, spelling_merges
from cddgen.profiles.names import JOINER, key_of
from cddgen.profiles.settings import CleaningSettings
from cddgen.profiles.splitting import BETWEEN_PARTS, Field
from cddgen.words.model import Model as WordModel


def parts_of(
    name: str, key_counts: collections.Counter[str], lexicon: Lexicon, settings: CleaningSettings
) -> list[str]:
    """Splits "c/c++" into two skills, since each is commoner than the whole."""
    parts = [part.strip() for part in BETWEEN_PARTS.split(name)]
    if len(parts) == 1 or key_of(name) in lexicon.whole_keys or not all(map(key_of, parts)):
        return [name]
    whole_count = key_counts[key_of(name)]
    rarer = [part for part in parts if key_counts[key_of(part)] < whole_count]
    if rarer:
        is_established = len(parts) == 2 and whole_count >= settings.established_compound_rows
        has_fragment = min(map(len, rarer)) < settings.shortest_part
        if len(rarer) == len(parts) or is_established or has_fragment:
            return [name]
    return [part for part in parts if not lexicon.is_filler(part)] or [name]


class Vocabulary:
    """The skills of one file.

    Attributes:
        counts: How many lists hold each entry.
        merges: What the rules turn an entry into. Several skills are joined by JOINER.
        edits: The same, by the user's mapping. They win.
        extractor: Finds the skills in prose.
    """

    def __init__(
        self,
        fields: Sequence[Field],
        edits: Mapping[str, str],
        dictionary: Sequence[str],
        word_model: WordModel | None,
        lexicon: Lexicon,
        settings: CleaningSettings,
    ) -> None:
        self.edits, self.lexicon, self.settings = edits, lexicon, settings
        lists = [dict.fromkeys(field.entries) for field in fields if field.entries]
        self.counts = collections.Counter(name for names in lists for name in names)

        parts = self._parts()
        part_counts = self._counted(parts)
        prose = {field.prose.casefold() for field in fields}
        self.merges = spelling_merges(part_counts, lexicon, settings, word_model, prose)
        for name, own in parts.items():
            if own != [name]:
                merged = dict.fromkeys(map(self._merged, own))
                self.merges[name] = Merge(JOINER.join(merged), "split")

        skill_counts = collections.Counter[str]()
        for name, count in part_counts.items():
            skill_counts.update(dict.fromkeys(self.meaning(name), count))
        self.extractor = self._extractor(part_counts, skill_counts, dictionary, len(lists))
        self._within = self._skills_within(skill_counts)

    def meaning(self, name: str) -> list[str]:
        """The user's edits apply to a name, and again to what it was merged into."""
        skills = []
        for part in self.edits.get(name, self._merged(name)).split(JOINER):
            edited = part if part == name else self.edits.get(part, part)
            skills += filter(None, edited.split(JOINER))
        return skills

    def listed(self, field: Field) -> list[str]:
        skills = []
        for name in field.entries:
            for skill in self.meaning(name):
                skills += [skill, *self._within.get(skill, ())]
        return skills

    def _merged(self, name: str) -> str:
        return self.merges[name].to if name in self.merges else name

    def _parts(self) -> dict[str, list[str]]:
        key_counts = collections.Counter[str]()
        for name, count in self.counts.items():
            key_counts[key_of(name)] += count
        return {
            name: parts_of(name, key_counts, self.lexicon, self.settings) for name in self.counts
        }

    def _counted(self, parts: Mapping[str, Sequence[str]]) -> collections.Counter[str]:
        counts = collections.Counter[str]()
        for name, count in self.counts.items():
            counts.update(dict.fromkeys(parts[name], count))
        return counts

    def _extractor(
        self,
        spelling_counts: collections.Counter[str],
        skill_counts: collections.Counter[str],
        dictionary: Sequence[str],
        list_count: int,
    ) -> Extractor:
        """Looks for the user's names, and for the skills of enough lists."""
        by_size = 1 + list_count // max(self.settings.rows_per_dictionary_row, 1)
        floor = min(by_size, self.settings.dictionary_rows)
        trusted = [name for name in self.edits if name not in self.counts]
        from_user = {*dictionary, *trusted}
        rarest_first = [name for name, _ in reversed(spelling_counts.most_common())]
        skill_of = {}
        # Where two spellings share a key, the later one wins.
        for name in (*dictionary, *rarest_first, *trusted):
            skills = self.meaning(name)
            if len(skills) == 1 and (name in from_user or skill_counts[skills[0]] >= floor):
                skill_of[name] = skills[0]
        return Extractor(skill_of, self.lexicon, self.settings, set(trusted))

    def _skills_within(self, counts: Mapping[str, int]) -> dict[str, list[str]]:
        """A rare entry such as "oracle rac tuning" also gives the common skills that it names."""
        common = {name: name for name in counts if counts[name] >= self.settings.common_skill_rows}
        extractor = Extractor(common, self.lexicon, self.settings)
        chosen_by_user = set(self.edits.values())
        return {
            name: extractor.find(name)
            for name, count in counts.items()
            if count < self.settings.rare_skill_rows and " " in name and name not in chosen_by_user
        }
