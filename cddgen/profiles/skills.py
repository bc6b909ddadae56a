"""Learns from a file's own lists what each entry means, and which skills prose may name."""

import collections
from collections.abc import Collection, Mapping, Sequence

from cddgen.profiles.abbreviations import Abbreviations
from cddgen.profiles.compounds import Compounds
from cddgen.profiles.contexts import Contexts
from cddgen.profiles.extraction import Extractor
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import Merge, chained, merged_counts, spelling_merges
from cddgen.profiles.names import JOINER, key_of
from cddgen.profiles.qualifiers import Trimmer
from cddgen.profiles.rewordings import rewordings
from cddgen.profiles.settings import CleaningSettings
from cddgen.profiles.splitting import Definition, Field
from cddgen.profiles.synonyms import Synonyms, with_aliases
from cddgen.text.encoder.model import Encoder
from cddgen.words.model import Model as WordModel


class Vocabulary:
    """The skills of one file. `dictionary` has the user's names, which are skills as they stand.

    Attributes:
        counts: How many lists hold each entry.
        merges: What the rules turn an entry into. Several skills are joined by JOINER.
        edits: The same, by the user's mapping. They win.
        extractor: Finds the skills in prose.
        prose_merges: The skill of each other name that it knows and no list has. These belong in
            the mapping only if prose has them.
    """

    def __init__(
        self,
        fields: Sequence[Field],
        edits: Mapping[str, str],
        dictionary: Sequence[str],
        word_model: WordModel | None,
        lexicon: Lexicon,
        settings: CleaningSettings,
        encoder: Encoder | None = None,
    ) -> None:
        self.edits, self.lexicon, self.settings = edits, lexicon, settings
        self.encoder = encoder
        self.dictionary = dict.fromkeys(dictionary)
        lists = [dict.fromkeys(field.entries) for field in fields if field.entries]
        self.counts = collections.Counter(name for names in lists for name in names)

        compounds = Compounds(self.counts, self.dictionary, lexicon, settings)
        parts = {name: compounds.split(name) for name in self.counts}
        name_counts = collections.Counter(dict.fromkeys(dictionary, 0))
        for name, count in self.counts.items():
            name_counts.update(dict.fromkeys(parts[name], count))
        self._trimmed = self._without_qualifiers(name_counts)
        merges = self._name_merges(name_counts, fields, parts, word_model)
        self.merges = {name: merge for name, merge in merges.items() if name in name_counts}
        for name, own in parts.items():
            if own != [name]:
                merged = dict.fromkeys(map(self._merged, own))
                self.merges[name] = Merge(JOINER.join(merged), "split")

        skill_counts = collections.Counter[str]()
        for name, count in name_counts.items():
            skill_counts.update(dict.fromkeys(self.meaning(name), count))
        self._prepare_for_prose(name_counts, skill_counts, len(lists))
        self._within = self._skills_within(skill_counts)

    def meaning(self, name: str) -> list[str]:
        """The user's edits apply to a name, and again to what it was merged into."""
        skills: list[str] = []
        for part in self.edits.get(name, self._merged(name)).split(JOINER):
            edited = part if part == name else self.edits.get(part, part)
            skills += filter(None, edited.split(JOINER))
        return skills

    def listed(self, field: Field) -> list[str]:
        # In "American Welding Society (AWS)", the initials mean what the field says they do.
        defined = {definition.initials for definition in field.definitions}
        skills = []
        for name in field.entries:
            for skill in () if name in defined else self.meaning(name):
                skills += [skill, *self._within.get(skill, ())]
        return skills

    def _merged(self, name: str) -> str:
        return self.merges[name].to if name in self.merges else name

    def _is_overruled(self, name: str) -> bool:
        return self.edits.get(name, self._merged(name)) != self._merged(name)

    def _without_qualifiers(self, names: Collection[str]) -> dict[str, Merge]:
        trimmer = Trimmer(self.lexicon, names)
        trimmed = {name: trimmer.trim(name) for name in names if name not in self.dictionary}
        return {name: merge for name, merge in trimmed.items() if merge.to != name}

    def _name_merges(
        self,
        counts: Mapping[str, int],
        fields: Sequence[Field],
        parts: Mapping[str, Sequence[str]],
        word_model: WordModel | None,
    ) -> dict[str, Merge]:
        """Once qualifiers are dropped, spellings are merged, and then synonyms."""
        lexicon, settings, merges = self.lexicon, self.settings, self._trimmed
        prose = {field.prose.casefold() for field in fields}
        spellings = spelling_merges(
            merged_counts(counts, merges), lexicon, settings, word_model, prose, self.dictionary
        )
        merges = chained(merges, spellings)

        def merged(name: str) -> str:
            return merges[name].to if name in merges else name

        lists = [{merged(part) for name in own.entries for part in parts[name]} for own in fields]
        definitions = [
            Definition(name=merged(definition.name), initials=merged(definition.initials))
            for field in fields
            for definition in field.definitions
        ]
        synonyms = Synonyms(merged_counts(counts, merges), lexicon)
        resolver = Abbreviations(synonyms, definitions, Contexts(lists, settings), settings)
        merges = chained(merges, synonyms.merges(resolver.meanings()))
        if self.encoder is None:
            return merges
        reworded = rewordings(merged_counts(counts, merges), self.encoder, lexicon, settings)
        return chained(merges, {n: own for n, own in reworded.items() if n not in self.dictionary})

    def _prepare_for_prose(
        self,
        name_counts: collections.Counter[str],
        skill_counts: collections.Counter[str],
        list_count: int,
    ) -> None:
        """Prose is searched for the user's names, and for the skills of enough lists."""
        by_size = 1 + list_count // max(self.settings.rows_per_dictionary_row, 1)
        floor = min(by_size, self.settings.dictionary_rows)
        only_edited = [name for name in self.edits if name not in name_counts]
        trusted = {*self.dictionary, *only_edited}
        rarest_first = [name for name, _ in reversed(name_counts.most_common())]
        skill_of = {}
        # Where two spellings share a key, the later one wins.
        for name in (*rarest_first, *only_edited):
            skills = self.meaning(name)
            if len(skills) == 1 and (name in trusted or skill_counts[skills[0]] >= floor):
                is_qualified = name in self._trimmed and not self._is_overruled(name)
                skill_of[self._trimmed[name].to if is_qualified else name] = skills[0]

        taken = set(map(key_of, [*name_counts, *self.edits, *skill_of]))
        aliases = {
            alias: skill
            for alias, skill in with_aliases(skill_of, self.lexicon).items()
            if key_of(alias) not in taken
        }
        unlisted = [name for name in self.dictionary if not name_counts[name]]
        self.prose_merges = aliases | {
            name: self._merged(name) for name in unlisted if name in self.merges
        }
        self.extractor = Extractor(aliases | skill_of, self.lexicon, self.settings, trusted)

    def _skills_within(self, counts: Mapping[str, int]) -> dict[str, list[str]]:
        """A rare entry such as "oracle rac tuning" also gives the common skills that it names."""
        common = {name: name for name in counts if counts[name] >= self.settings.common_skill_rows}
        extractor = Extractor(common, self.lexicon, self.settings)
        chosen = {to for name, to in self.edits.items() if self._is_overruled(name) or to == name}
        return {
            name: extractor.find(name)
            for name, count in counts.items()
            if count < self.settings.rare_skill_rows and " " in name and name not in chosen
        }
