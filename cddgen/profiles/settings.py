"""The numbers that shape how skills are read. docs/profiles.md explains each."""

import dataclasses
from collections.abc import Mapping

from ml_collections import ConfigDict

from cddgen.settings import override


@dataclasses.dataclass(frozen=True)
class ReadingSettings:
    """What cleaning and advice share."""

    # Lists and prose.
    longest_entry_words: int = 4
    longest_entry_characters: int = 60
    longest_qualified_words: int = 3
    longest_name_words: int = 5
    shortest_run_together: int = 7
    # The shortest word in which each difference is believed. "mssql" is not a typo for "mysql".
    shortest_plural: int = 5
    shortest_swapped: int = 5
    shortest_doubled: int = 5
    shortest_added_or_dropped: int = 6
    shortest_changed: int = 7
    least_word_similarity: float = 0.6


@dataclasses.dataclass(frozen=True)
class CleaningSettings(ReadingSettings):
    # How much commoner than its typo a name must be.
    typo_ratio: int = 3
    frequent_typo_rows: int = 10
    frequent_typo_ratio: int = 100
    established_word_uses: int = 3
    established_word_ratio: int = 30
    # Abbreviations that only the skills beside them can settle.
    shortest_initials: int = 3
    context_rows: int = 3
    longest_context: int = 100
    least_alias_similarity: float = 0.1
    least_initials_similarity: float = 0.2
    similarity_margin: float = 0.1
    # Rewordings, which an encoder confirms.
    stem_letters: int = 5
    least_encoder_similarity: float = 0.93
    # Entries such as "java/sql".
    shortest_part: int = 3
    established_compound_rows: int = 3
    # Which skills prose is searched for.
    dictionary_rows: int = 3
    rows_per_dictionary_row: int = 200
    # Rare entries that hold common skills.
    rare_skill_rows: int = 5
    common_skill_rows: int = 25
    # With less, the answer of a model of titles is a guess, and the row gets no profession.
    least_profession_confidence: float = 0.05


@dataclasses.dataclass(frozen=True)
class PaperSettings:
    longest_skill_characters: int = 15


def with_changes[Settings: ReadingSettings | PaperSettings](
    defaults: Settings, changes: Mapping[str, object] | None
) -> Settings:
    """The values of `changes` may be text, as they are on the command line."""
    changed = override(ConfigDict(dataclasses.asdict(defaults)), changes or {})
    return dataclasses.replace(defaults, **changed.to_dict())
