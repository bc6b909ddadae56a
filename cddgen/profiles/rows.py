"""Reads each row's skills, by our rules or by the CorrGAN paper's, and says how it went."""

import collections
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cddgen.files.cells import folded
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import MappingRow, in_order
from cddgen.profiles.markup import without_markup
from cddgen.profiles.merging import Merge
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.settings import CleaningSettings, PaperSettings
from cddgen.profiles.skills import Vocabulary
from cddgen.profiles.splitting import Splitter
from cddgen.text.encoder.model import Encoder
from cddgen.words.model import Model as WordModel

LISTED = "parsed as a list"
RESCUED = "rescued from prose"
EMPTY = "without skills: the field is empty"
FILLER = "without skills: only filler or dropped entries"
UNKNOWN = "without skills: no known skill in the prose"


class RowSkills(NamedTuple):
    skills: list[str]
    outcome: str
    is_kept: bool = True


def by_the_papers_rule(cell: str, settings: PaperSettings) -> RowSkills:
    """Appendix A of the CorrGAN paper."""
    names = list(dict.fromkeys(filter(None, map(folded, re.split("[,;\n]", cell)))))
    longest = settings.longest_skill_characters
    if not names:
        return RowSkills([], "dropped: no skills", is_kept=False)
    if max(map(len, names)) > longest:
        return RowSkills(names, f"dropped: a skill over {longest} characters", is_kept=False)
    return RowSkills(names, LISTED)


def with_at_least(fewest: int, row: RowSkills) -> RowSkills:
    if len(row.skills) >= fewest or not row.is_kept:
        return row
    why = f"with fewer than {fewest} skills" if row.skills else row.outcome
    return RowSkills(row.skills, f"dropped {why}", is_kept=False)


class RowReader:
    """Learns from all the `cells` of a file's skills, and then reads any of them."""

    def __init__(
        self,
        cells: Sequence[str],
        *,
        edits: Mapping[str, str],
        dictionary: Sequence[str],
        word_model: WordModel | None,
        lexicon: Lexicon,
        settings: CleaningSettings,
        encoder: Encoder | None = None,
    ) -> None:
        splitter = Splitter(lexicon, settings, set(dictionary), edits)
        self.fields = {cell: splitter.split(cell) for cell in dict.fromkeys(cells)}
        fields = [self.fields[cell] for cell in cells]
        self.vocabulary = Vocabulary(
            fields, edits, dictionary, word_model, lexicon, settings, encoder
        )
        self.aliases = {key_of(alias): alias for alias in self.vocabulary.prose_merges}
        self.aliases_met = collections.Counter[str]()

    def read(self, cell: str, other_prose: str) -> RowSkills:
        field = self.fields[cell]
        listed = self.vocabulary.listed(field)
        prose = f"{field.prose}\n{without_markup(other_prose)}".strip()
        skills = list(dict.fromkeys(listed + self._in_prose(prose)))
        if skills:
            return RowSkills(skills, LISTED if listed else RESCUED)
        if prose:
            return RowSkills([], UNKNOWN)
        return RowSkills([], FILLER if cell else EMPTY)

    def _in_prose(self, prose: str) -> list[str]:
        """Notes each alias that it meets, so that the mapping shows it."""
        mentions = self.vocabulary.extractor.mentions(prose)
        keys = {key_of(skill_name(prose[own.start : own.end])) for own in mentions}
        self.aliases_met.update(self.aliases[key] for key in keys if key in self.aliases)
        return [mention.skill for mention in mentions]

    def mapping_rows(self) -> list[MappingRow]:
        vocabulary, in_prose = self.vocabulary, self.vocabulary.prose_merges
        merges = {name: own for name, own in vocabulary.merges.items() if name not in in_prose}
        merges |= {alias: Merge(in_prose[alias], "alias, in prose") for alias in self.aliases_met}
        for name, to in vocabulary.edits.items():
            if name not in merges or merges[name].to != to:
                merges[name] = Merge(to, "yours")
        counts = vocabulary.counts + self.aliases_met
        return in_order(
            MappingRow("skill", name, merge.to, counts[name], merge.why)
            for name, merge in merges.items()
        )
