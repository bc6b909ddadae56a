"""The numbers that shape how a person's words are read. docs/profiles.md explains each."""

import dataclasses

from cddgen.profiles.settings import ReadingSettings


@dataclasses.dataclass(frozen=True)
class AdviceSettings(ReadingSettings):
    shortest_with_two_typos: int = 10
    title_candidates: int = 5
    least_title_confidence: float = 0.02
